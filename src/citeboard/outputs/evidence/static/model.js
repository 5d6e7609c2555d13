// What the map's data means: how entries are linked, named, and chosen by a search or a filter.

import { capitalized } from "./dom.js";

const has = (node, flag) => node.flags.includes(flag);
const stands = (node) => node.status !== "superseded" && !has(node, "rejected");
export const isDisputed = (node) => node.status === "disputed" || (node.status === "active" && has(node, "conflict"));
export const spans = (node) => node.sources.length > 1;
export const concludes = (node) => has(node, "conclusion");

export const FILTERS = {
  all: ["All entries", () => true],
  conclusions: ["Conclusions", concludes],
  across: ["Across documents", spans],
  disputed: ["Disputes", (node) => node.status === "disputed" || has(node, "conflict")],
  gaps: ["Gaps", (node) => node.role === "gap" && !has(node, "addressed")],
  questions: ["With open questions", (node) => node.questions.length > 0],
  stale: ["Stale", (node) => node.status === "stale"],
  contradicted: ["Contradicted", (node) => node.status === "disputed"],
  broad: ["Conclusions: several sources", (node) => concludes(node) && spans(node)],
  narrow: ["Conclusions: one source", (node) => concludes(node) && node.sources.length === 1],
  ungrounded: ["Ungrounded", (node) => has(node, "ungrounded")],
  unverified: ["Unverified", (node) => has(node, "unverified")],
  outside: ["Not from the documents", (node) => has(node, "outside")],
  reviewed: ["Confirmed or corrected", (node) => has(node, "confirmed") || has(node, "corrected")],
  rejected: ["Rejected", (node) => has(node, "rejected")],
  superseded: ["Superseded", (node) => node.status === "superseded"],
};
const SHOWS_FALLEN = ["rejected", "superseded"];
const SEVERITIES = ["low", "medium", "high", "critical"];

export const kindOf = (node) => capitalized(node.role === "note" ? node.kind : node.role);

const searchable = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();

export class Model {
  constructor(data) {
    Object.assign(this, data);
    this.nodes = data.nodes.map((node, index) => ({ ...node, index, out: [], in: [], questions: [] }));
    for (const { source, relation, target } of data.edges) {
      this.nodes[source].out.push({ relation, node: this.nodes[target] });
      this.nodes[target].in.push({ relation, node: this.nodes[source] });
    }
    for (const question of data.questions) this.nodes[question.node]?.questions.push(question);
    this.hubs = new Map(data.clusters.filter((one) => one.kind === "source").map((one) => [one.of, one]));
    const weight = (node) =>
      16 * concludes(node) + 8 * isDisputed(node) + 4 * spans(node) + SEVERITIES.indexOf(node.severity) / 2;
    this.ranked = this.nodes.toSorted((one, other) => weight(other) - weight(one));
  }

  nameOf(cluster) {
    if (cluster.kind === "bridge") return "";
    return cluster.kind === "source" ? this.sources[cluster.of].name : this.inquiries[cluster.of].title;
  }

  related(node, relation, direction) {
    return node[direction].filter((link) => link.relation === relation).map((link) => link.node);
  }

  // What an entry rests on, and what still supports it.
  beneath(node) {
    const supporters = this.related(node, "supports", "in").filter((one) => stands(one) && one.status !== "stale");
    return [...this.related(node, "rests_on", "out"), ...supporters];
  }

  chain(node) {
    const found = new Set([node]);
    for (const one of found) for (const lower of this.beneath(one)) found.add(lower);
    return found;
  }

  // The entries on the board at a step of the playback, or now, and those of them that were asked for.
  choose({ step, show, inquiry, source, query }) {
    const isPresent =
      step === null
        ? (node) => stands(node) || (SHOWS_FALLEN.includes(show) && FILTERS[show][1](node))
        : (node) => node.step <= step && (node.until === null || node.until > step);
    const words = searchable(query).split(/\s+/).filter(Boolean);
    const present = this.ranked.filter(isPresent);
    const matching = present.filter(
      (node) =>
        FILTERS[show][1](node) &&
        (inquiry === null || node.inquiry === inquiry) &&
        (source === null || node.sources.includes(source)) &&
        words.every((word) => this.#words(node).includes(word)),
    );
    return { present, matching };
  }

  #words(node) {
    if (node.words === undefined) {
      const quotes = node.quotes.map((number) => this.quotes[number]);
      const cited = quotes.flatMap((quote) => [quote.text, quote.place, this.sources[quote.source].name]);
      node.words = searchable([node.id, node.label, node.text, node.author, ...cited].join(" "));
    }
    return node.words;
  }
}
