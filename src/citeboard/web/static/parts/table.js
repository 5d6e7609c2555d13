// The review table. The server filters and sorts it, and sends a page at a time.
import { button, debounced, fill, fold, grid, h, prose } from "./dom.js";
import { clipped, counted, folded, number, words } from "./format.js";
import { changes, cite, cites, marksRow } from "./items.js";
import { empty, pill } from "./notices.js";
import { openSource } from "./pane.js";
import { selectable } from "./selection.js";

const PAGE = 100;
const STATES = {
  not_found: "Searched for and not found, so it may still be there.",
  absent: "All the text was read for it, and it is not there.",
  redacted: "The clause is there, and its value is blanked out.",
  unread: "Nothing is known.",
};
const SIGNS = { text: ["~", "="], party: ["=", "!=", "~"], obligation: ["~"], yes_no: ["=", "!="] };
const ORDERED = [">", ">=", "<", "<=", "=", "!="];
const SIGN_NAMES = { "~": "contains", "=": "equals", "!=": "is not", ">": "is above", ">=": "is at least", "<": "is below", "<=": "is at most" };
const DATE_SIGN_NAMES = { ">": "is after", ">=": "is on or after", "<": "is before", "<=": "is on or before" };
const EXAMPLES = { date: "2025-06-30", duration: "30 days", amount: "$5,000", yes_no: "yes" };

/** `asked` holds the request's parameters, and `read` asks again. Gives `draw`, with `draw.refused` for a bad filter. */
export function tableView(root, asked, read) {
  const change = (parameters) => (Object.assign(asked, { offset: 0 }, parameters), read());
  const find = h("input", { type: "search", placeholder: "Find in the table", "aria-label": "Find in the table" });
  find.addEventListener("input", debounced(() => change({ find: find.value }), 200));
  const [adder, active, problem] = [h("form.row"), h("div.row.filters"), h("p.problem", { role: "alert" })];
  const [frame, foot] = [h("div.scrolls.review"), h("div")];
  const labels = new Map();
  let accepted = [];

  function draw(table) {
    if (!table.total && !table.filter && !asked.find) return fill(root);
    if (!root.contains(frame)) fill(root, h("div.row.tools", find, conditionForm(adder, table.column_details, add)), problem, active, frame, foot);
    accepted = asked.where ?? [];
    fill(active, accepted.map((one) => button([labels.get(one), " ×"], () => change({ where: accepted.filter((other) => other !== one) }), "chip", { "aria-pressed": "true", "aria-label": `Remove the filter ${labels.get(one)}` })));
    fill(frame, table.rows.length ? tabulated(table, asked, change) : empty("No row matches", "Loosen the filter to see more."));
    fill(foot, pager(table, asked.offset ?? 0, (offset) => (change({ offset }), frame.scrollTo(0, 0))), unjudged(table.filter), table.series.map(series));
  }

  function add(condition, label) {
    labels.set(condition, label);
    fill(problem);
    change({ where: [...new Set([...accepted, condition])] });
  }

  draw.refused = (refusal) => (fill(problem, prose(refusal.message)), change({ where: accepted }));
  return draw;
}

function conditionForm(form, columns, add) {
  const column = h("select", { "aria-label": "Column to filter" }, columns.map(({ name }, index) => h("option", { value: index }, clipped(name, 40))));
  const [sign, value] = [h("select", { "aria-label": "Test" }), h("input", { required: true, "aria-label": "Value", size: 12 })];
  const onSign = () => (value.hidden = value.disabled = sign.value.startsWith("is "));
  const onColumn = () => {
    const { type } = columns[column.value];
    const signs = (SIGNS[type] ?? ORDERED).map((one) => [one, (type === "date" && DATE_SIGN_NAMES[one]) || SIGN_NAMES[one]]);
    const states = ["found", ...Object.keys(STATES)].map((state) => [`is ${state}`, `is ${state.replace("_", " ")}`]);
    fill(sign, [...signs, ...states].map(([one, name]) => h("option", { value: one }, name)));
    value.placeholder = EXAMPLES[type] ?? "words";
    onSign();
  };
  [column.onchange, sign.onchange] = [onColumn, onSign];
  form.onsubmit = (event) => {
    event.preventDefault();
    const operand = value.disabled ? "" : ` ${value.value}`;
    add(`${Number(column.value) + 1} ${sign.value}${operand}`, `${column.selectedOptions[0].text} ${sign.selectedOptions[0].text}${operand}`);
  };
  onColumn();
  return fill(form, column, sign, value, h("button", "Filter"));
}

