/* Where nodes and lanes lie. Lanes are stacked from y = 0 down, and x = 0 is their middle. */

import { equal, tierOf } from "./model.mjs";

const MOST_IN_A_RING = 16;
const MOST_ROUNDS = 5;
const GAP = 6;

export class Layout {
  /** `nodes` maps each variable's name to its size, {w, h}. */
  constructor(nodes) {
    this.nodes = nodes;
    const sizes = [...nodes.values()];
    this.cell = Math.max(...sizes.map((size) => size.w)) + 26;
    this.row = Math.max(...sizes.map((size) => size.h)) + 24;
    this.columns = Math.max(
      Math.floor(830 / this.cell),
      Math.ceil(Math.sqrt((2 * nodes.size * this.row) / this.cell)),
    );
    this.width = this.columns * this.cell;
    this.margin = this.row / 2 + 8;
  }

  /** The state with every variable placed in its lane, and as few of them moved as possible. */
  arrange(state) {
    // Settling a collision can leave a lane with room to spare, which the next round takes out.
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const next = { ...state, positions: this.#solve(state).positions };
      if (equal(next, state)) break;
      state = next;
    }
    return state;
  }

  /** [{id, top, bottom}], where the id null is the area for variables in no tier. */
  lanes(state) {
    return this.#solve(state).lanes;
  }

  /** Positions for a canvas with no tiers on which nothing has been moved. */
  start() {
    const names = [...this.nodes.keys()];
    if (names.length > MOST_IN_A_RING) return this.#inRows(names, 0, this.row * 1.25);
    const across = Math.max(230, (names.length * this.cell) / 4.4);
    const down = Math.max(170, (names.length * this.row) / 3.2);
    const point = (turn) => [
      Math.round(across * Math.sin(turn)),
      Math.round(down * (1 - Math.cos(turn))),
    ];
    return new Map(names.map((name, index) => [name, point((2 * Math.PI * index) / names.length)]));
  }

  #solve(state) {
    const stored = [...state.positions].filter(([name]) => this.nodes.has(name));
    if (!state.order.length) {
      const positions = stored.length
        ? this.#fill([...this.nodes.keys()], stored, 0)
        : this.start();
      return { positions, lanes: [] };
    }
    const positions = new Map();
    const lanes = [];
    // Lanes share the height of the screen, down to what one row of nodes needs.
    const share = (this.width * 0.72) / Math.max(4, state.order.length + 1);
    const height = Math.max(
      2 * this.margin + 12,
      Math.min(share, Math.max(2 * this.margin + 64, this.width / 8)),
    );
    for (const id of [...state.order, null]) {
      const top = lanes.at(-1)?.bottom ?? 0;
      const inLane = (name) => tierOf(state, name) === id;
      const placed = this.#lane(
        [...this.nodes.keys()].filter(inLane),
        stored.filter(([name]) => inLane(name)),
        top,
        height,
      );
      const lowest = Math.max(...[...placed.values()].map(([, y]) => y));
      lanes.push({ id, top, bottom: Math.round(Math.max(top + height, lowest + this.margin)) });
      for (const [name, position] of placed) positions.set(name, position);
    }
    return { positions, lanes };
  }

  #lane(names, stored, top, height) {
    const first = Math.round(top + this.margin);
    const last = Math.floor(top + height - this.margin);
    const middle = Math.round((first + last) / 2);
    if (!stored.length)
      return this.#inRows(names, names.length > this.columns ? first : middle, this.row);
    const closed = this.#closeGaps(stored, Math.max(1.9 * this.row, height));
    const ys = closed.map(([, [, y]]) => y);
    const shift = Math.max(first - Math.min(...ys), Math.min(0, last - Math.max(...ys)));
    return this.#fill(
      names,
      closed.map(([name, [x, y]]) => [name, [x, y + shift]]),
      Math.min(...ys) + shift,
    );
  }

  /** Take out the empty stretches that are left when a lane's variables move away. */
  #closeGaps(stored, widest) {
    const ys = [...new Set(stored.map(([, [, y]]) => y))].sort((a, b) => a - b);
    const closed = new Map([[ys[0], ys[0]]]);
    for (let index = 1; index < ys.length; index++) {
      const gap = ys[index] - ys[index - 1];
      closed.set(ys[index], closed.get(ys[index - 1]) + (gap > widest ? this.row : gap));
    }
    return stored.map(([name, [x, y]]) => [name, [x, closed.get(y)]]);
  }

  #inRows(names, top, rowHeight) {
    const perRow = Math.ceil(names.length / Math.ceil(names.length / this.columns));
    const step = Math.min(this.width / perRow, this.cell + 110);
    const point = (index) => [
      ((index % perRow) - (perRow - 1) / 2) * step,
      top + Math.floor(index / perRow) * rowHeight,
    ];
    return new Map(names.map((name, index) => [name, point(index).map(Math.round)]));
  }

  /** Keep the stored positions that collide with nothing, and find free spots for the rest. */
  #fill(names, stored, top) {
    const placed = new Map();
    const isFree = (name, position, gap) => {
      const [x, y] = position;
      const { w, h } = this.nodes.get(name);
      for (const [other, [otherX, otherY]] of placed) {
        const size = this.nodes.get(other);
        if (
          Math.abs(x - otherX) < (w + size.w) / 2 + gap &&
          Math.abs(y - otherY) < (h + size.h) / 2 + GAP
        )
          return false;
      }
      return true;
    };
    for (const [name, position] of stored)
      if (isFree(name, position, GAP)) placed.set(name, position);
    const wishes = new Map(stored);
    for (const name of names.filter((each) => !placed.has(each))) {
      for (const spot of this.#spotsNear(wishes.get(name) ?? [0, top])) {
        if (!isFree(name, spot, wishes.has(name) ? 14 : 26)) continue;
        placed.set(name, spot);
        break;
      }
    }
    return placed;
  }

  *#spotsNear(wish) {
    const [wishX, wishY] = wish;
    const reach = Math.max((this.width - this.cell) / 2, Math.abs(wishX));
    for (let y = wishY; ; y += this.row) {
      for (let offset = 0; offset <= 2 * reach; offset += 16) {
        for (const x of [wishX + offset, wishX - offset]) if (Math.abs(x) <= reach) yield [x, y];
      }
    }
  }
}
