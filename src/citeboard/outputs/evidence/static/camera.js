// Pan, zoom and pinch, by pointer, wheel and keyboard.

const CLOSEST = 220; // pixels to a unit of the layout
const CLOSEST_FIT = 46;
const TAP = 6; // a pointer that moves fewer pixels than this has not dragged
const KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  #framed = []; // the discs to keep in view, until the user takes over
  #pointers = new Map();
  #travel = 0;

  constructor(canvas, whole, { onChange, onTap, onHover }) {
    Object.assign(this, { whole, onChange });
    this.#framed = whole;
    const at = (event) => {
      const box = canvas.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      this.#travel = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, at(event));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.#pointers.has(event.pointerId)) this.#drag(event.pointerId, at(event));
      else onHover(at(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      if (this.#pointers.delete(event.pointerId) && this.#travel < TAP) onTap(at(event), event.pointerType);
    });
    canvas.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => onHover(null));
    const onWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), at(event)); // a trackpad's pinch sets ctrlKey
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in KEYS) this.pan(...KEYS[event.key]);
      else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 1 / 1.4 : 1.4);
      else if (event.key === "0") this.frame(whole);
      else return;
      event.preventDefault();
    });
  }

  toScreen({ x, y }) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.#framed) this.frame(this.#framed);
  }

  frame(discs) {
    this.#framed = discs;
    Object.assign(this, this.#fitting(discs));
    this.onChange();
  }

  // Moves only if some of the discs are out of view.
  reveal(discs) {
    const isHidden = ([x, y]) => x < 10 || y < 10 || x > this.width - 10 || y > this.height - 10;
    if (discs.some((disc) => isHidden(this.toScreen(disc)))) this.frame(discs);
  }

  pan(across, down) {
    this.#framed = null;
    this.x -= across / this.scale;
    this.y -= down / this.scale;
    this.onChange();
  }

  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const scale = Math.min(Math.max(this.scale * factor, this.#fitting(this.whole).scale / 2), CLOSEST);
    const kept = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((x - this.width / 2) * kept, (y - this.height / 2) * kept);
  }

  #fitting(discs) {
    if (!discs.length || !this.width) return { x: 0, y: 0, scale: 1 };
    const extent = (axis) => [
      discs.reduce((least, disc) => Math.min(least, disc[axis] - (disc.radius ?? 1)), Infinity),
      discs.reduce((most, disc) => Math.max(most, disc[axis] + (disc.radius ?? 1)), -Infinity),
    ];
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const margin = Math.min(this.width, this.height) * 0.14 + 12;
    const scale = Math.min((this.width - margin) / (right - left), (this.height - margin) / (bottom - top), CLOSEST_FIT);
    return { x: (left + right) / 2, y: (top + bottom) / 2 + 6 / scale, scale };
  }

  #drag(id, to) {
    const from = this.#pointers.get(id);
    const other = [...this.#pointers].find(([key]) => key !== id)?.[1];
    const apart = (one, two) => Math.hypot(one[0] - two[0], one[1] - two[1]);
    this.#pointers.set(id, to);
    this.#travel += apart(from, to);
    if (this.#travel < TAP) return;
    const share = other ? 0.5 : 1;
    this.pan((to[0] - from[0]) * share, (to[1] - from[1]) * share);
    if (other && apart(from, other) > 0) {
      this.zoom(apart(to, other) / apart(from, other), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    }
  }
}
