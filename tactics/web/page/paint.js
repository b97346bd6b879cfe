// Marks onto a canvas. Everything here is in device pixels.
/** @import { Mark, Point } from "./wire.js" */
/**
 * `zoom` pixels to a square, with the board's corner at `x`, `y`. `dot` is one of the host's pixels.
 * @typedef {{ zoom: number, x: number, y: number, dot: number }} View
 * @typedef {CanvasRenderingContext2D} Pen
 */
import { entry, piece } from "./images.js";
import { settled } from "./labels.js";
import { cloud, light } from "./soft.js";

export const INK = "#101218";
const FONT = '"Noto Sans", system-ui, sans-serif';
const MOST_TILES = 12000; // in view; beyond these, each square is one colour

/** @param {number} width @param {number} height */
export function surface(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {Pen} */ (canvas.getContext("2d"));
}

/** @param {View} view @param {Point} at @returns {Point} */
export const pixel = (view, [x, y]) => [view.x + x * view.zoom, view.y + y * view.zoom];

/** @type {WeakMap<HTMLImageElement, Map<number, HTMLCanvasElement>>} */ const sizes = new WeakMap();

/** Shrinking well is slow, so it is done once for a size. @param {string} name @param {number} size */
function scaled(name, size) {
  const { image } = entry(name);
  size = Math.max(1, Math.round(size));
  if (!image || size >= image.width) return image;
  const known = sizes.get(image) ?? new Map();
  if (!known.has(size)) {
    if (known.size > 5) known.clear();
    const pen = surface(size, size);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(image, 0, 0, size, size);
    sizes.set(image, known.set(size, pen.canvas));
  }
  return /** @type {HTMLCanvasElement} */ (known.get(size));
}

/**
 * Each stretch of one look along a row, within the box.
 * @param {Mark & { is: "squares" }} mark @param {number[]} box
 * @param {(look: { colour?: string, image?: string }, from: number, to: number, row: number) => void} visit
 */
function stretches({ runs, looks, size: [width] }, [left, top, right, bottom], visit) {
  for (let n = 0, start = 0; n < runs.length && start < bottom * width; start += runs[n + 1], n += 2) {
    const [look, end] = [looks[runs[n]], start + runs[n + 1]];
    if (!look) continue;
    for (let row = Math.max(top, Math.floor(start / width)); row < bottom && row * width < end; row++) {
      const [from, to] = [Math.max(left, start - row * width), Math.min(right, end - row * width)];
      if (from < to) visit(look, from, to, row);
    }
  }
}

/** @type {WeakMap<Mark, HTMLCanvasElement>} */ const flats = new WeakMap();

