// The canvas. It draws only when something has changed, and the still layers only when they have.
/** @import { Mark, Point } from "./wire.js" */
/** @import { Pen, View } from "./paint.js" */
/** @typedef {{ pen: Pen, view: View | null, fresh: boolean }} Layer */
import { Camera } from "./camera.js";
import { arrivals } from "./images.js";
import { INK, paint, pixel, surface } from "./paint.js";

const [BACKDROP, ACCENT] = ["#11141b", "#f2b544"];
const [SETTLING, POINTING] = [120, 3000]; // milliseconds
const OVERVIEW = 1024; // pixels

export class Board {
  /** Replaced whole, never changed. @type {Mark[][]} */ #still = [];
  /** @type {Mark[]} */ marks = [];
  /** @type {{ who: Point, at: Point } | null} */ walk = null;
  /** @type {{ at: Point, start: number }[]} */ #pointed = [];
  /** @type {Layer} */ #sharp = { pen: surface(1, 1), view: null, fresh: false };
  /** All the board, coarsely, for what a drag uncovers. @type {Layer} */
  #overview = { pen: surface(1, 1), view: null, fresh: false };
  #due = false;
  #moved = 0;
  #arriving = 0;
  #pen;
  /** Called before each frame; true asks for another. @type {(now: number) => boolean} */
  animate = () => false;
  resized = () => {};

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.#pen = /** @type {Pen} */ (canvas.getContext("2d", { alpha: false }));
    this.camera = new Camera(() => {
      this.#moved = performance.now();
      this.redraw();
    });
    new ResizeObserver(() => this.measure()).observe(canvas);
    addEventListener("resize", () => this.measure());
    arrivals.addEventListener("load", () => {
      if (!this.#arriving) this.#arriving = setTimeout(() => this.refresh(), SETTLING);
    });
    // A phone may take a sleeping page's canvases away.
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  measure() {
    const { width, height } = this.canvas.getBoundingClientRect();
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (!across || !down || (across === this.canvas.width && down === this.canvas.height)) return;
    Object.assign(this.canvas, { width: across, height: down });
    this.camera.room = [width, height];
    this.resized();
    this.#moved = 0;
    this.#sharp.fresh = false;
    this.#draw(performance.now()); // at once, since resizing has blanked it
  }

  /** @param {Mark[][]} parts */
  set still(parts) {
    if (parts.length === this.#still.length && parts.every((part, n) => part === this.#still[n])) return;
    this.#still = parts;
    this.refresh();
  }

  refresh() {
    this.#sharp.fresh = this.#overview.fresh = false;
    this.#arriving = 0;
    this.redraw();
  }

  /** @param {Point} at */
  point(at) {
    this.#pointed.push({ at, start: performance.now() });
    this.redraw();
  }

  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      const now = performance.now();
      const playing = this.animate(now);
      if (this.camera.tick(now)) this.#moved = now;
      this.#due = false;
      if (this.#draw(now) || playing) this.redraw();
    });
  }

  /** @param {Layer} layer @param {View} view @param {number} width @param {number} height */
  #render(layer, view, width, height) {
    Object.assign(layer.pen.canvas, { width, height });
    layer.pen.fillStyle = BACKDROP;
    layer.pen.fillRect(0, 0, width, height);
    paint(layer.pen, view, this.#still.flat());
    Object.assign(layer, { view, fresh: true });
  }

  /** @param {Layer} layer @param {View} view */
  #place({ pen: { canvas }, view: was }, view) {
    if (!was) return;
    const factor = view.zoom / was.zoom;
    const [x, y] = [view.x - was.x * factor, view.y - was.y * factor];
    this.#pen.drawImage(canvas, x, y, canvas.width * factor, canvas.height * factor);
  }

  /** Whether another frame is needed. @param {number} now */
  #draw(now) {
    const [pen, { pose, unit, size }, ratio] = [this.#pen, this.camera, devicePixelRatio];
    const [x, y] = [pose.x, pose.y].map((corner) => Math.round(corner * ratio));
    const [view, was] = [{ zoom: pose.zoom * ratio, x, y, dot: ratio * unit }, this.#sharp.view];
    const moving = now - this.#moved < SETTLING;
    const shifted = was?.zoom !== view.zoom || was.x !== x || was.y !== y;
    if (!this.#sharp.fresh || (shifted && !moving)) {
      this.#render(this.#sharp, view, this.canvas.width, this.canvas.height);
    } else if (shifted) {
      const zoom = Math.min(48, OVERVIEW / Math.max(...size));
      if (!this.#overview.fresh) this.#render(this.#overview, { zoom, x: 0, y: 0, dot: 0.7 }, size[0] * zoom, size[1] * zoom);
      pen.fillStyle = BACKDROP;
      pen.fillRect(0, 0, this.canvas.width, this.canvas.height);
      this.#place(this.#overview, view);
    }
    this.#place(this.#sharp, view);
    paint(pen, view, this.marks, this.walk);
    this.#pointed = this.#pointed.filter(({ start }) => now - start < POINTING);
    for (const { at, start } of this.#pointed) this.#ripples(view, at, Math.max(0, now - start) / 1000);
    return moving || this.#pointed.length > 0;
  }

  /** @param {View} view @param {Point} at @param {number} seconds */
  #ripples(view, at, seconds) {
    const pen = this.#pen;
    pen.setLineDash([]);
    for (const share of [0, seconds % 1, (seconds + 0.5) % 1]) {
      pen.globalAlpha = 1 - share ** 2;
      pen.beginPath();
      pen.arc(...pixel(view, at), 5 * view.dot + share * Math.max(36 * view.dot, view.zoom), 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: INK, lineWidth: 7 * view.dot }).stroke();
      Object.assign(pen, { strokeStyle: ACCENT, lineWidth: 4 * view.dot }).stroke();
    }
    pen.globalAlpha = 1;
  }
}
