// Labels give way to tokens and to each other. Only the page knows how large they come out.
/** @typedef {{ x: number, y: number, wide: number, tall: number }} Box */

const NEARBY = Array.from({ length: 9 * 17 }, (_, n) => [(n % 9) * 12 - 48, Math.floor(n / 9) * 7 - 56]).sort(
  ([ax, ay], [bx, by]) => 2 * ax ** 2 + ay ** 2 - 2 * bx ** 2 - by ** 2,
);

/**
 * Each loose tag in the nearest free place; the short ones choose first.
 * @template {Box & { loose: boolean }} T
 * @param {T[]} tags @param {Box[]} tokens @param {number} step
 */
export function settled(tags, tokens, step) {
  const placed = tags.filter((tag) => !tag.loose);
  const taken = [...tokens, ...placed];
  for (const tag of tags.filter((each) => each.loose).sort((a, b) => a.wide - b.wide)) {
    const free = (/** @type {number[]} */ [dx, dy]) =>
      taken.every(
        ({ x, y, wide, tall }) =>
          2 * Math.abs(tag.x + dx * step - x) >= tag.wide + wide || 2 * Math.abs(tag.y + dy * step - y) >= tag.tall + tall,
      );
    const [dx, dy] = NEARBY.find(free) ?? [0, 0];
    const moved = { ...tag, x: Math.round(tag.x + dx * step), y: Math.round(tag.y + dy * step) };
    placed.push(moved);
    taken.push(moved);
  }
  return placed;
}
