// One run: live while it works, and then its result.
import { answerView } from "../parts/answer.js";
import { address } from "../parts/api.js";
import { fill, h, prose } from "../parts/dom.js";
import { findingsView } from "../parts/findings.js";
import { clipped } from "../parts/format.js";
import { empty } from "../parts/notices.js";
import { runHead } from "../parts/run-head.js";
import { runWork } from "../parts/run-work.js";
import { isUnfinished } from "../parts/runs.js";
import { choose } from "../parts/selection.js";
import { tableView } from "../parts/table.js";

const RESULTS = { ask: answerView, check: findingsView, compare: findingsView, table: tableView };

export default { path: "runs", label: "Run", section: "review", show };

function show({ root, args: [name], watch, frame }) {
  const [head, result, summary, inner] = [h("header"), h("div"), h("div.summary"), runWork(name)];
  const path = `/api/runs/${encodeURIComponent(name)}`;
  const asked = {};
  let run, work, drawResult, hasOpened;

  function draw() {
    frame({ title: clipped(run.task, 60), section: run.command === "ask" ? "ask" : "review", wide: run.command === "table" });
    drawResult ??= RESULTS[run.command]?.(result, asked, read);
    fill(head, runHead(run));
    drawResult?.(run);
    const isUnanswered = run.command === "ask" && run.state && run.state !== "found";
    const lines = run.summary.map((line) => h("p", prose(line)));
    if (isUnanswered) result.prepend(h("div.banner.info", lines.shift()));
    fill(summary, lines);
    if (work) inner.draw(run, work);
    if (!hasOpened && !isUnfinished(run) && run.command !== "table") {
      hasOpened = true;
      choose(result.querySelector(".item"));
    }
  }

  function refused(refusal) {
    if (drawResult?.refused && refusal.status === 400 && asked.where?.length) return drawResult.refused(refusal);
    fill(root, empty("This run cannot be shown", prose(refusal.message), h("a.button", { href: "#/operations" }, "See all runs")));
  }

  fill(root, head, result, summary, inner.element);
  const read = watch(() => address(path, asked), (latest) => ((run = latest), draw()), refused);
  watch(`${path}/work`, (latest) => ((work = latest), run && inner.draw(run, work)), () => {});
}
