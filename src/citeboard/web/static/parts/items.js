// What claims, findings, cells and entries are shown with: citations, quotes, marks, and what has changed under them.
import { contrast } from "./diff.js";
import { h } from "./dom.js";
import { clipped, folded, place, words } from "./format.js";
import { pill } from "./notices.js";
import { openSource } from "./pane.js";
import { selectable } from "./selection.js";

const LONGEST_QUOTE = 480;
const LEANED_ON = {
  definition: "A definition it uses",
  header: "Its table's header",
  lead_in: "Its lead-in",
  operand: "A source of its calculation",
};

/** Opens the source at the passage. Without a `label`, it names the document and the clause. */
export function cite(citation, label) {
  const whole = `${citation.document}, ${place(citation)}`;
  const named = [h("span.name", citation.document.split("/").at(-1)), h("span.place", place(citation))];
  const attributes = { type: "button", title: whole, "aria-label": `Open ${whole}`, onclick: () => openSource(citation) };
  return h(label ? "button.cite.short" : "button.cite", attributes, label ?? named);
}

export const cites = (citations) => citations.length > 0 && h("div.cites", citations.map((citation) => cite(citation)));

/** A long quote is cut to the stretch that holds the first of `stressed`, which are set in bold. */
export function quote(citation, stressed = []) {
  const text = folded(citation.quote);
  // A value may be worded otherwise than in its source, "3% per year" for "3% per annum": then its figure will do.
  const phrases = stressed.filter(Boolean).flatMap((phrase) => [phrase, ...(phrase.match(/\S*\d\S*/) ?? [])]);
  const found = phrases.map((phrase) => [phrase, standingAlone(text, phrase)]).find(([, at]) => at >= 0);
  if (!found) return quoted(citation, clipped(text, LONGEST_QUOTE));
  const [phrase, at] = found;
  const before = at > LONGEST_QUOTE * 0.7 ? `…${text.slice(at - LONGEST_QUOTE / 2, at).replace(/^\S*\s/, "")}` : text.slice(0, at);
  return quoted(citation, [before, h("strong", phrase), clipped(text.slice(at + phrase.length), LONGEST_QUOTE - before.length)]);
}

export const quoted = (citation, text) => h("figure.quote", h("blockquote", { dir: "auto" }, text), h("figcaption", cite(citation)));

/** Where a phrase is not part of a longer word or figure. */
const standingAlone = (text, phrase) =>
  text.search(new RegExp(`(?<![\\w.,])${phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![.,]?\\w)`));

export const markPills = (marks = []) => marks.map((mark) => pill(mark, toneOf(mark)));

function toneOf(mark) {
  if (/^(Stale|Reopened|Displaced|Not from)/.test(mark)) return "warn";
  if (/^(Disputed|Unverified|Rejected)/.test(mark)) return "bad";
  return /^(Confirmed|Corrected|Current)/.test(mark) ? "good" : "";
}

export const marksRow = (marks) => marks?.length > 0 && h("div.marks", markPills(marks));

/** The old and the new wording of whatever made an item stale. */
export const changes = (item) =>
  item.changes.map(({ document, locator, what, old, new: now }) => {
    const where = `${document}, ${locator}`;
    if (what === "ruling") return h("div.change", h("p", `It has since been ruled otherwise which document prevails (${where}).`));
    const [was, is] = old && now ? contrast(folded(old), folded(now)) : [old, now];
    const happened = old ? `${LEANED_ON[what] ?? "The cited text"} ${now ? "changed" : "is gone"}` : "New text may bear on it";
    return h("div.change", h("p", `${happened}: ${where}`), wordings(was, is));
  });

export const wordings = (was, is, labels = ["Was", "Now"]) =>
  h("dl.wordings", [was, is].map((text, index) => text && [h("dt", labels[index]), h("dd", { dir: "auto" }, text)]));

/** An entry of any kind, as a card that can be selected. The second argument is the reply that it came in. */
export function entryCard(entry, { marks, topics }, { showTask = true, isLive = false } = {}) {
  const isWithdrawn = ["superseded", "retracted"].includes(entry.status);
  const topic = topics[entry.id] && h("h3", { dir: "auto" }, topics[entry.id]);
  const card = h("article.card",
    h("header", pill(words(entry.kind)), isWithdrawn && pill(words(entry.status), "warn"), !showTask && topic,
      showTask && h("span.muted.ellipsis", { title: entry.task }, entry.run ? h("a", { href: `#/runs/${entry.run}` }, entry.task) : entry.task)),
    showTask && topic,
    h("p.text", { dir: "auto" }, clipped(entry.text, 900)),
    marksRow(marks[entry.id]), changes(entry), cites(entry.citations));
  return selectable(card, entry, { text: entry.text, isLive });
}
