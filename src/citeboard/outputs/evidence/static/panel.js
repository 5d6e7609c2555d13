// The side of the map: a list of entries, one entry with its evidence, or what a document's removal would do.

import { button, capitalized, clipped, counted, make } from "./dom.js";
import { concludes, isDisputed, kindOf, spans } from "./model.js";

const PAGE = 40;
const DEEPEST = 6;
const LINKS = [
  ["Contradicted by", "contradicts", "in", "out"],
  ["Superseded by", "supersedes", "in"],
  ["Supersedes", "supersedes", "out"],
  ["Addressed by", "addresses", "in"],
  ["Addresses", "addresses", "out"],
  ["Supports", "supports", "out"],
  ["Relied on by", "rests_on", "in"],
];

const badge = (words, tone = "") => make("span", { class: `eg-badge eg-${tone}` }, words);
const heading = (words) => make("h3", {}, words);
const caution = (...words) => make("p", { class: "eg-mark", dir: "auto" }, words);

function badgesOf(node) {
  const status = node.status === "active" ? isDisputed(node) && "conflict" : node.status;
  return [
    status && badge(capitalized(status), isDisputed(node) ? "disputed" : status),
    ["ungrounded", "unverified", "rejected"].map((flag) => node.flags.includes(flag) && badge(capitalized(flag), "stale")),
    spans(node) && badge(`${node.sources.length} documents`, "across"),
  ];
}

// A long list grows by a page at a time.
function paged(items, draw, first = PAGE) {
  const list = make("ul", { class: "eg-list" }, items.slice(0, first).map(draw));
  const more = button({ class: "eg-more", onclick: extend });
  function extend(event) {
    const shown = list.children.length;
    if (event) list.append(...items.slice(shown, shown + PAGE).map(draw));
    if (event) list.children[shown].querySelector("button").focus();
    more.textContent = `${(items.length - list.children.length).toLocaleString("en")} more`;
    more.hidden = list.children.length === items.length;
  }
  extend();
  return [list, more];
}

export class Panel {
  constructor(model, actions) {
    Object.assign(this, { model, actions, element: make("div", { class: "eg-panel" }) });
    this.element.addEventListener("keydown", (event) => {
      const rows = [...this.element.querySelectorAll(".eg-row")];
      const next = rows[rows.indexOf(event.target) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }

  list(nodes) {
    const nothing = this.model.nodes.length ? "No entry matches." : "There are no entries yet.";
    this.#fill(nodes.length ? paged(nodes, (node) => this.#row(node)) : make("p", { class: "eg-empty" }, nothing));
  }

  removal(number, nodes) {
    const source = this.model.sources[number];
    const [falls, weakens] = [nodes.filter((node) => !spans(node)), nodes.filter(spans)];
    const part = (title, why, members) => [
      heading(`${title}: ${counted(members.length, "entry", "entries")}`),
      make("p", { class: "eg-meta" }, `${why} ${counted(members.filter(concludes).length, "is a conclusion", "are conclusions")}.`),
      paged(members, (node) => this.#row(node), 6),
    ];
    this.#article(
      make("p", { class: "eg-meta" }, "If this document were removed"),
      make("h2", { dir: "auto" }, source.name),
      source.title && make("p", { class: "eg-meta", dir: "auto" }, source.title),
      source.unread.map((reason) => caution(reason)),
      part("Falls", "It is their only source.", falls),
      part("Weakens", "They have another source.", weakens),
    );
  }

  entry(node) {
    const { model } = this;
    const facts = {
      Severity: node.severity && capitalized(node.severity),
      For: clipped(model.inquiries[node.inquiry].title, 200),
      Posted: `${model.steps[node.step].label}, ${model.steps[node.step].at.slice(0, 10)}`,
      Id: node.id,
    };
    this.#article(
      make("p", { class: "eg-meta" }, kindOf(node), badgesOf(node)),
      node.label && make("h2", { dir: "auto" }, node.label),
      make("p", { class: "eg-words", dir: "auto" }, node.text),
      node.marks.map((mark) => caution(mark)),
      node.decisions.map((words) => make("p", { class: "eg-decision", dir: "auto" }, words)),
      node.changes.map((change) => caution(change.why, change.new && ` It now reads: “${change.new}”`)),
      node.questions.map(({ text }) => text !== node.text && caution(`Open question: ${text}`)),
      node.workings.map((working) => make("p", { class: "eg-meta" }, `Worked out by code: ${working}`)),
      make("p", { class: "eg-meta" }, `By ${node.author} · confidence ${Math.round(node.confidence * 100)}%`),
      node.quotes.length > 0 && heading(node.quotes.length > 1 ? "Sources" : "Source"),
      node.quotes.map((number) => this.#quote(model.quotes[number], true)),
      model.beneath(node).length > 0 && [heading("Evidence chain"), this.#chain(node, new Set([node]), 1)],
      LINKS.map(([title, relation, ...directions]) => {
        const others = directions.flatMap((direction) => model.related(node, relation, direction));
        return others.length > 0 && [heading(title), paged(others, (other) => this.#row(other), 6)];
      }),
      heading("Record"),
      make("dl", {}, Object.entries(facts).map(([name, value]) => value && [make("dt", {}, name), make("dd", {}, value)])),
    );
  }

  focus(node) {
    const target = this.element.querySelector(node ? `[data-entry="${node.index}"]` : "article");
    (target ?? this.element.querySelector("button"))?.focus({ preventScroll: !node });
  }

  #fill(...children) {
    this.element.replaceChildren(...children.flat());
    this.element.scrollTop = 0;
  }

  #article(...children) {
    const back = button({ class: "eg-back", onclick: this.actions.back }, "← Back");
    this.#fill(make("article", { tabindex: "-1" }, back, children));
  }

  #row(node, ...below) {
    const { actions, model } = this;
    const where = node.sources.length === 1 && ` · ${model.sources[node.sources[0]].name}`;
    const [point, leave] = [() => actions.point(node), () => actions.point(null)];
    const listeners = { onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
    const row = button(
      { class: "eg-row", "data-entry": node.index, onclick: () => actions.open(node), ...listeners },
      make("span", { class: "eg-meta" }, kindOf(node), where, badgesOf(node)),
      make("span", { dir: "auto" }, node.role === "cell" || node.role === "gap" ? node.label && `${node.label}: ` : "", clipped(node.text, 170)),
    );
    return make("li", {}, row, below);
  }

  // Each entry appears once, however many paths lead to it.
  #chain(node, seen, depth) {
    const lower = [...new Set(this.model.beneath(node))].filter((one) => !seen.has(one));
    for (const one of lower) seen.add(one);
    const link = (one) =>
      this.#row(
        one,
        one.quotes.slice(0, 3).map((number) => this.#quote(this.model.quotes[number], false)),
        depth < DEEPEST && this.#chain(one, seen, depth + 1),
      );
    return lower.length > 0 && make("div", { class: "eg-chain" }, paged(lower, link, 8));
  }

  #quote(quote, inContext) {
    const { name } = this.model.sources[quote.source];
    const { start, end, version, text, place } = quote;
    const where = [make("bdi", {}, name), place && `, ${place}`, quote.stale && " (as it was)"];
    const open = () => this.actions.cite({ document: name, start, end, version, quote: text });
    const words = inContext ? [quote.before, make("mark", {}, text), quote.after] : make("mark", {}, clipped(text, 320));
    return make(
      "figure",
      {},
      make("figcaption", {}, this.actions.cite ? button({ class: "eg-cite", onclick: open }, where) : where),
      make("blockquote", { class: "eg-quote", dir: "auto" }, words),
    );
  }
}
