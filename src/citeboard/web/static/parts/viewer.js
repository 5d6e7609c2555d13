// One document in the source pane, as text or as page images.
import { address, request } from "./api.js";
import { button, fill, h, prose } from "./dom.js";
import { place } from "./format.js";
import { banner, empty } from "./notices.js";
import { PageImages } from "./page-images.js";
import { Sheet } from "./sheet.js";

let prefersText = false;

export class Viewer {
  #head = h("header");
  #warning = h("div");
  #scroller = h("div.scroller", { tabindex: 0, role: "document" });
  #close;
  #drawn = {};
  element = h("section.viewer", this.#head, this.#warning, this.#scroller);

  constructor(close) {
    this.#close = button("×", () => close(this), "quiet.close", { "aria-label": "Close the source", "data-key": "close" });
  }

  focus() {
    this.#scroller.focus();
  }

  /** `citation` may lack `start` and `end`, and may have `at`: an offset to go to, with nothing marked. */
  async show(citation) {
    const asked = (this.citation = { ...citation });
    const { document, version } = citation;
    this.element.ariaBusy = "true";
    try {
      const body = await (await request("GET", address("/api/source", { document, version, at: citation.at ?? citation.start }))).text();
      if (this.citation === asked) await this.#draw(body, asked);
    } catch (refusal) {
      if (this.citation !== asked) return;
      this.#drawn = {};
      fill(this.#head, h("h2.ellipsis", document), h("span.spacer"), this.#close);
      fill(this.#warning);
      fill(this.#scroller, empty("This cannot be opened", prose(refusal.message)));
    }
    if (this.citation === asked) this.element.ariaBusy = null;
  }

  async #draw(body, citation) {
    if (body !== this.#drawn.body || prefersText !== this.#drawn.prefersText) {
      const source = JSON.parse(body);
      const turnTo = (at) => this.show({ ...this.citation, at });
      const view = source.pages && !prefersText ? new PageImages(source) : new Sheet(source, turnTo);
      this.#drawn = { body, prefersText, source, view };
      fill(this.#scroller, view.element);
      this.#scroller.ariaLabel = source.document;
    }
    const { source, view } = this.#drawn;
    this.#drawHead(source, citation);
    if (view.pageOf) this.#scrollTo(view.pageOf(citation)); // so that this page's image is the first to be fetched
    const target = await view.mark(citation, () => this.citation === citation);
    if (this.citation !== citation) return;
    if (target === null && view instanceof PageImages) {
      this.#warning.append(banner("warn", "The passage could not be placed on the page image. Choose Text to see it marked."));
    }
    this.#scrollTo(target ?? view.pageOf?.(citation));
  }

  #scrollTo(target) {
    const scroller = this.#scroller;
    if (!target) return scroller.scrollTo(0, 0);
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    scroller.scrollTop += target.getBoundingClientRect().top - scroller.getBoundingClientRect().top - scroller.clientHeight * 0.28;
  }

  #drawHead({ document, version, current, pages }, citation) {
    const mode = (label, isText) =>
      button(label, () => ((prefersText = isText), this.show(this.citation)), "", { "aria-pressed": String(prefersText === isText), "data-key": label });
    fill(this.#head,
      h("h2.ellipsis", { title: document }, document),
      citation.locator && button(place(citation), () => this.show({ ...this.citation, at: null }), "quiet.ellipsis", { title: "Back to the passage", "data-key": "place" }),
      h("span.spacer"),
      pages > 0 && h("div.segments", mode("Page", false), mode("Text", true)),
      this.#close);
    const openCurrent = current && button(`Open version ${current}`, () => this.show({ document, version: current, at: citation.start }));
    fill(this.#warning, version !== current &&
      banner("warn", current ? `This is version ${version}. The document has changed since.` : "This text is no longer on the board.", openCurrent));
  }
}
