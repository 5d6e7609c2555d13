// Draws a scene. Links are bundled between clusters; an entry's own are drawn when it is opened.

import { Labels } from "./labels.js";
import { concludes, isDisputed, spans } from "./model.js";

const COLOURS = ["paper", "ink", "soft", "line", "disc", "note", "accent", "across", "disputed", "stale"];
const FEW_LINKS = 120; // up to this many are all drawn
const MOST_RIBBONS = 150;
const MOST_LABELS = 160;
const SPECK = 1.6; // so small a dot may as well be a square, which is far quicker to draw
const TURN = 2 * Math.PI;

function colourOf(node, removed) {
  if (removed !== null && node.sources.includes(removed)) return spans(node) ? "stale" : "disputed";
  if (removed !== null) return "note";
  if (isDisputed(node)) return "disputed";
  if (node.status === "stale") return "stale";
  if (node.role === "gap") return "soft";
  return spans(node) ? "across" : concludes(node) ? "accent" : "note";
}

// The strongest ties from clusters to the documents that their entries rest on.
export function ribbonsOf(model, nodes) {
  const ribbons = new Map();
  for (const node of nodes) {
    for (const source of node.sources) {
      const [from, to, key] = [model.clusters[node.cluster], model.hubs.get(source), `${node.cluster} ${source}`];
      if (from !== to) (ribbons.get(key) ?? ribbons.set(key, { from, to, count: 0 }).get(key)).count++;
    }
  }
  return [...ribbons.values()].sort((one, other) => other.count - one.count).slice(0, MOST_RIBBONS);
}

export class Painter {
  constructor(canvas, model, camera) {
    Object.assign(this, { canvas, model, camera, context: canvas.getContext("2d") });
  }

  radiusOf(node) {
    const plain = Math.min(this.camera.scale * this.model.clusters[node.cluster].spacing * 0.28, 5.5);
    return concludes(node) || spans(node) || isDisputed(node) ? Math.max(plain * 1.35, 2.4) : Math.max(plain, 0.8);
  }

