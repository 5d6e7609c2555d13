// Elements are built node by node, so no text from a document is ever read as markup.

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (attributes, ...children) => make("button", { type: "button", ...attributes }, ...children);

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

// Cut between words, so that no figure is left half shown.
export function clipped(text, most) {
  const flat = text.replace(/\s+/g, " ").trim();
  if (flat.length <= most) return flat;
  const space = flat.lastIndexOf(" ", most);
  return `${flat.slice(0, space > 0 ? space : most)} …`;
}
