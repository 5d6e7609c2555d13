import { get, post } from "../parts/api.js";
import { button, fill, grid, h, prose } from "../parts/dom.js";
import { words } from "../parts/format.js";
import { banner } from "../parts/notices.js";
import { report } from "../parts/report.js";
import { operationsHead } from "./operations.js";

export default { path: "laboratory", label: "Laboratory", section: "operations", wide: true, show };

function show({ root, args: [scenario], query }) {
  const body = h("div");
  fill(root, operationsHead("#/laboratory"), body);
  const refuse = (refusal) => fill(body, banner("bad", prose(refusal.message)));
  const draw = ({ title, parts }) => fill(body, h("h2.large", title), report(parts));
  if (scenario) {
    fill(body, h("p.muted", { role: "status" }, "Simulating…"));
    return get(`/api/laboratory/${encodeURIComponent(scenario)}`, { seed: query.get("seed") }).then(draw, refuse);
  }
  const open = async () => draw(await post("/api/laboratory/report", await picker.files[0].text().then(JSON.parse).catch(() => ({}))));
  const picker = h("input", { type: "file", accept: ".json", hidden: true, onchange: () => open().catch(refuse) });
  get("/api/laboratory").then(({ scenarios }) => fill(body,
    h("div.row.tools", h("p.muted", prose("Simulated agents under the same levers as your runs. For a `sweep`, a `redteam` or a scenario of your own, open what it printed with `--json`.")),
      h("span.spacer"), button("Open a result…", () => picker.click()), picker),
    grid(["Scenario", "What it shows"], scenarios.map(({ name, description }) => [h("a.whole", { href: `#/laboratory/${name}` }, words(name)), description]))), refuse);
}
