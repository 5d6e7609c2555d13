// Runs in lists.
import { h } from "./dom.js";
import { dollars, when, words } from "./format.js";
import { pill } from "./notices.js";

const TONES = { running: "info.pulse", waiting: "info", paused: "warn", incomplete: "warn", failed: "bad" };

export const isUnfinished = ({ outcome }) => ["running", "waiting", "paused"].includes(outcome);

export const outcomePill = ({ outcome }) => pill(words(outcome), TONES[outcome]);

export function runPills(run) {
  if (run.superseded_by) return [pill("Superseded")];
  return [run.outcome !== "completed" && outcomePill(run), run.stale && pill("Stale", "warn")];
}

export const byline = ({ run, model, started, usage }) =>
  [run, model, when(started), usage.cost_usd > 0 && dollars(usage.cost_usd)].filter(Boolean).join(" · ");

/** The latest of each task, newest first. */
export function runList(title, runs, commands) {
  const listed = runs.filter((run) => commands.includes(run.command) && !run.superseded_by).reverse();
  return listed.length > 0 && [
    h("h2", title),
    h("ul.rows", listed.map((run) => h("li", h("a", { href: `#/runs/${run.run}`, "data-key": run.run },
      h("span.lines", h("span.clamped", { dir: "auto" }, run.task), h("small", byline(run))), runPills(run))))),
  ];
}
