// The API's manual, drawn from its OpenAPI description.
import { get, signed } from "../parts/api.js";
import { button, fill, fold, grid, h, keyed, prose } from "../parts/dom.js";
import { banner, pill } from "../parts/notices.js";
import { operationsHead } from "./operations.js";

export default { path: "api", label: "API", section: "operations", wide: true, show };

async function show({ root }) {
  const body = h("div.manual");
  fill(root, operationsHead("#/api"), body);
  const described = await get("/openapi.json").catch((refusal) => void fill(body, banner("bad", prose(refusal.message))));
  if (!described) return;
  const operations = Object.entries(described.paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, one]) => ({ path, method, ...one })));
  fill(body,
    h("p", prose(described.info.description), " ", h("a", { href: signed("/openapi.json") }, "openapi.json")),
    h("pre", `curl -H "Authorization: Bearer $TOKEN" ${location.origin}/api/documents`),
    [...new Set(operations.map(({ tags }) => tags[0]))].map((tag) => [h("h2", tag), operations.filter(({ tags }) => tags[0] === tag).map(operation)]),
    h("h2", "Records"),
    Object.entries(described.components.schemas).map(([name, schema]) =>
      fold(`record ${name}`, h("code", name), false, schema.description && h("p", prose(schema.description)), schema.properties ? fields(schema) : h("p", typeOf(schema)))));
}

function operation({ path, method, description, parameters = [], requestBody, responses }) {
  const carried = (content) => Object.entries(content).map(([type, { schema }]) => (type === "application/json" ? typeOf(schema) : h("code", type)));
  return fold(`${method} ${path}`, [pill(method.toUpperCase(), method === "get" ? "info" : "warn"), h("code", path), h("span.muted", prose(description.split(/(?<=\.) /)[0]))], false,
    h("p", prose(description)),
    parameters.length > 0 && fields({
      properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
      required: parameters.filter(({ required }) => required).map(({ name }) => name),
    }),
    requestBody && h("p", "Takes ", carried(requestBody.content)),
    h("p", "Gives ", carried(responses[200].content)));
}

const fields = ({ properties, required = [] }) =>
  grid(["Name", "Type", "Notes"], Object.entries(properties).map(([name, schema]) =>
    [h("code", name), typeOf(schema), [!required.includes(name) && h("span.muted", "Optional. "), prose(schema.description ?? "")]]));

function typeOf(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return button(name, () => Object.assign(keyed(`record ${name}`), { open: true }).firstChild.focus(), "link");
  }
  if (schema.anyOf) return schema.anyOf.map((one, index) => [index > 0 && " or ", typeOf(one)]);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(", ");
  if (schema.items) return ["list of ", typeOf(schema.items)];
  return schema.additionalProperties instanceof Object ? ["map to ", typeOf(schema.additionalProperties)] : (schema.type ?? "any");
}
