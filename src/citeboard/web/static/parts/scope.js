// Choosing the documents that a task keeps to.
import { fill, h } from "./dom.js";
import { counted } from "./format.js";

const MOST_LISTED = 200;

/** Gives the element, `offer(documents)` to fill it, and `chosen()`, which is empty for the whole board. */
export function scopePicker() {
  const chosen = new Set();
  const [summary, list] = [h("summary"), h("div.ticks")];
  const filter = h("input", { placeholder: "Filter by name", "aria-label": "Filter the documents", oninput: draw });
  let names = [];

  function tick(name, { target }) {
    target.checked ? chosen.add(name) : chosen.delete(name);
    sum();
  }

  function sum() {
    const count = names.filter((name) => !name.endsWith("/")).length;
    summary.textContent = chosen.size ? `Only in ${[...chosen].slice(0, 2).join(", ")}${chosen.size > 2 ? ` and ${chosen.size - 2} more` : ""}` : `In ${count > 1 ? "all " : ""}${counted(count, "document")}`;
  }

  function draw() {
    const matching = names.filter((name) => name.toLowerCase().includes(filter.value.toLowerCase()));
    fill(list,
      matching.slice(0, MOST_LISTED).map((name) =>
        h("label.tick", h("input", { type: "checkbox", checked: chosen.has(name), "data-key": name, oninput: (event) => tick(name, event) }), name)),
      matching.length > MOST_LISTED && h("p.muted", `And ${counted(matching.length - MOST_LISTED, "other")}. Filter to find them.`));
    sum();
  }

  function offer(documents) {
    const read = documents.filter(({ version }) => version).map(({ name }) => name);
    const files = new Set(documents.map(({ name }) => name));
    const folders = new Set(read.map((name) => name.slice(0, Math.max(name.lastIndexOf("/"), 0))));
    names = [...[...folders].filter((folder) => folder && !files.has(folder)).map((folder) => `${folder}/`), ...read];
    for (const name of chosen) if (!names.includes(name)) chosen.delete(name);
    draw();
  }

  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return { element: h("details.scope", summary, h("div.stack", filter, list)), offer, chosen: () => [...chosen] };
}
