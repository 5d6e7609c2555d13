// An answer. A short one is a list of claims; a long one is set as a document, each sentence with its citations.
import { contrast } from "./diff.js";
import { fill, fold, h } from "./dom.js";
import { folded } from "./format.js";
import { changes, cite, cites, markPills, marksRow, wordings } from "./items.js";
import { selectable } from "./selection.js";

const HEADINGS = { title: "h2", heading: "h3", subheading: "h4" };

export const answerView = (root) => (answer) => {
  const isDocument = answer.claims.some(({ style }) => style !== "paragraph");
  const cards = (claims) => h("div.cards", claims.map((claim) => card(claim, answer.marks)));
  const gaps = answer.gaps.filter((gap) => answer.claims.length || gap.stale || answer.marks[gap.id]);
  fill(root,
    isDocument ? asDocument(answer) : cards(answer.claims),
    gaps.length > 0 && [h("h2", "Left open"), cards(gaps)],
    answer.rejected.length > 0 && fold("rejected", `Rejected (${answer.rejected.length})`, false, cards(answer.rejected)));
};

function card(claim, marks) {
  const text = h(claim.quoted ? "blockquote.text" : "p.text", { dir: "auto" }, claim.quoted ? folded(claim.text) : claim.text, basis(claim));
  return selectable(h("article.card", text, workings(claim), marksRow(marks[claim.id]), changes(claim), cites(claim.citations)), claim, { text: claim.text });
}

const basis = (claim) => claim.basis === "judgement" && h("span.basis", { title: "The writer's own view, not what a document says" }, "judgement");

const workings = ({ calculations = [] }) =>
  calculations.map(({ expression, result }) => h("p.muted.small", "Worked out by code: ", h("code", `${expression} = ${result}`)));

function asDocument({ claims, marks }) {
  const numbers = new Map();
  const numbered = (citation) => {
    const key = [citation.document, citation.start, citation.end].join();
    if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
    return cite(citation, String(numbers.get(key)));
  };
  const trail = (claim) => [claim.citations.map(numbered), basis(claim), markPills(marks[claim.id])];
  const held = (element, claim) =>
    selectable(element, claim, { text: claim.text, detail: () => [workings(claim), cites(claim.citations)] });
  const sentence = (claim) => held(h("span.sentence", claim.quoted ? `“${folded(claim.text)}”` : claim.text, trail(claim)), claim);

  const sheet = h("article.prose");
  let [open, file] = [{}, null]; // the list, table or paragraph that the next claim may carry on
  const within = (kind, make) => {
    if (open.kind !== kind) open = { kind, holder: make() };
    return open.holder;
  };
  for (const claim of claims) {
    if (claim.file !== file) {
      [open, file] = [{}, claim.file];
      if (file) sheet.append(h("p.file", claim.source ? `${file}, from ${claim.source}` : file));
    }
    const { style, cells, columns } = claim;
    // A correction replaces the text, and so the cells that it was made of.
    const isCorrected = claim.decision?.verdict === "correct" && !claim.decision.reopened;
    let stale = sheet;
    if (style in HEADINGS) {
      open = {};
      const isStatement = claim.citations.length || claim.unsupported.length || claim.doubt;
      sheet.append(h(HEADINGS[style], { dir: "auto" }, isStatement ? sentence(claim) : claim.text));
    } else if (style === "row" || style === "field") {
      const body = within(JSON.stringify([style, columns]), () => table(sheet, style === "row" ? columns : []));
      const width = Math.max(cells.length, 1);
      const shown = isCorrected || !cells.length ? h("td", { colspan: width }, claim.text) : cells.map((cell) => h("td", { dir: "auto" }, cell));
      body.append(held(h("tr", shown, h("td.trail", trail(claim))), claim));
      open.line = null;
    } else if (style === "edit") {
      open = {};
      const [was, is] = contrast(cells[0] ?? "", cells[1] ?? "");
      sheet.append(held(h("div.card", wordings(cells[0] && was, cells[1] && is, ["Old", "New"]), h("p", claim.text, trail(claim))), claim));
    } else {
      if (style === "bullet" || style === "numbered") {
        const list = within(style, () => sheet.appendChild(h(style === "bullet" ? "ul" : "ol")));
        open.line = list.appendChild(h("li", { dir: "auto" }));
      } else if (style !== "sentence" || !open.line) {
        open = { line: sheet.appendChild(h("p", { dir: "auto" })) };
      }
      open.line.append(sentence(claim), " ");
      stale = open.line;
    }
    stale.append(...changes(claim));
  }
  return sheet;
}

function table(sheet, columns) {
  const body = h("tbody");
  const head = columns.length > 0 && h("thead", h("tr", columns.map((name) => h("th", name)), h("th", "Source")));
  sheet.append(h("div.scrolls", h("table", head, body)));
  return body;
}
