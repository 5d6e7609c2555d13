// Follows the server's events, and has the open view read again whenever the board moves.
import { UNREACHABLE, request, signed } from "./api.js";
import { fill, h, prose } from "./dom.js";
import { number } from "./format.js";
import { toast } from "./notices.js";
import { redraw } from "./selection.js";

const REST = 300; // milliseconds between two readings of one address
const readers = new Set();
const offline = document.querySelector("#offline");
export const notices = [];

export function listen() {
  let stream, retry, position;
  const connect = () => {
    clearTimeout(retry);
    stream?.close();
    // A browser allows six connections to one server, so a tab that is out of sight gives its own up.
    if (document.hidden) return;
    stream = new EventSource(signed("/api/events"));
    stream.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.position !== position || !offline.hidden) readAgain();
      showProgress(event.progress);
      for (const notice of event.notices) if (position !== undefined && !notices.includes(notice)) toast(prose(notice));
      notices.splice(0, Infinity, ...event.notices);
      [position, offline.hidden] = [event.position, true];
    };
    stream.onerror = () => {
      const isRefused = stream.readyState === EventSource.CLOSED;
      stream.close();
      fill(offline, prose(isRefused ? "This address no longer works. Open the one that `citeboard serve` printed." : UNREACHABLE));
      offline.hidden = false;
      showProgress([]);
      retry = setTimeout(connect, 1000);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

export const readAgain = () => readers.forEach((read) => read());

function showProgress(progress) {
  fill(document.querySelector("#activity"), progress.slice(0, 1).map(({ activity, done, total }) =>
    [h("progress", { value: done, max: total }), h("span", `${activity} ${number(done)} of ${number(total)}`)]));
}

/**
 * Gives `watch(address, draw, onRefusal?)`, which draws what is at an address now and whenever it differs, until
 * `signal` aborts. `address` may be a function: call what `watch` returns when its value has changed.
 */
export const watcher = (signal, fail) => (address, draw, onRefusal = fail) => {
  const wanted = () => (typeof address === "function" ? address() : address);
  let last, isReading, isDue;
  async function read() {
    isDue = true;
    if (isReading) return;
    isReading = true;
    while (isDue && !signal.aborted) {
      isDue = false;
      const asked = wanted();
      let body;
      try {
        body = await (await request("GET", asked)).text();
      } catch (refusal) {
        if (refusal.status && !signal.aborted && asked === wanted()) {
          last = undefined;
          onRefusal(refusal);
        }
        continue;
      }
      if (asked + body !== last && !signal.aborted && asked === wanted()) {
        last = asked + body;
        redraw(() => draw(JSON.parse(body)));
      }
      if (isDue && asked === wanted()) await new Promise((resume) => setTimeout(resume, REST));
    }
    isReading = false;
  }
  readers.add(read);
  signal.addEventListener("abort", () => readers.delete(read));
  read();
  return read;
};
