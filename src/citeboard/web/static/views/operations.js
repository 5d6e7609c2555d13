import { get } from "../parts/api.js";
import { button, fill, grid, h, prose, tabs } from "../parts/dom.js";
import { clipped, clock, counted, dollars, number, when, words } from "../parts/format.js";
import { notices } from "../parts/live.js";
import { banner, empty, pill } from "../parts/notices.js";
import { byline, outcomePill } from "../parts/runs.js";

const AT_ONCE = 200;
const STATES = { ok: ["Ready", "good"], warning: ["Lacking", "warn"], failed: ["Failed", "bad"] };
const TABS = [["#/operations", "Runs"], ["#/workers", "Workers"], ["#/studies", "Studies"], ["#/laboratory", "Laboratory"], ["#/operations/readiness", "Readiness"], ["#/api", "API"]];

export default { path: "operations", label: "Operations", wide: true, show };

export const operationsHead = (current) => [h("h1", "Operations"), tabs("Operations", TABS, current)];

function show(page) {
  const [which] = page.args;
  const body = h("div");
  fill(page.root, operationsHead(which === "readiness" ? "#/operations/readiness" : "#/operations"), body);
  (which === "readiness" ? readiness : which ? oneRun : allRuns)({ ...page, root: body });
}

const figures = (...pairs) => h("div.meters", pairs.map(([label, figure]) => h("div.meter", h("small", label), h("strong", figure))));

function usageOf(runs) {
  const sum = (name) => runs.reduce((total, { usage }) => total + usage[name], 0);
  return figures(["Spent", dollars(sum("cost_usd"))], ["Calls", number(sum("calls"))], ["Replies reused", number(sum("reused"))],
    ["Tokens in", number(sum("input_tokens"))], ["Tokens out", number(sum("output_tokens"))]);
}

/** A table of the first rows, with a button for the others. */
function longGrid(headings, rows) {
  const holder = h("div");
  const draw = (most) => fill(holder, grid(headings, rows.slice(0, most)),
    rows.length > most && h("p.more", button(`Show more (${counted(rows.length - most, "other")})`, () => draw(most * 4))));
  return draw(AT_ONCE);
}

function allRuns({ root, watch }) {
  watch("/api/runs", ({ runs }) => {
    if (!runs.length) return fill(root, empty("No runs yet", "Each question, check, comparison and table is listed here, with what it cost."));
    fill(root, usageOf(runs), longGrid(["Run", "Task", "Worker", "Started", "Outcome", "#Calls", "#Cost"], runs.toReversed().map((run) => [
      run.run, h("a", { href: `#/operations/${run.run}`, "data-key": run.run, dir: "auto" }, clipped(run.task, 90)), run.model, h("span.whole", when(run.started)),
      outcomePill(run), number(run.usage.calls), dollars(run.usage.cost_usd),
    ])));
  });
}

function oneRun({ root, args: [name], watch }) {
  const [head, jobs, calls, log] = [h("div"), h("div"), h("div"), h("div")];
  const path = `/api/runs/${encodeURIComponent(name)}`;
  fill(root, head, jobs, calls, log);
  watch(`${path}?limit=1`, (run) => fill(head, h("h2.large", { dir: "auto" }, clipped(run.task, 300)),
    h("div.row.byline", outcomePill(run), h("span.muted", byline(run), run.command === "ask" && ` · ${run.runtime}`), h("span.spacer"), h("a.button", { href: `#/runs/${name}` }, "Open the result")),
    usageOf([run])));
  watch(`${path}/sent`, (sent) => fill(calls, h("h2", "Calls and receipts"), sent.calls.length
    ? longGrid(["Time", "Job", "Sent to", "Documents", "State", "#Tokens in", "#Tokens out", "#Cost", "Receipt"], sent.calls.map(callRow))
    : h("p.muted", "Nothing was sent to a model or an agent.")));
  watch(`${path}/work`, (work) => {
    fill(jobs, h("h2", "Jobs"), work.rounds.length
      ? grid(["Round", "#Jobs", "#Answered", "#Refused"], work.rounds.map((round) => [round.number, round.jobs, round.answered, round.refused].map(number)))
      : h("p.muted", "It needed none."));
    fill(log, h("h2", "Log"), h("ol.log", work.log.map(({ at, what }) => h("li", h("time", { datetime: at }, clock(at)), h("span", prose(what))))));
  });
}

const callRow = ({ at, job, attempt, worker, destination, documents, state, reason, input_tokens, output_tokens, cost_usd, receipt }) => [
  h("span.whole", clock(at)),
  [words(job ?? "purged"), attempt > 1 && h("small", `, try ${attempt}`)],
  h("span.lines", h("span.whole", worker), h("small.whole", destination)),
  h("span", { title: documents.join("\n") }, documents.length === 1 ? documents[0] : counted(documents.length, "document")),
  [pill(words(state), state === "answered" ? "good" : state === "waiting" ? "info" : "warn"), reason && h("small", ` ${words(reason)}`)],
  number(input_tokens), number(output_tokens), cost_usd === null ? "No price" : dollars(cost_usd),
  receipt && h("code", { title: receipt }, receipt.slice(0, 10)),
];

async function readiness({ root }) {
  fill(root, h("p.muted", "Checking the set-up and verifying the board…"));
  try {
    const { checks } = await get("/api/health");
    fill(root, grid(["Part", "State", "Detail"], checks.map(({ name, state, detail }) => [h("span.whole", name === "ocr" ? "OCR" : words(name)), pill(...STATES[state]), prose(detail)])),
      notices.length > 0 && [h("h2", "Notices"), h("ul.plain", notices.map((notice) => h("li", prose(notice))))]);
  } catch (refusal) {
    fill(root, banner("bad", prose(refusal.message)));
  }
}