function tabulated({ column_details, columns, rows, marks }, { sort, descending }, change) {
  const heading = (name, index, title) =>
    h("th", { scope: "col", "aria-sort": sort === index && (descending ? "descending" : "ascending") },
      button(h("span.clamped", name), () => change({ sort: index, descending: sort === index && !descending }), "quiet", { title, "data-key": `sort ${index}` }));
  return h("table", { "data-columns": columns.length },
    h("thead", h("tr", heading("Document", 0), column_details.map(({ name }, index) => heading(name, index + 1, columns[index])))),
    h("tbody", rows.map(({ document, amendments, cells }) => h("tr",
      h("th", { scope: "row" }, button(document, () => openSource({ document }), "link"), amendments.map((name) => h("small", `+ ${name}`))),
      cells.map((cell, index) => cellOf(cell, marks[cell.id], `${columns[index]} · ${document}`))))));
}

function cellOf(cell, marks = [], about) {
  const cautions = [
    ...marks,
    cell.unsupported.length > 0 && `Unverified: its sources do not hold ${cell.unsupported.join(", ")}`,
    cell.replaces && `Amended from ${cell.replaces}`,
    cell.period,
  ].filter(Boolean);
  const value = (most) => cell.value === null ? h("span.muted", words(cell.state)) : cell.quoted ? h("q", clipped(folded(cell.value), most)) : clipped(cell.value, most);
  const detail = () => [
    h("p.muted.small.ellipsis", about),
    h("p.text", { dir: "auto" }, cell.value === null ? STATES[cell.state] : value(1500)),
    marksRow(cautions), changes(cell), cites(cell.citations),
  ];
  const brief = cautions.map((mark) => mark.split(/:|,| by /)[0]);
  return selectable(h("td", h("div.clamped", { dir: "auto" }, value(200)), marksRow(brief)), cell, { text: cell.value ?? "", detail });
}

function pager({ total, rows, filter }, offset, turnTo) {
  const whole = filter && filter.rows !== total ? `, out of ${number(filter.rows)}` : "";
  const turn = (label, to, isDisabled) => button(label, () => turnTo(to), "", { disabled: isDisabled, "data-key": label });
  return h("div.row.pager",
    h("span.muted", { role: "status" }, total > PAGE ? `Rows ${number(offset + 1)} to ${number(offset + rows.length)} of ${number(total)}` : counted(total, "row"), whole),
    h("span.spacer"),
    total > PAGE && [turn("Previous", offset - PAGE, !offset), turn("Next", offset + PAGE, offset + PAGE >= total)]);
}

const unjudged = (filter) => filter?.unjudged.length > 0 &&
  fold("unjudged", `${counted(filter.unjudged.length, "row")} could not be judged by the filter, and may meet it`, false,
    h("ul.plain", filter.unjudged.map((document) => h("li", button(document, () => openSource({ document }), "link")))));

const series = ({ line, filer, figures }) =>
  fold(`series ${filer} ${line}`, [line, filer].filter(Boolean).join(" · "), false,
    grid(["Period", "#Figure", "Source"], figures.map(({ period, value, citation, restates }) => [[period, " ", restates && pill("Restated", "warn")], value, cite(citation)])));
