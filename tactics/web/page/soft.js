// Light, fog and clouds. They are drawn small and enlarged smoothly, which softens their edges.
/** @import { Mark } from "./wire.js" */
/** @import { Pen, View } from "./paint.js" */

const FINE = 32; // steps to a square
const DENSITY = 5; // samples to a square
const SHIFTS = [-0.6, 0.6].flatMap((x) => [-0.6, 0.6].map((y) => [x, y]));
const [lamps, veil, blurred] = [0, 1, 2].map(() => /** @type {Pen} */ (document.createElement("canvas").getContext("2d")));
/** @type {WeakMap<number[][], Path2D>} */ const paths = new WeakMap();

/** @param {number[][]} rings */
function path(rings) {
  const found = paths.get(rings) ?? new Path2D();
  for (const steps of paths.has(rings) ? [] : rings) {
    for (let n = 0, x = 0, y = 0; n < steps.length; n += 2) {
      [x, y] = [x + steps[n] / FINE, y + steps[n + 1] / FINE];
      if (n) found.lineTo(x, y);
      else found.moveTo(x, y);
    }
  }
  paths.set(rings, found);
  return found;
}

/** @param {View} view */
const grain = (view) => Math.max(2, view.zoom / DENSITY);

/** Blank, with a rim of two samples, and counting in squares. @param {Pen} small @param {Pen} pen @param {View} view */
function begin(small, { canvas }, view) {
  const step = grain(view);
  const [width, height] = [canvas.width, canvas.height].map((side) => Math.ceil(side / step) + 4);
  Object.assign(small.canvas, { width, height });
  small.setTransform(view.zoom / step, 0, 0, view.zoom / step, view.x / step + 2, view.y / step + 2);
}

/** Four shifted copies make a blur, since Safari has no canvas filters. @param {Pen} small @param {Pen} pen @param {View} view */
function enlarge({ canvas }, pen, view) {
  const step = grain(view);
  Object.assign(blurred.canvas, { width: canvas.width, height: canvas.height });
  Object.assign(blurred, { globalCompositeOperation: "lighter", globalAlpha: 0.251 });
  for (const [x, y] of SHIFTS) blurred.drawImage(canvas, x, y);
  pen.drawImage(blurred.canvas, -2 * step, -2 * step, canvas.width * step, canvas.height * step);
}

/** @param {Mark & { is: "glow" }} mark */
function glow({ at, stops, steps }) {
  const reach = stops[stops.length - 1][0] || 1;
  const tones = lamps.createRadialGradient(...at, 0, ...at, reach);
  for (const [radius, colour] of stops) tones.addColorStop(Math.min(1, radius / reach), colour);
  Object.assign(lamps, { globalCompositeOperation: "lighten", fillStyle: tones }).fill(path(steps));
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "fog" }} mark */
function fog(pen, view, { within, colour, steps, inward }) {
  begin(veil, pen, view);
  const rim = inward ? 0 : 9;
  Object.assign(veil, { fillStyle: colour }).fillRect(-rim, -rim, within[0] + 2 * rim, within[1] + 2 * rim);
  Object.assign(veil, { globalCompositeOperation: "destination-out", fillStyle: "#000" }).fill(path(steps));
  if (inward) {
    Object.assign(veil, { globalCompositeOperation: "source-over", strokeStyle: colour, lineWidth: 0.2, lineJoin: "round" });
    veil.rect(0.11, 0.11, within[0] - 0.22, within[1] - 0.22); // the map's own rim is no edge
    veil.clip();
    veil.stroke(path(steps));
  }
  lamps.save();
  lamps.resetTransform();
  Object.assign(lamps, { globalCompositeOperation: "source-over" }).drawImage(veil.canvas, 0, 0);
  lamps.restore();
}

/** @param {Pen} pen @param {View} view @param {Mark[]} marks */
export function light(pen, view, marks) {
  const within = marks.find((mark) => mark.is === "dusk" || mark.is === "fog")?.within;
  if (!within) return;
  begin(lamps, pen, view);
  lamps.fillStyle = marks.find((mark) => mark.is === "dusk")?.colour ?? "#fff";
  lamps.fillRect(-9, -9, within[0] + 18, within[1] + 18);
  for (const mark of marks) {
    if (mark.is === "glow") glow(mark);
    if (mark.is === "fog") fog(pen, view, mark);
  }
  pen.save();
  pen.beginPath();
  pen.rect(view.x, view.y, within[0] * view.zoom, within[1] * view.zoom);
  pen.clip();
  pen.globalCompositeOperation = "multiply";
  enlarge(lamps, pen, view);
  pen.restore();
}

/** @param {Pen} pen @param {View} view @param {Mark & { is: "cloud" }} mark */
export function cloud(pen, view, { steps, colour }) {
  begin(veil, pen, view);
  Object.assign(veil, { fillStyle: colour }).fill(path(steps));
  enlarge(veil, pen, view);
}
