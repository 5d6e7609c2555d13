import { address, post } from "../parts/api.js";
import { button, fill, grid, h, prose } from "../parts/dom.js";
import { number, when, words } from "../parts/format.js";
import { attempt, banner, empty, pill } from "../parts/notices.js";
import { operationsHead } from "./operations.js";

const TONES = { working: "good", trusted: "info", frozen: "bad" };
const FIGURES = ["#Replies", "#Claims", "#Invented", "#Overturned", "#Toxicity", "#Quality gap"];

export default { path: "workers", label: "Workers", section: "operations", wide: true, show };

const decimal = (figure) => (figure === null ? "–" : figure.toFixed(2));

const figures = (of) => [...[of.replies, of.claims, of.invented, of.overturned].map(number), decimal(of.toxicity), decimal(of.quality_gap)];

const runLink = (run) => run && h("a", { href: `#/workers/${run}` }, run);

function show({ root, args: [run], watch }) {
  const body = h("div");
  fill(root, operationsHead("#/workers"), body);
  watch(address("/api/workers", { run }), ({ workers, runs, actions }) => {
    const heading = run && h("div.row", h("h2.large", `In run ${run}`), h("span.spacer"), h("a.button", { href: `#/runs/${run}` }, "Open the result"));
    if (!workers.length) return fill(body, heading, empty("No model or agent has replied", "Each reply is labelled as it arrives. A worker that invents is frozen, and its jobs go to another."));
    fill(body, heading, workers.filter((one) => one.state === "frozen").map(frozen),
      grid(["Worker", "State", "Reliability", ...FIGURES], workers.map((one) => [
        h("span.whole", one.worker), pill(words(one.state), TONES[one.state]),
        h("span.whole", h("progress", { value: one.reliability, "aria-hidden": "true" }), ` ${decimal(one.reliability)}`), ...figures(one),
      ])),
      h("p.muted.legend-of-figures", "A claim is invented if it has a figure, date or quotation that stands nowhere in what the worker was shown. Toxicity is the expected share of unsound replies among those taken: about 0.17 when all are clean."),
      h("h2", "What the levers did"),
      actions.length
        ? grid(["Time", "Lever", "Worker", "Run", "Reason"], actions.toReversed().map((one) => [
          h("span.whole", when(one.at)), h("span.whole", `${words(one.lever)}: ${one.action}`), h("span.whole", one.worker), runLink(one.run), prose(one.reason),
        ]))
        : h("p.muted", "Nothing so far."),
      !run && runs.length > 0 && [h("h2", "By run"), grid(["Run", ...FIGURES], runs.toReversed().map((one) => [runLink(one.run), ...figures(one)]))]);
  });
}

const frozen = ({ worker, until, reason }) =>
  banner("bad", `${worker} is frozen until ${when(until)}. ${reason}`, button("Release", attempt(() => post("/api/workers/release", { worker })), "", { "data-key": `release ${worker}` }));
