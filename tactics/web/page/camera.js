// Which part of the board is in view, in CSS pixels. Its corner stays put when its room changes.
/** @import { Point } from "./wire.js" */
/** @typedef {{ zoom: number, x: number, y: number }} Pose */

const CLOSEST = 160;
const RIM = 21; // for the rulers
const GLIDE = 350; // milliseconds

/** From where to where they reach, across and down. @param {Point[]} places */
const spans = (places) => [0, 1].map((n) => [Math.min, Math.max].map((end) => end(...places.map((at) => at[n]))));

export class Camera {
  /** @type {Pose} */ pose = { zoom: 32, x: 0, y: 0 };
  /** @type {Point} */ room = [1, 1];
  /** @type {Point} */ size = [1, 1];
  /** @type {{ from: Pose, to: Pose, start: number } | null} */ #glide = null;
  /** How much larger than on a laptop everything is drawn. */
  unit = 1;
  /** Whether a board with room to spare lies at the top, where the dock cannot grow over it. */
  high = false;

  /** @param {() => void} moved */
  constructor(moved) {
    this.moved = moved;
  }

  get fitting() {
    return this.zoomFor([[0, 0], this.size]);
  }

  /** The closest at which all of them are in view. @param {Point[]} places */
  zoomFor(places) {
    const [across, down] = spans(places).map(([low, high], n) => Math.max(1, this.room[n] - 2 * RIM * this.unit) / (high - low));
    return Math.min(across, down, 96 * this.unit);
  }

  /** Unless `afresh`, it glides, and only if they are out of view or far too small. @param {Point[]} places @param {number} zoom */
  frame(places, zoom, { afresh = false, exact = false }) {
    const pose = this.#glide?.to ?? this.pose;
    const inView = (/** @type {Point} */ at) =>
      [pose.x, pose.y].every((corner, n) => Math.abs(corner + at[n] * pose.zoom - this.room[n] / 2) <= this.room[n] / 2);
    if (!afresh && places.every(inView) && zoom < pose.zoom * 1.3) return;
    this.look(/** @type {Point} */ (spans(places).map(([low, high]) => (low + high) / 2)), zoom, { gliding: !afresh, exact });
  }

  /** @param {Point} pixel @returns {Point} */
  point([x, y]) {
    return [(x - this.pose.x) / this.pose.zoom, (y - this.pose.y) / this.pose.zoom];
  }

  /** @param {Pose} pose */
  #go(pose, gliding = false) {
    gliding &&= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#glide = gliding ? { from: this.pose, to: pose, start: performance.now() } : null;
    if (!gliding) this.pose = pose;
    this.moved();
  }

  /** Whether it is still on its way. @param {number} now */
  tick(now) {
    if (!this.#glide) return false;
    const { from, to, start } = this.#glide;
    const left = (1 - Math.min(1, Math.max(0, now - start) / GLIDE)) ** 3;
    const at = (/** @type {keyof Pose} */ key) => to[key] + (from[key] - to[key]) * left;
    this.pose = { zoom: at("zoom"), x: at("x"), y: at("y") };
    if (!left) this.#glide = null;
    return left > 0;
  }

  /** Unless `exact`, no room is wasted beyond the board's edge. @param {Point} at @param {number} zoom */
  look(at, zoom, { gliding = false, exact = false } = {}) {
    const [x, y] = this.room.map((room, n) => {
      const [wish, spare, rim] = [room / 2 - at[n] * zoom, room - this.size[n] * zoom, RIM * this.unit];
      if (exact) return wish;
      if (n && this.high && spare >= 2 * rim) return rim;
      return spare >= 2 * rim - 1 ? spare / 2 : Math.min(rim, Math.max(spare - rim, wish));
    });
    this.#go({ zoom, x, y }, gliding);
  }

  /** The whole board, or if its squares would be smaller than `least`, the part round `at`. @param {Point | null} at */
  fit(at = null, least = 0, gliding = false) {
    this.look(at ?? [this.size[0] / 2, this.size[1] / 2], Math.max(least, this.fitting), { gliding });
  }

  /** Goes there if it is off view, or within `rim` squares of being so. @param {Point} at */
  follow(at, rim = 1.5) {
    const { zoom, x, y } = this.#glide?.to ?? this.pose;
    const off = [x, y].some((corner, n) => {
      const [room, pixel] = [this.room[n], corner + at[n] * zoom];
      const [before, after] = [at[n], this.size[n] - at[n]].map((to) => Math.min(room / 4, Math.min(rim, to) * zoom));
      return pixel < before || pixel > room - after;
    });
    if (off) this.look(at, zoom, { gliding: true });
  }

  /** Moves a square up if it lies in the bottom right corner, beyond a pixel. @param {Point} at @param {Point} corner */
  lift(at, [left, top]) {
    const { zoom, x, y } = this.#glide?.to ?? this.pose;
    const [right, bottom] = [x, y].map((edge, n) => edge + (at[n] + 1) * zoom);
    if (right > left && bottom > top) this.#go({ zoom, x, y: y - (bottom - top) }, true);
  }

  /** What lay under `from` comes to lie under `to`. Some of the board stays in view. @param {Point} from @param {Point} to */
  drag(from, to, factor = 1) {
    const held = this.point(from);
    const zoom = Math.min(CLOSEST, Math.max(Math.min(this.pose.zoom, this.fitting * 0.7), this.pose.zoom * factor));
    const [x, y] = this.room.map((room, n) =>
      Math.min(room * 0.7, Math.max(room * 0.3 - this.size[n] * zoom, to[n] - held[n] * zoom)),
    );
    this.#go({ zoom, x, y });
  }

  /** @param {number} factor */
  zoomBy(factor) {
    /** @type {Point} */ const middle = [this.room[0] / 2, this.room[1] / 2];
    this.drag(middle, middle, factor);
  }
}
