// The selected item: the keys that move it, and the dock in which a person gives their word on it.
import { post } from "./api.js";
import { button, fill, h, keyed, prose } from "./dom.js";
import { readAgain } from "./live.js";
import { attempt, showKeys } from "./notices.js";
import { closeSource, openSource, showBeside } from "./pane.js";

const dock = document.querySelector("#dock");
const held = new WeakMap();
let selected = null; // { key, element, item, options, turn }
let isEditing = false;

/**
 * Lets an element stand for an item. Options: `text`, which a correction starts from; `detail()`, more for the dock;
 * `isLive`, for an entry of a run in progress.
 */
export function selectable(element, item, options) {
  held.set(element, { item, options });
  element.classList.add("item");
  element.classList.toggle("rejected", item.decision?.verdict === "reject" && !item.decision.reopened);
  element.dataset.key = item.id;
  element.tabIndex = -1;
  element.addEventListener("click", ({ target }) => {
    if (target.closest("a")) return;
    choose(element, !target.closest("button"));
    if (element.matches("td")) element.scrollIntoView({ block: "nearest", inline: "nearest" }); // the table has just shrunk
  });
  element.addEventListener("focus", () => element.matches(":focus-visible") && choose(element));
  return element;
}

const items = () => [...document.querySelectorAll("main .item")].filter((one) => !one.closest("details:not([open])"));

export function choose(element, withSource = true) {
  if (!element || element === selected?.element) return;
  isEditing = false;
  mark(element);
  if (withSource) showBeside(selected.item.citations);
}

function mark(element) {
  for (const other of document.querySelectorAll('main .item[tabindex="0"]')) [other.tabIndex, other.ariaCurrent] = [-1, null];
  [element.tabIndex, element.ariaCurrent] = [0, "true"];
  selected = { key: element.dataset.key, element, ...held.get(element), turn: -1 };
  if (!isEditing) drawDock();
}

export function deselect() {
  if (selected) selected.element.ariaCurrent = null;
  [selected, isEditing, dock.hidden] = [null, false, true];
}

/** Draws a view again. The selected item stays selected, and where it was on the screen. */
export function redraw(draw) {
  const main = document.querySelector("main");
  const top = selected?.element.getBoundingClientRect().top;
  draw();
  if (selected && !selected.element.isConnected) {
    const [element, was] = [keyed(selected.key, main), selected.item];
    if (element) mark(element);
    else if (!isEditing) deselect();
    if (element && main.scrollTop && items().includes(element) && !element.matches("td")) main.scrollTop += element.getBoundingClientRect().top - top;
    if (element && selected.item.stale !== was.stale) showBeside(selected.item.citations);
  }
  if (!selected) document.querySelector("main .item")?.setAttribute("tabindex", "0");
}

function drawDock() {
  const { item, options } = selected;
  const action = (label, key, onclick, isDisabled = item.stale) =>
    button([label, h("kbd", { "aria-hidden": "true" }, key)], onclick, "", { disabled: isDisabled, "data-key": label, "aria-keyshortcuts": key });
  fill(dock, options.detail && h("div.detail", options.detail()),
    h("div.row",
      item.stale ? h("span.muted", "It is stale. Refresh before you decide.") : [
        action("Confirm", "C", attempt(() => decide("confirm"))),
        action("Correct", "E", () => edit("correct")),
        action(options.isLive ? "Retract" : "Reject", "X", attempt(() => decide("reject")))],
      action("Note", "N", () => edit("annotate"), false),
      h("span.spacer"),
      action("Evidence", "T", trace, false)));
  dock.hidden = false;
}

const trace = () => (location.hash = `#/entries/${selected.key}`);

/** Confirming or rejecting moves on at once, so that keys pressed in quick succession land on successive items. */
async function decide(verdict, words = {}) {
  const { key, element } = selected;
  element.ariaBusy = "true";
  if (!isEditing) step(1);
  try {
    await post(`/api/entries/${key}/decide`, { verdict, ...words });
  } finally {
    element.ariaBusy = null;
  }
  readAgain();
}

function edit(verdict) {
  const isCorrection = verdict === "correct";
  const value = h("textarea", { rows: 3, required: true, dir: "auto" }, isCorrection && selected.options.text);
  const why = h("input", { placeholder: "Why (optional)", "aria-label": "Why" });
  const problem = h("p.problem", { role: "alert" });
  const form = h("form.stack", { onsubmit: save },
    h("label.field", h("span", isCorrection ? "The right wording" : "Your note"), value), isCorrection && why, problem,
    h("div.row", h("button.primary", "Save"), button("Cancel", stopEditing), h("span.muted.keyboard", "Enter saves. Shift+Enter starts a new line.")));
  value.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  async function save(event) {
    event.preventDefault();
    try {
      await decide(verdict, isCorrection ? { value: value.value, note: why.value } : { note: value.value });
      if (form.isConnected) stopEditing();
    } catch (refusal) {
      fill(problem, prose(refusal.message));
    }
  }
  isEditing = true;
  fill(dock, form);
  selected.element.scrollIntoView({ block: "nearest" });
  value.focus();
  value.setSelectionRange(value.value.length, value.value.length);
}

function stopEditing() {
  isEditing = false;
  if (!selected?.element.isConnected) return deselect();
  drawDock();
  selected.element.focus({ preventScroll: true });
}

/** Up and down in a review table keep to the column; `across` goes along the row. */
function step(by, across = false) {
  const all = items();
  const stride = across ? 1 : Number(selected?.element.closest("[data-columns]")?.dataset.columns ?? 1);
  const next = selected ? all[all.indexOf(selected.element) + by * stride] : all[0];
  choose(next);
  (next ?? selected?.element)?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function nextCitation() {
  const { citations } = selected.item;
  if (citations.length) openSource(citations[++selected.turn % citations.length]);
}

const ARROWS = { ArrowDown: [1], ArrowUp: [-1], ArrowRight: [1, true], ArrowLeft: [-1, true] };

function actionFor({ key, target, repeat }) {
  if (key === "Escape") return isEditing ? stopEditing : () => closeSource() || deselect();
  if (isEditing || target.matches("textarea, select, input:not([type=checkbox])")) return null;
  if (key === "?") return showKeys;
  if (key === "/") return () => document.querySelector("main :is(input[type=search], textarea)")?.focus();
  if (/^[jk]$/i.test(key)) return () => step(key.toLowerCase() === "j" ? 1 : -1);
  if (!selected) return null;
  if (key in ARROWS && target.matches("main, .item")) return () => step(...ARROWS[key]);
  if (key === "Enter" && target.matches("main, .item")) return nextCitation;
  if (target === document.body) return null; // as when a field vanishes under someone who is still typing
  const control = key.length === 1 && !repeat && dock.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
  return control && (() => control.click());
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