/** One pixel to a square. @param {Mark & { is: "squares" }} mark */
function flat(mark) {
  const known = flats.get(mark);
  if (known) return known;
  const pen = surface(...mark.size);
  let whole = true;
  stretches(mark, [0, 0, ...mark.size], (look, from, to, row) => {
    const image = look.image && scaled(look.image, 1);
    if (image) pen.drawImage(image, from, row, to - from, 1);
    else if (look.colour) {
      pen.fillStyle = look.colour;
      pen.fillRect(from, row, to - from, 1);
    } else whole = false;
  });
  if (whole) flats.set(mark, pen.canvas);
  return pen.canvas;
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "squares" }} mark */
function squares(pen, view, mark) {
  const [{ zoom }, [x, y], [width, height]] = [view, pixel(view, mark.shift), mark.size];
  const [left, top] = [x, y].map((edge) => Math.max(0, Math.floor(-edge / zoom)));
  const right = Math.min(width, Math.ceil((pen.canvas.width - x) / zoom));
  const bottom = Math.min(height, Math.ceil((pen.canvas.height - y) / zoom));
  if (zoom < 5 || (right - left) * (bottom - top) > MOST_TILES) {
    pen.imageSmoothingEnabled = zoom < 1;
    pen.drawImage(flat(mark), x, y, width * zoom, height * zoom);
    pen.imageSmoothingEnabled = true;
    return;
  }
  // Edges fall on whole pixels, or seams would show.
  const edge = (/** @type {number} */ column) => Math.round(x + column * zoom);
  stretches(mark, [left, top, right, bottom], (look, from, to, row) => {
    const upper = Math.round(y + row * zoom);
    const tall = Math.round(y + (row + 1) * zoom) - upper;
    const image = look.image && scaled(look.image, zoom);
    if (look.colour) {
      pen.fillStyle = look.colour;
      pen.fillRect(edge(from), upper, edge(to) - edge(from), tall);
    }
    for (let n = from; image && n < to; n++) pen.drawImage(image, edge(n), upper, edge(n + 1) - edge(n), tall);
  });
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "strokes" }} mark */
function strokes(pen, { zoom, x, y, dot }, { ends, colour, width, thickness, dashed }) {
  const wide = Math.max(1, Math.round(Math.max(width * dot, thickness * zoom)));
  const sharp = (/** @type {number} */ value) => Math.round(value - wide / 2) + wide / 2;
  const [right, bottom] = [pen.canvas.width + wide, pen.canvas.height + wide];
  pen.beginPath();
  for (let n = 0; n < ends.length; n += 4) {
    let [ax, ay, bx, by] = [x + ends[n] * zoom, y + ends[n + 1] * zoom, x + ends[n + 2] * zoom, y + ends[n + 3] * zoom];
    if (Math.max(ax, bx) < -wide || Math.max(ay, by) < -wide) continue;
    if (Math.min(ax, bx) > right || Math.min(ay, by) > bottom) continue;
    if (ax === bx || ay === by) [ax, ay, bx, by] = [sharp(ax), sharp(ay), sharp(bx), sharp(by)];
    pen.moveTo(ax, ay);
    pen.lineTo(bx, by);
  }
  Object.assign(pen, { strokeStyle: colour, lineWidth: wide, lineCap: "square" });
  pen.setLineDash(dashed ? [5.85 * dot, 7.15 * dot] : []);
  pen.stroke();
}

/** @type {WeakMap<Mark, Path2D>} */ const outlines = new WeakMap();

/** @param {Pen} pen @param {View} view @param {Mark & { is: "area" }} mark */
function area(pen, view, mark) {
  const path = outlines.get(mark) ?? new Path2D();
  for (const points of outlines.has(mark) ? [] : mark.rings) {
    points.forEach(([x, y], n) => (n ? path.lineTo(x, y) : path.moveTo(x, y)));
  }
  outlines.set(mark, path);
  pen.setTransform(view.zoom, 0, 0, view.zoom, view.x, view.y);
  pen.fillStyle = mark.colour;
  pen.fill(path, "evenodd");
  pen.resetTransform();
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "ring" }} mark */
function ring(pen, view, { at, radius, colour, width, within }) {
  const { zoom, dot } = view;
  pen.save();
  if (within) {
    pen.beginPath();
    pen.rect(view.x, view.y, within[0] * zoom, within[1] * zoom);
    pen.clip();
  }
  pen.beginPath();
  pen.arc(...pixel(view, at), Math.max(4 * dot, radius * zoom), 0, 2 * Math.PI);
  pen.setLineDash(within ? [7 * dot, 15 * dot] : []);
  pen.lineCap = "square";
  if (within) Object.assign(pen, { strokeStyle: INK, lineWidth: (width + 2) * dot }).stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width * dot }).stroke();
  pen.restore();
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "tag" }} mark */
function measured(pen, view, mark) {
  const { dot } = view;
  const spread = mark.zoom ? Math.min(1.5 * dot, Math.max((mark.name ? 1 : 0.7) * dot, view.zoom / mark.zoom)) : dot;
  const size = Math.round(mark.size * spread);
  const [x, y] = pixel(view, mark.at).map((value, n) => Math.round(value + mark.offset[n] * spread));
  const font = (pen.font = `${mark.plate ? "bold " : ""}${size}px ${FONT}`);
  const width = pen.measureText(mark.text).width + (mark.image ? size : 0);
  const tall = Math.round(size * 1.3 + 3 * dot);
  const wide = Math.max(tall, width + (width > size ? size * 0.7 : 0));
  return { mark, font, size, width, x, y, wide, tall };
}

