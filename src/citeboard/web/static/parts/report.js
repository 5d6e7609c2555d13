// A report that the server drew, from its tree of elements.
import { h } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const LOOKS = { table: "list", div: "scrolls" };

export const report = (parts) => h("div.report", parts.map((part) => built(part)));

function built(part, isInChart = false) {
  if (typeof part === "string") return part;
  const { tag, attributes, children } = part;
  isInChart ||= tag === "svg";
  const element = isInChart ? document.createElementNS(SVG, tag) : h(`${tag}.${LOOKS[tag] ?? ""}`);
  for (const [name, value] of Object.entries(attributes)) if (isInChart || !LOOKS[tag]) element.setAttribute(name, value);
  element.append(...children.map((child) => built(child, isInChart)));
  return element;
}
