// What a check or a comparison found. A comparison has the baseline on the left and the draft on the right.
import { contrast } from "./diff.js";
import { button, fill, fold, h } from "./dom.js";
import { counted, folded, number, tally, words } from "./format.js";
import { changes, cites, marksRow, quote, quoted } from "./items.js";
import { empty, pill } from "./notices.js";
import { ruleButton } from "./rulings.js";
import { SEVERITY_TONES } from "./run-work.js";
import { redraw, selectable } from "./selection.js";

const AT_ONCE = 150;
const STRESSED = ["first", "second", "stated", "variant", "usual"];
const NAMES = { review: "To review", words_vs_figures: "Words against figures" };
const named = (kind) => NAMES[kind] ?? words(kind);
const isDecided = ({ decision }) => decision && !decision.reopened;

export function findingsView(root) {
  let [result, filter, most] = [null, "", AT_ONCE];
  const again = () => redraw(() => draw(result));

  function draw(latest) {
    const { findings, rejected, marks, command, outcome } = (result = latest);
    if (!findings.length && !rejected.length) {
      return fill(root, outcome === "completed" && empty("Nothing was found", command === "check" ? "No conflict, slip or missing paper showed up." : "The two documents say the same."));
    }
    const groups = new Map([["", findings]]);
    for (const kind of tally(findings.map(({ kind }) => kind)).keys()) groups.set(kind, findings.filter((one) => one.kind === kind));
    if (findings.some(({ stale }) => stale)) groups.set("stale", findings.filter(({ stale }) => stale));
    if (findings.some(isDecided)) groups.set("undecided", findings.filter((one) => !isDecided(one)));
    const shown = groups.get(filter) ?? groups.get((filter = ""));
    const card = (finding) => findingCard(finding, marks[finding.id], command === "compare");
    const [done, all] = [findings.filter(isDecided).length + rejected.length, findings.length + rejected.length];
    fill(root,
      h("div.row.filters",
        [...groups].map(([key, group]) => button([key ? named(key) : "All", h("span.count", number(group.length))],
          () => (([filter, most] = [key, AT_ONCE]), again()), "chip", { "aria-pressed": String(key === filter), "data-key": `filter ${key}` })),
        h("span.spacer"), h("span.muted.small", `${number(done)} of ${number(all)} decided`)),
      h("div.cards", shown.slice(0, most).map(card)),
      shown.length > most && h("p.more", button(`Show more (${counted(shown.length - most, "other")})`, () => ((most += AT_ONCE), again()))),
      rejected.length > 0 && fold("rejected", `Rejected (${rejected.length})`, false, h("div.cards", rejected.map(card))));
  }
  return draw;
}

function findingCard(finding, marks, isComparison) {
  const { kind, severity, topic, message, facts } = finding;
  const isSound = kind === "conforming";
  const card = h("article.card",
    h("header", pill(named(kind), isSound ? "good" : kind === "review" ? "info" : SEVERITY_TONES[severity]), h("h3", { dir: "auto" }, topic),
      !isSound && h("span.muted.small", words(severity))),
    h("p.text", { dir: "auto" }, message),
    marksRow(marks), changes(finding),
    isComparison ? sideBySide(finding) : evidence(finding.citations, STRESSED.map((name) => facts[name])),
    kind === "conflict" && precedence(finding));
  return selectable(card, finding, { text: message });
}

function precedence({ id, citations }) {
  const [name, ...others] = new Set(citations.map(({ document }) => document));
  return others.length > 0 && h("div.row", ruleButton(name, () => others, id));
}

function evidence(citations, stressed) {
  const quotes = citations.slice(0, 2).map((citation, index) => quote(citation, index ? [stressed[1], ...stressed] : stressed));
  return [h("div.sides", quotes), cites(citations.slice(2))];
}

/** The baseline is cited first, and is not cited at all for what the draft added. */
function sideBySide({ kind, citations, facts }) {
  const ours = kind === "added" ? [] : citations.filter(({ document }) => document === citations[0].document);
  const theirs = citations.filter((citation) => !ours.includes(citation));
  const isRedline = facts.redline && ours.length === 1 && theirs.length === 1;
  const contrasted = isRedline && contrast(folded(ours[0].quote), folded(theirs[0].quote));
  const side = (label, [first, ...others], index, stressed, lacking) =>
    h("div.side", h("small", label),
      first ? (contrasted ? quoted(first, contrasted[index]) : quote(first, [stressed])) : h("p.muted", lacking), cites(others));
  return h("div.sides",
    side("Baseline", ours, 0, facts.baseline, "No such term."),
    side(kind === "review" ? "Draft: the likeliest clause" : "Draft", theirs, 1, facts.draft, "No clause was found."));
}
