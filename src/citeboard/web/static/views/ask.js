import { fill, h } from "../parts/dom.js";
import { orderForm, needsDocuments } from "../parts/order-form.js";
import { runList } from "../parts/runs.js";
import { scopePicker } from "../parts/scope.js";

let draft = ""; // kept while the user looks at other pages

export default { path: "ask", label: "Ask", show };

function show({ root, watch }) {
  const scope = scopePicker();
  const question = h("textarea.question", { rows: 3, dir: "auto", "aria-label": "Question or task", placeholder: "Ask a question, or describe the memo or table you need" }, draft);
  const form = orderForm({
    command: "ask",
    label: "Ask",
    fields: [question, scope.element],
    task: () => (question.value.trim() ? { question: question.value, documents: scope.chosen() } : null),
    lacking: "Write a question first.",
  });
  question.addEventListener("input", () => (draft = question.value));
  question.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("started", () => (draft = ""));
  const [lack, earlier] = [h("div"), h("div")];
  fill(root, h("h1", "Ask"), lack, form, earlier);
  question.focus();
  watch("/api/documents", ({ documents }) => (scope.offer(documents), needsDocuments(form, lack, documents)));
  watch("/api/runs", ({ runs }) => fill(earlier, runList("Earlier questions", runs, ["ask"])));
}