  // `present` is on the map, and `lit` stands out from it. `opened` is an entry, and `removed` a source.
  paint(scene) {
    const { canvas, context, camera } = this;
    const style = getComputedStyle(canvas);
    this.colours = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--eg-${name}`)]));
    const [width, height] = [camera.width, camera.height].map((pixels) => Math.round(pixels * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    const inView = scene.present.filter((node) => this.#isInView(node, 10));
    const clusters = this.model.clusters.filter((one) => this.#isInView(one, one.radius * camera.scale));
    const shown = clusters.filter((one) => one.kind === "source" || scene.inhabited.has(one));
    this.#discs(shown);
    this.#ribbons(scene);
    this.#nodes(inView.filter((node) => !scene.lit.has(node)), scene, 0.2);
    this.#links(scene);
    const lit = inView.filter((node) => scene.lit.has(node));
    this.#nodes(lit, scene, 1);
    for (const cluster of shown) if (cluster.kind !== "bridge") this.#hub(cluster, scene);
    for (const node of [scene.opened, scene.hovered]) if (node) this.#ring(node);
    this.#labels(shown, lit, scene, style.fontFamily);
  }

  #isInView(point, margin) {
    const [x, y] = this.camera.toScreen(point);
    return x > -margin && y > -margin && x < this.camera.width + margin && y < this.camera.height + margin;
  }

  #line(from, to, colour, width, alpha, dash = []) {
    const { context, camera } = this;
    const [[x1, y1], [x2, y2]] = [camera.toScreen(from), camera.toScreen(to)];
    Object.assign(context, { strokeStyle: this.colours[colour], lineWidth: width, globalAlpha: alpha });
    context.setLineDash(dash);
    context.beginPath();
    context.moveTo(x1, y1);
    context.quadraticCurveTo((x1 + x2) / 2 + (y2 - y1) * 0.08, (y1 + y2) / 2 - (x2 - x1) * 0.08, x2, y2);
    context.stroke();
    context.setLineDash([]);
  }

  #ribbons({ ribbons, opened }) {
    const alpha = opened ? 0.06 : Math.min(0.42, 2.2 / Math.sqrt(ribbons.length));
    for (const { from, to, count } of ribbons) {
      this.#line(from, to, from.kind === "bridge" ? "across" : "accent", Math.min(0.6 + Math.sqrt(count) / 2, 6), alpha);
    }
  }

  #discs(clusters) {
    const { context, camera, colours } = this;
    Object.assign(context, { strokeStyle: colours.line, lineWidth: 1 });
    for (const cluster of clusters) {
      if (cluster.kind === "bridge" && cluster.radius < cluster.spacing + 0.2) continue;
      context.fillStyle = cluster.kind === "source" ? colours.disc : colours.paper;
      context.beginPath();
      context.arc(...camera.toScreen(cluster), cluster.radius * camera.scale, 0, TURN);
      context.fill();
      context.stroke();
    }
  }

  #links({ opened, chain, lit, links }) {
    const drawn = opened ? links.filter(({ from, to }) => lit.has(from) && lit.has(to)) : links;
    const isFew = drawn.length <= FEW_LINKS;
    for (const { from, to, relation } of drawn) {
      if (relation === "contradicts") this.#line(from, to, "disputed", 1.3, isFew ? 0.7 : 0.3, [4, 3]);
      else if (opened) this.#line(from, to, chain.has(from) && chain.has(to) ? "ink" : "soft", 1.2, 0.7);
      else if (isFew) this.#line(from, to, "soft", 1, 0.3);
    }
    for (const node of opened ? chain : []) {
      for (const source of new Set(node.quotes.map((number) => this.model.quotes[number].source))) {
        if (this.model.hubs.has(source)) this.#line(node, this.model.hubs.get(source), "accent", 1.5, 0.8);
      }
    }
  }

  #nodes(nodes, { removed }, alpha) {
    const { context, camera } = this;
    Object.assign(context, { globalAlpha: alpha, lineWidth: camera.scale > 8 ? 1.5 : 1 });
    let colour;
    for (const node of nodes.toReversed()) {
      const [[x, y], radius, own] = [camera.toScreen(node), this.radiusOf(node), colourOf(node, removed)];
      if (own !== colour) context.fillStyle = context.strokeStyle = this.colours[(colour = own)];
      if (radius < SPECK) {
        context.fillRect(x - radius * 0.9, y - radius * 0.9, radius * 1.8, radius * 1.8);
        continue;
      }
      context.beginPath();
      if (spans(node)) {
        for (const [across, down] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) {
          context.lineTo(x + across * radius * 1.25, y + down * radius * 1.25);
        }
        context.closePath();
      } else context.arc(x, y, radius, 0, TURN);
      if (node.role === "gap") context.stroke();
      else context.fill();
    }
  }

  // A page for a document, and a question mark for an inquiry.
  #hub(cluster, { removed }) {
    const { context, camera, colours } = this;
    const [x, y] = camera.toScreen(cluster);
    const size = Math.min(Math.max(camera.scale * cluster.spacing * 0.55, 3.5), 13, (cluster.radius * camera.scale) / 2);
    const isRemoved = cluster.kind === "source" && cluster.of === removed;
    Object.assign(context, { globalAlpha: 1, fillStyle: isRemoved ? colours.disputed : colours.ink });
    if (cluster.kind === "inquiry") {
      Object.assign(context, { font: `700 ${size * 2}px Georgia, serif`, textAlign: "center", textBaseline: "middle" });
      context.fillText("?", x, y);
      return;
    }
    context.beginPath();
    for (const [across, down] of [[-0.75, -1], [0.25, -1], [0.75, -0.5], [0.75, 1], [-0.75, 1]]) {
      context.lineTo(x + across * size, y + down * size);
    }
    context.fill();
    context.fillStyle = colours.paper;
    for (const down of size > 6 ? [-0.2, 0.15, 0.5] : []) context.fillRect(x - size * 0.4, y + down * size, size * 0.8, 1);
  }

  #ring(node) {
    Object.assign(this.context, { globalAlpha: 1, strokeStyle: this.colours.ink, lineWidth: 2 });
    this.context.beginPath();
    this.context.arc(...this.camera.toScreen(node), this.radiusOf(node) + 5, 0, TURN);
    this.context.stroke();
  }

  #labels(clusters, lit, { opened, hovered, removed }, family) {
    const { context, camera, colours, model } = this;
    const labels = new Labels(context, camera.width, camera.height, colours.paper);
    const around = (point, radius, forNow) => {
      const [x, y] = camera.toScreen(point);
      labels.reserve(x - radius, y - radius, 2 * radius, 2 * radius, forNow);
    };
    const caption = (node, options) =>
      labels.write(node.label || node.text, camera.toScreen(node), this.radiusOf(node) + 2, options);
    const isNarrow = camera.width < 520;
    const focus = hovered ?? opened;
    const [across, down] = isNarrow ? [50, 108] : [132, 46]; // the zoom buttons
    labels.reserve(camera.width - across, camera.height - down, across, down);
    context.globalAlpha = 1;
    context.font = `12px ${family}`;
    if (focus) caption(focus, { colour: colours.ink, lines: 3, room: 220, insistent: true });
    for (const node of lit) if (this.radiusOf(node) > 3) around(node, this.radiusOf(node));

    const cited = new Set(opened?.sources ?? (removed === null ? [] : [removed]));
    const isCited = (cluster) => cluster.kind === "source" && cited.has(cluster.of);
    const weight = (cluster) => 1e6 * isCited(cluster) + cluster.radius;
    const named = clusters.filter((one) => one.kind !== "bridge" && this.#isInView(one, 0)).sort((one, other) => weight(other) - weight(one));
    // A name written across another cluster would be taken for its own.
    for (const cluster of named) around(cluster, cluster.radius * camera.scale * 0.85, true);
    context.font = `600 ${isNarrow ? 10 : 12}px ${family}`;
    for (const cluster of named.slice(0, MOST_LABELS)) {
      const [reach, centre] = [cluster.radius * camera.scale, camera.toScreen(cluster)];
      const isFaint = (opened || removed !== null) && !isCited(cluster);
      const colour = isFaint ? colours.note : cluster.kind === "source" ? colours.ink : colours.accent;
      const write = (radius, room, insistent) => labels.write(model.nameOf(cluster), centre, radius, { colour, room, insistent });
      const isWritten = (isNarrow ? [110, 80] : [170, 110]).some((room) => write(reach - 3, room, false));
      if (isWritten || (reach <= 26 && !isCited(cluster))) continue;
      // With no room outside, a name may cover a document's many notes, but not an answer.
      write(cluster.kind === "source" || reach > 100 ? 4 : reach - 3, Math.max(Math.min(2 * reach, 170), 110), true);
    }
    labels.release();
    for (const cluster of named) around(cluster, 10);

    context.font = `11.5px ${family}`;
    const isFew = !isNarrow && lit.length <= 80;
    const isTelling = (node) => lit.length <= 12 || (spans(node) && node.label) || node.role === "finding";
    const isClose = (node) => camera.scale * model.clusters[node.cluster].spacing > 75;
    const captioned = lit.filter((node) => node !== focus && (isClose(node) || (isFew && isTelling(node))));
    for (const node of captioned.slice(0, MOST_LABELS)) {
      caption(node, { colour: colours.soft, room: 130, lines: camera.scale > 120 ? 3 : 2 });
    }
  }
}
