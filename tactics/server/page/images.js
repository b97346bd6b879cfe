// The images that the host draws, each fetched once.
/** @import { Mark } from "./wire.js" */
/** @typedef {{ image: HTMLImageElement | null, failed: boolean, loading: Promise<unknown> }} Entry */
/** @typedef {{ name: string, image: ImageBitmap | null }} Place */
import { LINK } from "./line.js";

const KEPT = 1500;
const AT_ONCE = 3; // pieces, so that tokens and icons never queue behind a map
/** @type {Map<string, Entry>} */ const entries = new Map();
/** @type {Map<string, Place>} */ const places = new Map();
/** @type {Set<Place>} */ const wanted = new Set();
let fetching = 0;

/** Sends "load" whenever there is more to draw. */
export const arrivals = new EventTarget();

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(`${LINK}/image/${name}`);
  if (!response.ok) throw new Error(name);
  return response.blob();
}

/** @param {string} name */
async function decoded(name) {
  const image = new Image();
  image.src = URL.createObjectURL(await fetched(name));
  await image.decode();
  return image;
}

/** @param {string} name */
export function entry(name) {
  const known = entries.get(name);
  if (known) return known;
  const loading = decoded(name).then(
    (image) => {
      fresh.image = image;
      arrivals.dispatchEvent(new Event("load"));
    },
    () => (fresh.failed = true),
  );
  /** @type {Entry} */ const fresh = { image: null, failed: false, loading };
  entries.set(name, fresh);
  for (const [oldest, { image }] of entries) {
    if (entries.size <= KEPT) break;
    entries.delete(oldest);
    URL.revokeObjectURL(image?.src ?? "");
  }
  return fresh;
}

/** Settles once these marks can be drawn whole, a map's pieces apart. @param {Mark[]} marks */
export function loaded(marks) {
  const names = marks.flatMap((mark) => {
    if (mark.is === "squares") return Object.values(mark.looks).map((look) => look.image);
    return mark.is === "image" || mark.is === "tag" ? [mark.image] : [];
  });
  return Promise.all(names.map((name) => name && entry(name).loading));
}

async function fetchPieces() {
  fetching++;
  for (const place of wanted) {
    wanted.delete(place);
    const name = place.name;
    const image = await fetched(name).then(createImageBitmap).catch(() => null);
    if (place.name !== name) image?.close();
    else if (image) {
      place.image?.close();
      place.image = image;
      arrivals.dispatchEvent(new Event("load"));
    } else missed.add(place);
  }
  fetching--;
}

/** @type {Set<Place>} */ const missed = new Set();

/** The one that lay there stays until this one has come. @param {Mark & { is: "piece" }} mark */
export function piece(mark) {
  const key = `${mark.at} ${mark.size}`;
  const place = places.get(key) ?? { name: "", image: null };
  if (place.name !== mark.image) {
    place.name = mark.image;
    places.set(key, place);
    wanted.add(place);
    if (fetching < AT_ONCE) fetchPieces();
  }
  return place.image;
}

/** What did not come is asked for again. A new connection may mean other pieces by the same names. */
export function retry(/** @type {boolean} */ connected) {
  for (const [name, { failed }] of entries) if (failed) entries.delete(name);
  for (const place of connected ? places.values() : missed) place.name = "";
  if (connected) wanted.clear();
  missed.clear();
}

export function forgetPieces() {
  retry(true);
  for (const { image } of places.values()) image?.close();
  places.clear();
}
