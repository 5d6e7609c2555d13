// A document's text, laid out as paragraphs and tables, with a passage marked.
import { button, h } from "./dom.js";
import { number } from "./format.js";

const CHUNK_BLOCKS = 40; // the browser lays out only the chunks in sight
const CHUNK_ROWS = 200;
const REMARKS = { deletion: "Deleted", insertion: "Inserted", hidden: "Hidden", struck: "Struck out" };

export class Sheet {
  #leaves = []; // { start, text, element }, in order of the text
  #marked = [];

  constructor(source, turnTo) {
    const remarks = source.annotations.filter(({ kind }) => kind in REMARKS).sort((one, other) => one.start - other.start);
    const chunks = chunked(source.blocks).map((blocks, index, all) => {
      const chunk = h("div.chunk", this.#laidOut(blocks, remarks, all[index + 1]?.[0].start ?? Infinity));
      const lines = blocks.reduce((sum, { text }) => sum + Math.ceil(text.length / 85) + 0.5, 0);
      chunk.style.containIntrinsicHeight = `auto ${Math.round(lines * 24)}px`;
      return chunk;
    });
    const more = (label, at) => h("p.more", button(label, () => turnTo(at)));
    this.element = h("div.sheet",
      source.start > 0 && more("Show the part before", source.start - 1),
      chunks,
      source.end < source.characters && more(`Show the next part (${number(source.characters - source.end)} characters follow)`, source.end));
  }

  /** Gives the element to scroll to, if any. */
  mark({ start, end, at }) {
    for (const { element, text } of this.#marked) element.textContent = text;
    // Offsets count code points, as `Array.from` does and `slice` does not.
    this.#marked = this.#leaves.filter((leaf) =>
      leaf.start < end && leaf.start + leaf.text.length > start && leaf.start + Array.from(leaf.text).length > start);
    for (const leaf of this.#marked) {
      const points = Array.from(leaf.text);
      const [from, to] = [Math.max(start - leaf.start, 0), end - leaf.start];
      leaf.element.replaceChildren(points.slice(0, from).join(""), h("mark", points.slice(from, to).join("")), points.slice(to).join(""));
    }
    const nearest = (offset) => this.#leaves.findLast((leaf) => leaf.start <= offset)?.element;
    const target = at != null ? nearest(at) : (this.#marked[0]?.element.querySelector("mark") ?? nearest(start));
    const chunk = target?.closest(".chunk");
    for (const near of [chunk?.previousElementSibling, chunk, chunk?.nextElementSibling]) near?.classList.add("laid-out");
    return target;
  }

  #laidOut(blocks, remarks, chunkEnd) {
    const laid = [];
    let table = null;
    blocks.forEach((block, index) => {
      const until = blocks[index + 1]?.start ?? chunkEnd;
      const notes = [];
      while (remarks[0]?.start < until) notes.push(remark(remarks.shift()));
      if (!block.cells.length) {
        table = null;
        const tag = { title: "h3", heading: "h4" }[block.kind] ?? "p";
        const paragraph = this.#leaf(`${tag}.${block.kind}`, block);
        if (tag === "p" && block.level > 1) paragraph.style.marginInlineStart = `${Math.min(block.level - 1, 4) * 1.2}em`;
        laid.push(paragraph, notes);
        return;
      }
      if (table?.id !== block.table) {
        table = { id: block.table, body: h("tbody") };
        laid.push(h("div.scrolls", h("table", table.body)));
      }
      table.body.append(this.#row(block));
      if (notes.length) table.body.append(h("tr", h("td", { colspan: 99 }, notes)));
    });
    return laid;
  }

  #row({ kind, cells }) {
    const row = h("tr");
    for (const cell of cells) {
      while (row.children.length < Math.min(cell.column, 200)) row.append(h("td"));
      row.append(this.#leaf(kind === "table_header" ? "th" : "td", cell));
    }
    return row;
  }

  #leaf(tag, { start, text }) {
    const element = h(tag, { dir: "auto" }, text);
    this.#leaves.push({ start, text, element });
    return element;
  }
}

/** A table stays in one chunk, unless it is very long, so that its columns line up. */
function chunked(blocks) {
  const chunks = [];
  for (const block of blocks) {
    const last = chunks.at(-1);
    const isSameTable = block.table != null && last?.at(-1).table === block.table;
    if (last && last.length < (isSameTable ? CHUNK_ROWS : CHUNK_BLOCKS)) last.push(block);
    else chunks.push([block]);
  }
  return chunks;
}

const remark = ({ kind, author, text }) =>
  h("p.remark", `${REMARKS[kind]}${author && ` by ${author}`}: `, h({ deletion: "del", insertion: "ins" }[kind] ?? "span", text));
