// The one way to the server. The token stays in the page's address, so a reload or a new tab keeps it.
const token = new URLSearchParams(location.search).get("token") ?? "";

export const UNREACHABLE = "The workspace is not answering. Start `citeboard serve` again, and this page will carry on.";

export class Refusal extends Error {
  /** `status` is 0 if no reply came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export function address(path, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const query = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "" && value !== false)).toString();
  return query ? `${path}?${query}` : path;
}

/** For images, streams and links, which cannot send a header. */
export const signed = (path, parameters) => address(path, { ...parameters, token });

export async function request(method, path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  const reply = await fetch(path, { method, headers, body }).catch(() => {
    throw new Refusal(UNREACHABLE, 0);
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({}));
  throw new Refusal(error ?? "Something went wrong inside Citeboard. The terminal that runs `citeboard serve` has the details.", reply.status);
}

export const get = async (path, parameters) => (await request("GET", address(path, parameters))).json();

export const post = async (path, body) => (await request("POST", path, body)).json();
