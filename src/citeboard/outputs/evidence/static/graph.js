// The evidence graph. It needs `graph.css`, fills the element that it is given, and uses no network.

import { Camera } from "./camera.js";
import { legend, playback, toolbar } from "./controls.js";
import { button, make } from "./dom.js";
import { FILTERS, Model } from "./model.js";
import { Painter, ribbonsOf } from "./painter.js";
import { Panel } from "./panel.js";

const UNFILTERED = { query: "", show: "all", inquiry: null, source: null, step: null };

/**
 * `data` is what `graph_data` gives. With `onOpenCitation`, each source is a button that calls it with
 * `{document, start, end, version, quote}`.
 *
 * The result's `view({entry, show, inquiry, source})` opens an entry, by id or place, or sets a filter.
 */
export function mountGraph(element, data, { onOpenCitation } = {}) {
  const model = new Model(data);
  const state = { ...UNFILTERED };
  const scene = { hovered: null };
  let trail = []; // the entries opened one from another, for going back
  let frame = 0;

  const canvas = make("canvas", {
    tabindex: "0",
    role: "img",
    "aria-label": "The map. Arrow keys move it, and plus and minus zoom. The list that follows has the same entries.",
  });
  const camera = new Camera(canvas, model.clusters, { onChange: repaint, onTap: tap, onHover: hover });
  const painter = new Painter(canvas, model, camera);
  const panel = new Panel(model, { open, back, point, cite: onOpenCitation });
  const [tools, key, player] = [toolbar(model, change), legend(), playback(model, change)];
  const zooming = make(
    "div",
    { class: "eg-zoom" },
    button({ "aria-label": "Zoom in", onclick: () => camera.zoom(1.6) }, "+"),
    button({ "aria-label": "Zoom out", onclick: () => camera.zoom(1 / 1.6) }, "−"),
    button({ "aria-label": "Fit the whole map", onclick: () => camera.frame(model.clusters) }, "Fit"),
  );
  const stage = make("div", { class: "eg-stage" }, canvas, zooming);
  const side = make("div", { class: "eg-side" }, stage, key.element, player.element);
  const onkeydown = (event) => event.key === "Escape" && event.target.type !== "search" && back();
  element.replaceChildren(
    make("div", { class: "eg eg-theme", onkeydown }, tools.element, make("div", { class: "eg-body" }, side, panel.element)),
  );

  const sizes = new ResizeObserver(() => {
    camera.resize(stage.clientWidth, stage.clientHeight);
    repaint();
  });
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  sizes.observe(stage);
  scheme.addEventListener("change", repaint);
  refresh();

  function repaint() {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      if (camera.width) painter.paint(scene);
    });
  }

  function refresh() {
    const chosen = model.choose(state);
    const opened = trail.at(-1) ?? null;
    const chain = opened && model.chain(opened);
    const lit = new Set(opened ? [...chain, ...[...opened.in, ...opened.out].map((link) => link.node)] : chosen.matching);
    const linksOf = (from) => from.out.filter(({ node }) => lit.has(node)).map(({ relation, node }) => ({ from, relation, to: node }));
    const present = [...new Set([...chosen.present, ...lit])];
    Object.assign(scene, { present, lit, opened, chain, removed: state.source, hovered: null });
    scene.links = [...lit].flatMap(linksOf);
    scene.ribbons = ribbonsOf(model, chosen.matching);
    scene.inhabited = new Set(present.map((node) => model.clusters[node.cluster]));
    for (const control of [tools, key, player]) control.update(state, chosen);
    if (opened) panel.entry(opened);
    else if (state.source !== null) panel.removal(state.source, chosen.matching);
    else panel.list(state.step === null ? chosen.matching : chosen.matching.toSorted((one, other) => other.step - one.step));
    repaint();
  }

  function change(choices) {
    Object.assign(state, choices);
    trail = [];
    refresh();
  }

  function open(node) {
    trail.push(node);
    player.pause();
    refresh();
    panel.focus();
    camera.reveal([...scene.lit, ...node.sources.map((source) => model.hubs.get(source))]);
  }

  function back() {
    const left = trail.pop();
    if (!left) state.source = null;
    refresh();
    panel.focus(left);
  }

  function point(node) {
    if (scene.hovered === node) return;
    scene.hovered = node;
    repaint();
  }

  // The nearest entry or hub within reach, or else the cluster under the pointer.
  function under([x, y], reach) {
    const distance = (one) => {
      const [across, down] = camera.toScreen(one);
      return Math.hypot(across - x, down - y);
    };
    const hubs = model.clusters.filter((one) => one.kind === "source" || (one.kind === "inquiry" && scene.inhabited.has(one)));
    let [nearest, least] = [null, reach];
    for (const one of [...hubs, ...scene.present]) if (distance(one) < least) [nearest, least] = [one, distance(one)];
    return nearest ?? hubs.find((one) => distance(one) < one.radius * camera.scale);
  }

  function hover(at) {
    const found = at && under(at, 12);
    canvas.classList.toggle("eg-pointing", Boolean(found));
    point(found?.role ? found : null);
  }

  function tap(at, pointer) {
    const found = under(at, pointer === "touch" ? 22 : 12);
    trail = [];
    if (found?.role) open(found);
    else if (found) change({ inquiry: null, source: null, [found.kind]: found.of });
    else change(scene.opened ? {} : { inquiry: null, source: null });
  }

  return {
    view({ entry, show, inquiry, source } = {}) {
      const known = (list, place) => (list[place] ? Number(place) : null);
      show = Object.hasOwn(FILTERS, show) ? show : "all";
      change({ ...UNFILTERED, show, inquiry: known(model.inquiries, inquiry), source: known(model.sources, source) });
      camera.frame(model.clusters);
      const node = model.nodes.findLast((one) => one.id === entry) ?? model.nodes[Number(entry)];
      if (node) open(node);
    },
    destroy() {
      player.pause();
      sizes.disconnect();
      scheme.removeEventListener("change", repaint);
      element.replaceChildren();
    },
  };
}
