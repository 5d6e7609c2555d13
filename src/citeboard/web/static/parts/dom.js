// Builds elements. A string always becomes text, and the content policy forbids every other way of parsing one.

/** h("a.button", { href }, "Label"). Attributes are optional; `on…` are listeners; false and null are left out. */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
    }
  }
  for (const child of present(children)) element.append(child);
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");

/** Replaces an element's children. What has a `data-key` keeps its focus, and stays open or shut. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.closest("[data-key]")?.dataset.key;
  const open = new Map([...element.querySelectorAll("details[data-key]")].map((one) => [one.dataset.key, one.open]));
  element.replaceChildren(...present(children));
  for (const one of element.querySelectorAll("details[data-key]")) one.open = open.get(one.dataset.key) ?? one.open;
  if (focused) keyed(focused, element)?.focus({ preventScroll: true });
  return element;
}

export const keyed = (key, within = document) => within.querySelector(`[data-key="${CSS.escape(key)}"]`);

export const button = (label, onclick, look = "", attributes = {}) =>
  h(`button.${look}`, { type: "button", onclick, ...attributes }, label);

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

/** `options` are values, or pairs of value and label. */
export function select(options, chosen, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h("select", attributes, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export const tabs = (label, links, current) =>
  h("nav.tabs", { "aria-label": label }, links.map(([href, text]) => h("a", { href, "aria-current": href === current && "page" }, text)));

/** A heading that starts with "#" is of a column of numbers. */
export function grid(headings, rows) {
  const align = (index) => (headings[index].startsWith("#") ? "number" : "");
  return h("div.scrolls", h("table.list",
    h("thead", h("tr", headings.map((heading, index) => h(`th.${align(index)}`, { scope: "col" }, heading.replace(/^#/, ""))))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell, index) => h(`td.${align(index)}`, cell)))))));
}

export const fold = (key, summary, open, ...children) =>
  h("details.fold", { "data-key": key, open }, h("summary", { "data-key": `${key} summary` }, summary), children);

/** One of Citeboard's own sentences, with its `commands` set as code. */
export const prose = (text) => text.split("`").map((piece, index) => (index % 2 ? h("code", piece) : piece));

export function debounced(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
