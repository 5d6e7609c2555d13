import { address, get } from "../parts/api.js";
import { button, debounced, fill, h, prose, select, tabs } from "../parts/dom.js";
import { counted, number, words } from "../parts/format.js";
import { graph } from "../parts/graph.js";
import { cite, cites, entryCard, quote } from "../parts/items.js";
import { banner, empty, pill } from "../parts/notices.js";

const PAGE = 50;
const MOST_PARTIES = 200;
const TABS = { entries: ["Entries", entries], passages: ["Passages", passages], parties: ["Parties", parties], graph: ["Graph", graph] };

export default { path: "board", label: "Board", show };

function show(page) {
  const tab = Object.hasOwn(TABS, page.args[0]) ? page.args[0] : "entries";
  const body = h("div");
  fill(page.root, h("h1", "Board"), tabs("Ways into the board", Object.entries(TABS).map(([name, [label]]) => [`#/board/${name}`, label]), `#/board/${tab}`), body);
  TABS[tab][1]({ ...page, root: body });
}

const searchField = (label, value) => h("input.grows", { type: "search", placeholder: label, "aria-label": label, value });

/** Keeps the search in the address, so that Back returns to it. */
const remember = (path, parameters) => history.replaceState(null, "", address(`#/board/${path}`, parameters));

function entries({ root, query, watch }) {
  const options = (all, names) => [["", all], ...names.map((name) => [name, words(name)])];
  const text = searchField("Search findings, claims and notes", query.get("query"));
  const status = select(options("All that stand", ["stale", "disputed", "superseded", "retracted"]), query.get("status"), { "aria-label": "Status" });
  const kind = select(options("Any kind", ["observation", "analysis", "calculation", "strategy", "gap"]), query.get("kind"), { "aria-label": "Kind" });
  const list = h("div");
  const asked = () => ({ query: text.value.trim(), status: status.value, kind: kind.value });
  let limit = PAGE;
  const read = watch(() => address("/api/entries", { ...asked(), limit }), ({ entries, total, ...said }) => {
    if (!total) {
      return fill(list, Object.values(asked()).some(Boolean) ? empty("No entry matches", "Try fewer words, or search the documents themselves under Passages.")
        : empty("Nothing has been found yet", "Every claim, finding and cell is kept here with its source.", h("a.button.primary", { href: "#/ask" }, "Ask a question")));
    }
    fill(list, h("p.muted.byline", { role: "status" }, counted(total, "entry", "entries")),
      status.value === "stale" && banner("info", "To refresh an entry, open the task that it names."),
      h("div.cards", entries.map((entry) => entryCard(entry, said))),
      total > entries.length && limit < 5000 && h("p.more", button("Show more", () => ((limit += PAGE), read()), "", { "data-key": "more" })));
  });
  const search = debounced(() => root.isConnected && ((limit = PAGE), remember("entries", asked()), read()), 150);
  fill(root, h("div.row.tools", { oninput: search }, text, status, kind), list);
}

function passages({ root, query }) {
  const [text, list] = [searchField("Search the documents", query.get("query")), h("div.cards")];
  async function search() {
    const asked = text.value.trim();
    if (!asked) return fill(list, empty("Search the text itself", "Write a question or some words, and press Enter."));
    remember("passages", { query: asked });
    fill(list, h("p.muted", "Searching…"));
    const shown = await get("/api/search", { query: asked, limit: 20 }).then(
      ({ hits }) => (hits.length ? hits.map((hit) => h("div.card", quote(hit))) : empty("Nothing matches", "Try other words.")),
      (refusal) => banner("bad", prose(refusal.message)));
    if (asked === text.value.trim()) fill(list, shown);
  }
  fill(root, h("form.row.tools", { onsubmit: (event) => (event.preventDefault(), search()) }, text, h("button", "Search")), list);
  search();
}

function parties({ root, args: [, name], watch }) {
  const [text, list] = [searchField("Find a party by its name or role", name), h("div")];
  const link = (party) => `#/board/parties/${encodeURIComponent(party)}`;
  const lookUp = (event) => (event.preventDefault(), (location.hash = link(text.value.trim())));
  fill(root, h("form.row.tools", { onsubmit: lookUp }, text, h("button", "Look up")), list);
  if (name) return watch(`/api/parties/${encodeURIComponent(name)}`, (found) => fill(list, party(found)), (refusal) => fill(list, empty("No one party was found", prose(refusal.message))));
  watch("/api/parties", ({ parties }) => {
    text.oninput = () => {
      const matching = parties.filter((one) => one.name.toLowerCase().includes(text.value.toLowerCase()));
      fill(list, matching.length
        ? h("ul.rows", matching.slice(0, MOST_PARTIES).map((one) => h("li", h("a", { href: link(one.name) }, h("span.lines", one.name), h("small", `Introduced in ${counted(one.documents, "document")}`)))))
        : empty("No document introduces such a party", "Press Enter to look for the name in all the text."));
    };
    text.oninput();
  });
}

const party = ({ name, names, roles, entries, ...said }) => [
  h("h2.large", name),
  roles.length > 0 && [h("h2", "Roles"), h("ul.plain", roles.map(({ role, citation }) => h("li.row", role, cite(citation))))],
  h("h2", "Written as"),
  h("div.cards", names.map((one) => h("div.card", h("header", h("h3", one.name), one.variant && pill("May be another party", "warn")), cites(one.citations)))),
  h("h2", `Entries (${number(entries.length)})`),
  entries.length ? h("div.cards", entries.map((entry) => entryCard(entry, said))) : h("p.muted", "Nothing on the board is about this party yet."),
];
