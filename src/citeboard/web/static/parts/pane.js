// The right-hand side: one document, or two above one another, each at its passage.
import { fill, h } from "./dom.js";
import { Viewer } from "./viewer.js";

const pane = document.querySelector("#source");
const divider = document.querySelector("#divider");
const isBeside = matchMedia("(min-width: 900px)");
const hint = h("div.empty", h("h2", "The source opens here"), h("p", "Choose a citation or a document, and it opens at the passage."));
let viewers = [];
let opener = null;

/** `citation` needs only a `document`. With two on show, it goes to the one that has that document. */
export function openSource(citation) {
  opener = document.activeElement;
  const holder = viewers.findLast((viewer) => viewer.citation.document === citation.document);
  if (holder && viewers.length > 1 && viewers[0].citation.document !== viewers[1].citation.document) holder.show(citation);
  else arrange([citation]);
  if (!isBeside.matches) viewers[0].focus();
}

/** What an item cites first and, if it also cites another document, that too. Not on a screen that it would cover. */
export function showBeside(citations) {
  if (!isBeside.matches) return;
  const other = citations.find(({ document }) => document !== citations[0].document);
  if (citations.length) arrange(other ? [citations[0], other] : [citations[0]]);
  else if (viewers.length) arrange([]); // so that the last item's source is not taken for this one's
}

/** Tells whether anything was open. */
export function closeSource() {
  const wasOpen = document.body.classList.contains("sourced");
  const hadFocus = pane.contains(document.activeElement);
  arrange([]);
  document.body.classList.remove("sourced");
  if (hadFocus) opener?.focus({ preventScroll: true });
  return wasOpen;
}

function arrange(citations) {
  const close = (viewer) => (viewers.length > 1 ? arrange([viewers.find((other) => other !== viewer).citation]) : closeSource());
  const kept = viewers;
  viewers = citations.map((_, index) => kept[index] ?? new Viewer(close));
  if (kept.length !== viewers.length || !pane.firstChild) fill(pane, viewers.length ? viewers.map((viewer) => viewer.element) : hint);
  if (citations.length) document.body.classList.add("sourced");
  viewers.forEach((viewer, index) => viewer.show(citations[index]));
}

function divideAt(percent) {
  const share = Math.round(Math.min(Math.max(percent, 28), 75) * 10) / 10;
  document.body.style.setProperty("--work", `${share}%`);
  divider.ariaValueNow = share;
  localStorage.setItem("divider", share);
}

divider.onpointerdown = (event) => (event.preventDefault(), divider.setPointerCapture(event.pointerId));
divider.onpointermove = (event) => divider.hasPointerCapture(event.pointerId) && divideAt((100 * event.clientX) / innerWidth);
divider.onkeydown = ({ key }) => divideAt(Number(divider.ariaValueNow) + ({ ArrowLeft: -3, ArrowRight: 3 }[key] ?? 0));
divideAt(Number(localStorage.getItem("divider")) || 52);