/** @param {Pen} pen @param {number} dot @param {ReturnType<typeof measured>} measures */
function tag(pen, dot, { mark, font, size, width, x, y, wide, tall }) {
  pen.font = font;
  if (mark.plate) {
    pen.beginPath();
    pen.arc(x - (wide - tall) / 2, y, tall / 2, Math.PI / 2, -Math.PI / 2);
    pen.arc(x + (wide - tall) / 2, y, tall / 2, -Math.PI / 2, Math.PI / 2);
    pen.closePath();
    pen.setLineDash([]);
    Object.assign(pen, { fillStyle: mark.plate, strokeStyle: INK, lineWidth: dot }).fill();
    pen.stroke();
  }
  const icon = mark.image && scaled(mark.image, size);
  if (icon) pen.drawImage(icon, Math.round(x - width / 2), Math.round(y - size / 2), size, size);
  Object.assign(pen, { fillStyle: mark.colour, textAlign: "right" });
  pen.fillText(mark.text, x + width / 2, y + size * 0.36);
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "image" }} mark */
function sprite(pen, view, mark) {
  const size = Math.round(Math.max(7 * view.dot, mark.size * view.zoom));
  const [[x, y], image] = [pixel(view, mark.at), scaled(mark.image, size)];
  pen.globalAlpha = mark.alpha;
  if (image) pen.drawImage(image, Math.round(x - size / 2), Math.round(y - size / 2), size, size);
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "piece" }} mark */
function mapPiece(pen, view, mark) {
  const [left, top] = pixel(view, mark.at).map(Math.round);
  const [right, bottom] = pixel(view, [mark.at[0] + mark.size[0], mark.at[1] + mark.size[1]]).map(Math.round);
  if (right < 0 || bottom < 0 || left > pen.canvas.width || top > pen.canvas.height) return;
  const image = piece(mark);
  pen.imageSmoothingQuality = "medium";
  if (image) pen.drawImage(image, left, top, right - left, bottom - top);
  pen.imageSmoothingQuality = "low";
}

/** @param {Pen} pen @param {View} view @param {Mark} mark */
function one(pen, view, mark) {
  switch (mark.is) {
    case "squares":
      pen.globalAlpha = mark.alpha;
      squares(pen, view, mark);
      pen.globalAlpha = 1;
      return;
    case "cloud":
      return cloud(pen, view, mark);
    case "strokes":
      return strokes(pen, view, mark);
    case "area":
      return area(pen, view, mark);
    case "ring":
      return ring(pen, view, mark);
    case "image":
      return sprite(pen, view, mark);
    case "piece":
      return mapPiece(pen, view, mark);
  }
}

/**
 * Tags go above all else. The marks of whoever stands at `walk.who` are drawn at `walk.at`.
 * @param {Pen} pen @param {View} view @param {Mark[]} marks @param {{ who: Point, at: Point } | null} walk
 */
export function paint(pen, view, marks, walk = null) {
  const [x, y] = walk ? pixel(view, [walk.at[0] - walk.who[0], walk.at[1] - walk.who[1]]) : [0, 0];
  const tags = [];
  const tokens = [];
  /** @type {Mark[]} */ const shades = [];
  for (const mark of marks) {
    if (view.zoom < (mark.least ?? 0) * view.dot) continue;
    const walks = walk && mark.who?.[0] === walk.who[0] && mark.who[1] === walk.who[1];
    const from = walks ? { ...view, x, y } : view;
    if (mark.is === "dusk" || mark.is === "glow" || mark.is === "fog") shades.push(mark);
    else if (mark.is === "tag") tags.push(measured(pen, from, mark));
    else {
      light(pen, view, shades.splice(0));
      one(pen, from, mark);
    }
    if (mark.is === "image" && mark.who) {
      const [[across, down], side] = [pixel(from, mark.at), 0.9 * mark.size * view.zoom];
      tokens.push({ x: across, y: down, wide: side, tall: side });
    }
  }
  light(pen, view, shades);
  for (const each of settled(tags, tokens, view.zoom, view.dot, pen.canvas)) tag(pen, view.dot, each);
}
