// The pages of a PDF or a scan, with a passage marked on them.
import { get, signed } from "./api.js";
import { h } from "./dom.js";

export class PageImages {
  #named;

  constructor({ document, version, pages }) {
    this.#named = { document, version };
    this.element = h("div.pages", Array.from({ length: pages }, (_, index) => this.#page(index + 1)));
  }

  #page(page) {
    const image = h("img", { loading: "lazy", alt: `Page ${page}`, src: signed("/api/source/page", { ...this.#named, page }) });
    const frame = h("div.leaf", { "data-page": page }, image);
    image.onload = () => (frame.style.aspectRatio = image.naturalWidth / image.naturalHeight);
    return frame;
  }

  pageOf({ page }) {
    return page > 1 ? this.element.children[page - 1] : undefined;
  }

  /** Gives the first rectangle; null if the passage could not be placed; nothing if there is no passage. */
  async mark({ start, end }, isStillWanted) {
    for (const old of this.element.querySelectorAll("mark")) old.remove();
    if (end == null) return undefined;
    const { pages } = await get("/api/source/boxes", { ...this.#named, start, end }).catch(() => ({ pages: [] }));
    if (!isStillWanted()) return undefined;
    for (const { page, width, height, rectangles } of pages) {
      const frame = this.element.children[page - 1];
      this.element.style.setProperty("--shape", width / height); // the best guess for pages that have not come yet
      frame.style.aspectRatio = width / height;
      for (const [left, top, right, bottom] of rectangles) {
        const share = (length, whole) => `${(100 * length) / whole}%`;
        Object.assign(frame.appendChild(h("mark")).style, {
          left: share(left, width), top: share(top, height), width: share(right - left, width), height: share(bottom - top, height),
        });
      }
    }
    return this.element.querySelector("mark");
  }
}
