import { get } from "../parts/api.js";
import { fill, grid, h, prose } from "../parts/dom.js";
import { dollars, number, when } from "../parts/format.js";
import { banner, empty, pill } from "../parts/notices.js";
import { report } from "../parts/report.js";
import { outcomePill } from "../parts/runs.js";
import { operationsHead } from "./operations.js";

const EVERY = 1000; // milliseconds. A study has boards of its own, so this board's events do not tell of it.
const GATES = { passed: "good", failed: "bad", unproven: "warn" };
const HINTS = {
  paused: "No command is working on it. Give its `citeboard study` command again to go on.",
  waiting: "Jobs wait for an agent. When none is left, give its `citeboard study` command again.",
  incomplete: "Its `citeboard study` command tries the missing trials again.",
};

export default { path: "studies", label: "Studies", section: "operations", wide: true, show };

function show({ root, args: [name], watch, signal }) {
  const [body, below] = [h("div"), h("div")];
  fill(root, operationsHead("#/studies"), body, below);
  let shown;
  const read = watch("/api/studies", async ({ studies }) => {
    if (!name) return fill(body, all(studies));
    const study = studies.find((one) => one.study === name);
    fill(body, study ? standing(study) : empty("There is no such study", h("a.button", { href: "#/studies" }, "List the studies")));
    const file = study?.files[0];
    if (file === shown) return;
    shown = file;
    const drawn = file && await get(`/api/studies/${encodeURIComponent(name)}`).then(({ parts }) => report(parts), (refusal) => banner("bad", prose(refusal.message)));
    if (file === shown) fill(below, drawn);
  });
  const timer = setInterval(() => document.hidden || read(), EVERY);
  signal.addEventListener("abort", () => clearInterval(timer));
}

const pills = (study) => [outcomePill(study), " ", study.gate && pill(`Gate ${study.gate}`, GATES[study.gate])];

const sum = ({ progress }, field) => progress.reduce((total, arm) => total + arm[field], 0);

function all(studies) {
  if (!studies.length) return empty("No study has been run", prose("`citeboard study FILE`, with this board, compares runtimes and models on your own cases."));
  return grid(["Study", "State", "#Version", "#Trials done", "#Spent", "Updated"], studies.map((study) => [
    h("a", { href: `#/studies/${encodeURIComponent(study.study)}`, dir: "auto", "data-key": study.study }, study.title), h("span.whole", pills(study)),
    number(study.version), `${number(sum(study, "done"))} of ${number(sum(study, "total"))}`, dollars(study.cost_usd), h("span.whole", when(study.updated)),
  ]));
}

const standing = (study) => [
  h("div.row", h("h2.large", { dir: "auto" }, study.title), pills(study), h("span.spacer"), h("small", `${dollars(study.cost_usd)} spent · ${when(study.updated)}`)),
  study.outcome !== "completed" && h("div.meters", study.progress.map(({ arm, done, total }) =>
    h("div.meter", h("small", arm), h("strong", `${number(done)} of ${number(total)}`), h("progress", { value: done, max: total, "aria-hidden": "true" })))),
  study.problems.slice(0, 5).map((problem) => banner("warn", problem)),
  study.outcome in HINTS && h("p.muted", prose(HINTS[study.outcome])),
  study.next_steps.map((step) => h("p", h("code", step))),
];
