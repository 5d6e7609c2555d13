// The shell: the navigation, and the view that the address names.
import { listen, watcher } from "./parts/live.js";
import { fill, h, prose } from "./parts/dom.js";
import { empty, showKeys } from "./parts/notices.js";
import { choices } from "./parts/order-form.js";
import { closeSource } from "./parts/pane.js";
import { deselect } from "./parts/selection.js";
import { VIEWS } from "./views/index.js";

const main = document.querySelector("main");
const nav = document.querySelector("nav");
let leaving = new AbortController();

function route() {
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, ...args] = path.split("/").map(decoded);
  const view = VIEWS.find((one) => one.path === (name || (location.pathname === "/api" ? "api" : VIEWS[0].path)));
  leaving.abort();
  leaving = new AbortController();
  deselect();
  closeSource();
  const root = h("div.page");
  main.replaceChildren(root);
  main.scrollTop = 0;
  main.focus({ preventScroll: true });
  const fail = (error) => fill(root, empty("This cannot be shown", prose(error.message), h("a.button", { href: "#/" }, "Go to the documents")));
  const page = { root, args, query: new URLSearchParams(search), signal: leaving.signal, watch: watcher(leaving.signal, fail), frame };
  frame({ title: view?.label, section: view?.section ?? view?.path, wide: Boolean(view?.wide) });
  if (view) view.show(page);
  else fail(new Error("There is no page at this address."));
}

/** Sets the tab's title, the section that is lit, and whether the source stays away until it is wanted. */
function frame({ title, section, wide }) {
  document.title = title ? `${title} · Citeboard` : "Citeboard";
  if (wide !== undefined) document.body.classList.toggle("wide", wide);
  if (section) for (const link of nav.children) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
}

function decoded(step) {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

nav.append(...VIEWS.filter((view) => !view.section).map((view) => h("a", { href: `#/${view.path}` }, view.label)));
document.querySelector("#keys").onclick = showKeys;
addEventListener("hashchange", route);
listen();
route();
choices().catch(() => {}); // the first answer takes a second or two, so have it before a form needs it
