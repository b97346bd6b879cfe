// Labels give way to tokens and to each other, as in picture/labels.py. Only the page knows how large they come out.
/** @import { Mark } from "./wire.js" */
/** @typedef {{ x: number, y: number, wide: number, tall: number }} Box */
/** @typedef {Box & { mark: Mark & { is: "tag" } }} Label */

const NEARBY = Array.from({ length: 9 * 17 }, (_, n) => [(n % 9) * 12 - 48, Math.floor(n / 9) * 7 - 56]).sort(
  ([ax, ay], [bx, by]) => 2 * ax ** 2 + ay ** 2 - 2 * bx ** 2 - by ** 2,
);

/** @param {Label} label @param {number} zoom @param {number} dot */
function shifts({ mark, wide, tall }, zoom, dot) {
  if (!mark.beside) return NEARBY.map((shift) => shift.map((by) => by * Math.max(dot, zoom / 24)));
  const [aside, down] = [mark.beside * zoom + wide / 2 + 1, mark.beside * zoom + tall / 2 + 1];
  if (!mark.name) return [[0, -down], [0, down], [aside, 0], [-aside, 0]];
  return [[0, down], [0, -down], [aside, 0], [-aside, 0], [0, down + tall + 1], [0, -down - tall - 1]];
}

/**
 * Short labels choose first, and names last. A name that finds no room is left out.
 * @template {Label} T
 * @param {T[]} tags @param {Box[]} tokens @param {number} zoom @param {number} dot @param {HTMLCanvasElement} canvas
 */
export function settled(tags, tokens, zoom, dot, { width, height }) {
  const placed = tags.filter(({ mark }) => !mark.loose);
  const taken = [...tokens, ...placed];
  const corners = placed.filter(({ mark }) => !mark.text && !mark.who).map(({ x, y }) => ({ x, y, wide: zoom, tall: zoom }));
  const rank = (/** @type {T} */ { mark, wide }) => (mark.name ? 1e9 : wide);
  for (const tag of tags.filter(({ mark }) => mark.loose).sort((a, b) => rank(a) - rank(b))) {
    const obstacles = tag.mark.name ? [...taken, ...corners] : taken;
    const free = (/** @type {number[]} */ [dx, dy]) =>
      obstacles.every(({ x, y, wide, tall }) => 2 * Math.abs(tag.x + dx - x) >= tag.wide + wide || 2 * Math.abs(tag.y + dy - y) >= tag.tall + tall);
    const whole = (/** @type {number[]} */ [dx, dy]) =>
      Math.abs(2 * (tag.x + dx) - width) <= width - tag.wide && Math.abs(2 * (tag.y + dy) - height) <= height - tag.tall;
    const shift = shifts(tag, zoom, dot).find((each) => whole(each) && free(each));
    if (!shift && tag.mark.name) continue;
    const [dx, dy] = shift ?? [0, 0];
    const moved = { ...tag, x: Math.round(tag.x + dx), y: Math.round(tag.y + dy) };
    placed.push(moved);
    taken.push(moved);
  }
  return placed;
}
