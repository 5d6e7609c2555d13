// A run's work, live while it goes on: coverage, spend, open questions, directives and working notes.
import { post } from "./api.js";
import { fill, fold, h } from "./dom.js";
import { counted, dollars, number, words } from "./format.js";
import { entryCard } from "./items.js";
import { readAgain } from "./live.js";
import { attempt, pill } from "./notices.js";
import { isUnfinished } from "./runs.js";

const MOST_SIGNALS = 12;
export const SEVERITY_TONES = { critical: "bad", high: "bad", medium: "warn" };

/** Gives its element, and `draw(run, work)`. The directive's field is never redrawn, so typing in it is safe. */
export function runWork(name) {
  const [meters, lists] = [h("div.meters"), h("div")];
  const text = h("input", { required: true, "aria-label": "Directive", placeholder: "Tell it what to look into, or how to write" });
  const send = attempt(async () => {
    await post(`/api/runs/${name}/steer`, { text: text.value });
    text.value = "";
    readAgain();
  });
  const steering = h("form.row.steering", { hidden: true, onsubmit: (event) => (event.preventDefault(), send()) }, text, h("button", "Give directive"));

  function draw(run, work) {
    const isLive = isUnfinished(run);
    steering.hidden = !isLive || run.command !== "ask" || run.model === "local";
    fill(meters, isLive && metersOf(run, work));
    const notes = work.entries.map((entry) => entryCard(entry, work, { showTask: false, isLive }));
    const older = work.total > notes.length && h("p.muted", `The latest ${number(notes.length)} are shown. `, h("a", { href: "#/board" }, "Search them all."));
    fill(lists,
      work.directives.length > 0 && [h("h2", "Your directives"), h("ul.plain", work.directives.map((one) => h("li", { dir: "auto" }, one)))],
      isLive && signals(work.signals),
      notes.length > 0 && fold(`notes ${isLive}`, `Working notes (${number(work.total)})`, isLive, h("div.cards", notes), older));
  }
  return { element: h("section", meters, steering, lists), draw };
}

function metersOf({ coverage, usage, budget_usd }, work) {
  const round = work.rounds.at(-1);
  return [
    coverage.windows > 0
      ? meter("Parts read", `${number(coverage.windows_read)} of ${number(coverage.windows)}`, coverage.windows_read, coverage.windows)
      : meter("In scope", counted(coverage.documents, "document")),
    round ? meter(`Round ${round.number}`, `${number(round.answered)} of ${counted(round.jobs, "job")}`, round.answered, round.jobs) : meter("Jobs", "Getting ready"),
    meter("Spent or reserved", dollars(usage.cost_usd) + (budget_usd === null ? "" : ` of ${dollars(budget_usd)}`), usage.cost_usd, budget_usd),
  ];
}

const meter = (label, figure, value, max) =>
  h("div.meter", h("small", label), h("strong", figure), max > 0 && h("progress", { value, max, "aria-label": label }));

const signals = (open) => open.length > 0 && [
  h("h2", `Open questions (${number(open.length)})`),
  h("ul.plain.signals", open.slice(0, MOST_SIGNALS).map(({ priority, text }) =>
    h("li", pill(words(priority), SEVERITY_TONES[priority]), h("span", { dir: "auto" }, text)))),
];
