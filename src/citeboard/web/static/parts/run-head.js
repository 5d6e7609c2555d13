// The top of a run's page: what it is, how it stands, and what can be done about that.
import { address, post, request } from "./api.js";
import { button, field, h, prose } from "./dom.js";
import { clipped, dollars } from "./format.js";
import { readAgain } from "./live.js";
import { attempt, banner, dialog, toast } from "./notices.js";
import { byline, isUnfinished, runPills } from "./runs.js";

const SHORTFALLS = {
  budget: "The cap was reached before the work was done. Finished work is kept.",
  deadline: "The deadline passed before the work was done. Finished work is kept.",
  stalled: "Some jobs got no usable reply.",
  unreadable: "The model's replies could not be read.",
  removed: "A document that it needed has been removed.",
  local_only: "It would have sent a local-only document out.",
  rounds: "It used all its rounds with a critical question still open. Thorough effort allows more.",
  sensitive: "It would have sent out credentials or personal data.",
  undone: "It was undone: its entries are retracted.",
};

export function runHead(run) {
  const control = (label, verb, look) =>
    button(label, attempt(async () => (await post(`/api/runs/${run.run}/${verb}`), readAgain())), look, { "data-key": verb === "cancel" ? verb : "go" });
  const cancel = attempt(async () => {
    const warning = h("p", "It cannot be resumed. Replies that were paid for are kept, and asking again reuses them.");
    if (await dialog(`Cancel run ${run.run}?`, warning, "Cancel the run")) await post(`/api/runs/${run.run}/cancel`);
  });
  const actions = isUnfinished(run)
    ? [run.outcome === "paused" ? control("Resume", "resume", "primary") : control("Pause", "pause"), button("Cancel", cancel, "", { "data-key": "cancel" })]
    : ["completed", "incomplete"].includes(run.outcome) && downloads(run);
  const title = run.command === "table" ? "Review table" : run.task;
  return [
    h(title.length > 140 ? "h1.long" : "h1", { dir: "auto", title: title.length > 600 && title }, clipped(title, 600)),
    h("div.row.byline", runPills(run), h("a.muted", { href: `#/operations/${run.run}`, title: "Jobs, receipts and log" }, byline(run)), h("span.spacer"), h("div.row", actions)),
    standing(run),
  ];
}

function standing(run) {
  const again = (label) => button(label, attempt(() => refresh(run)), "primary", { "data-key": "refresh" });
  const reason = SHORTFALLS[run.reason] ?? run.reason ?? "";
  if (run.superseded_by) return banner("info", "A later run has taken the place of this one.", h("a.button", { href: `#/runs/${run.superseded_by}` }, "Open the latest"));
  if (run.outcome === "waiting") return banner("info", prose(`It waits for your agent, which takes its jobs over MCP or with \`citeboard jobs next --run ${run.run}\`.`));
  if (run.outcome === "paused") return banner("warn", prose(`Paused. ${reason}`));
  if (run.outcome === "running") return null;
  if (run.stale) {
    const list = run.command === "table" && h("a.button", { href: "#/board?status=stale" }, "List them");
    return banner("warn", "A source or a ruling has changed under this result. The items that it touched are marked stale, and show what changed.", list, again("Refresh"));
  }
  if (run.outcome !== "completed" || reason) return banner(run.outcome === "failed" ? "bad" : "warn", prose(reason), again(run.reason === "budget" ? "Raise the cap" : "Run again"));
  return run.outdated && banner("info", "Documents have come, changed or gone since. Nothing that it cites has changed.", again("Run again"));
}

async function refresh(run) {
  const terms = {};
  if (run.model !== "local" && !run.model.startsWith("agent")) {
    const proposed = run.budget_usd && run.budget_usd * (run.reason === "budget" ? 2 : 1);
    const cap = h("input", { type: "number", min: 0, step: "any", placeholder: run.budget_usd === null ? "None" : run.budget_usd, value: proposed });
    const body = h("div.stack", h("p", `Text will be sent to ${run.model} again. Only what it has not answered before is paid for; this run cost ${dollars(run.usage.cost_usd)}.`), field("Cap, in dollars", cap));
    if (!(await dialog("Run it again?", body, "Run again"))) return;
    if (cap.value) terms.budget = Number(cap.value);
  }
  const next = await post(`/api/runs/${run.run}/refresh`, terms);
  if (next.run === run.run) toast(run.reason === "budget" ? "The cap is the same, so nothing more can be done." : "Nothing that it depends on has changed.");
  location.hash = `#/runs/${next.run}`;
}

function downloads(run) {
  const formats = [["Word", "docx"], ["Excel", "xlsx"], ...(run.command === "compare" ? [["Redline", "redline"]] : [])];
  return formats.map(([label, format]) =>
    button(label, attempt(() => download(run, format)), "download", { "data-key": format, "aria-label": `Download as ${label}` }));
}

async function download(run, format) {
  const reply = await request("GET", address(`/api/runs/${run.run}/file`, { format }));
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download: reply.headers.get("Content-Disposition").match(/filename="(.+)"/)[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  for (const note of JSON.parse(reply.headers.get("Citeboard-Notes") ?? "[]")) toast(prose(note));
}
