import { field, fill, h, tabs } from "../parts/dom.js";
import { words } from "../parts/format.js";
import { choices, needsDocuments, orderForm } from "../parts/order-form.js";
import { runList } from "../parts/runs.js";
import { scopePicker } from "../parts/scope.js";

const KINDS = { check: ["Check", check], compare: ["Compare", compare], table: ["Table", table] };

export default { path: "review", label: "Review", show };

function show({ root, args, watch }) {
  const command = Object.hasOwn(KINDS, args[0]) ? args[0] : "check";
  const { offer, ...order } = KINDS[command][1]();
  const [form, lack, earlier] = [orderForm({ command, ...order }), h("div"), h("div")];
  const links = Object.entries(KINDS).map(([name, [label]]) => [`#/review/${name}`, label]);
  fill(root, h("h1", "Review"), tabs("Kinds of review", links, `#/review/${command}`), lack, form, earlier);
  watch("/api/documents", ({ documents }) => (offer(documents), needsDocuments(form, lack, documents)));
  watch("/api/runs", ({ runs }) => fill(earlier, runList("Earlier reviews", runs, Object.keys(KINDS))));
}

function check() {
  const scope = scopePicker();
  return {
    label: "Check the documents",
    fields: [h("p", "Finds what disagrees, does not add up or is missing."), scope.element],
    task: () => ({ documents: scope.chosen() }),
    offer: scope.offer,
  };
}

function compare() {
  const sides = [h("select"), h("select")];
  const offer = (documents) => sides.forEach((side) => {
    const names = documents.filter(({ version }) => version).map(({ name }) => name);
    fill(side, h("option", { value: "" }, "Choose a document"), names.map((name) => h("option", { value: name, selected: name === side.value }, name)));
  });
  return {
    label: "Compare",
    fields: [
      h("p", "Sets a draft against a term sheet, a letter or an earlier draft, term by term."),
      h("div.sides", field("Baseline", sides[0]), field("Draft", sides[1])),
    ],
    task: () => (sides.every(({ value }) => value) ? { documents: sides.map(({ value }) => value) } : null),
    lacking: "Choose the baseline and the draft.",
    offer,
  };
}

function table() {
  const scope = scopePicker();
  const questions = h("textarea", { rows: 4, dir: "auto", placeholder: "What is the governing law?\nWhen does it expire?" });
  const sets = h("div.row");
  choices().then((offered) => fill(sets, h("span.muted", "Or start from a set:"),
    offered.sets.map((name) => h("label.tick", h("input", { type: "checkbox", value: name }), words(name.replaceAll("-", " "))))), () => {});
  function task() {
    const columns = questions.value.split("\n").filter((line) => line.trim());
    const ticked = [...sets.querySelectorAll(":checked")].map(({ value }) => value);
    return columns.length || ticked.length ? { columns, sets: ticked, documents: scope.chosen() } : null;
  }
  return {
    label: "Make the table",
    fields: [h("p", "Puts each question to each document."), field("Columns, one question on each line", questions), sets, scope.element],
    task,
    lacking: "Write a question for a column, or tick a set.",
    offer: scope.offer,
  };
}
