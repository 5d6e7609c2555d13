// Writes on the canvas only where there is room, so that no label covers another or an entry.

const CELL = 4;
const LINE = 14;
const SMALL = 12; // beside a larger disc, a name seems to be its neighbour's
const [FOR_GOOD, FOR_NOW] = [1, 2];

export class Labels {
  constructor(context, width, height, halo) {
    Object.assign(this, { context, width, height, halo, columns: Math.ceil(width / CELL) + 1 });
    this.taken = new Uint8Array(this.columns * (Math.ceil(height / CELL) + 1));
  }

  reserve(left, top, width, height, forNow = false) {
    for (const [start, end] of this.#rows(left, top, width, height)) {
      for (let cell = start; cell < end; cell++) this.taken[cell] |= forNow ? FOR_NOW : FOR_GOOD;
    }
  }

  // Frees what was reserved only for now.
  release() {
    this.taken = this.taken.map((cell) => cell & FOR_GOOD);
  }

  // Tries beneath a disc, above it and beside a small one, and tells whether it found room. An `insistent` label is written even so.
  write(text, [x, y], radius, { colour, lines = 2, room = 150, insistent = false }) {
    const rows = this.#wrapped(text, room, lines);
    const width = Math.max(...rows.map((row) => this.context.measureText(row).width));
    const height = rows.length * LINE;
    const centred = Math.min(Math.max(x - width / 2, 4), this.width - width - 4);
    const gap = radius + CELL + 1;
    const beside = [[x + gap, y - height / 2], [x - gap - width, y - height / 2]];
    const spots = [[centred, y + gap], [centred, y - gap - height], ...(radius < SMALL ? beside : [])].filter(([left, top]) => left >= 0 && top >= 0 && left + width <= this.width && top + height <= this.height);
    const spot = spots.find(([left, top]) => this.#isFree(left, top, width, height)) ?? (insistent && spots[0]);
    if (!spot) return false;
    this.reserve(spot[0] - CELL, spot[1], width + 2 * CELL, height);
    Object.assign(this.context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
    Object.assign(this.context, { strokeStyle: this.halo, fillStyle: colour });
    rows.forEach((row, number) => {
      const place = [spot[0] + width / 2, spot[1] + (number + 0.5) * LINE];
      this.context.strokeText(row, ...place);
      this.context.fillText(row, ...place);
    });
    return true;
  }

  #wrapped(text, room, most) {
    const rows = [""];
    for (const piece of text.slice(0, 200).replace(/\s+/g, " ").match(/[^ _/-]{1,24}[ _/-]?|./gu) ?? []) {
      if (!rows.at(-1) || this.context.measureText(rows.at(-1) + piece).width <= room) rows[rows.length - 1] += piece;
      else if (rows.length < most) rows.push(piece);
      else {
        rows[rows.length - 1] += "…";
        break;
      }
    }
    return rows.map((row) => row.trim());
  }

  #isFree(...box) {
    for (const [start, end] of this.#rows(...box)) if (this.taken.subarray(start, end).some(Boolean)) return false;
    return true;
  }

  *#rows(left, top, width, height) {
    const cell = (pixels, most) => Math.floor(Math.min(Math.max(pixels, 0), most) / CELL);
    const [first, last] = [cell(left, this.width), cell(left + width, this.width)];
    for (let row = cell(top, this.height); row <= cell(top + height, this.height); row++) {
      yield [row * this.columns + first, row * this.columns + last + 1];
    }
  }
}
