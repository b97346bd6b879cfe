// The images that the host draws, each fetched once.
/** @import { Mark } from "./wire.js" */
/** @typedef {{ image: HTMLImageElement | null, failed: boolean, loading: Promise<unknown> }} Entry */
/** @typedef {{ name: string, held: string, busy: boolean, image: ImageBitmap | null }} Place */
import { LINK } from "./line.js";

const KEPT = 1500;
const AT_ONCE = 3; // pieces, so that tokens and icons never queue behind a map
/** @type {Map<string, Entry>} */ const entries = new Map();
/** @type {Map<string, Place>} */ const places = new Map();
/** @type {Set<Place>} */ const wanted = new Set();
let [fetching, connections] = [0, 0];

/** Sends "load" whenever there is more to draw. */
export const arrivals = new EventTarget();

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(`${LINK}/image/${name}`);
  if (!response.ok) throw new Error(name);
  return response;
}

/** @param {string} name */
async function decoded(name) {
  const image = new Image();
  image.src = URL.createObjectURL(await (await fetched(name)).blob());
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

/** The host sends only what the piece that lies there lacks, if it can. @param {Place} place */
async function grown({ name, held, image }) {
  const response = await fetched(held ? `${name}?since=${held}` : name);
  const [fresh, at] = [await createImageBitmap(await response.blob()), response.headers.get("Patch-At")];
  if (!at || !image) return fresh;
  const [x, y] = at.split(",").map(Number);
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(image, 0, 0);
  pen.drawImage(fresh, x, y);
  fresh.close();
  return createImageBitmap(canvas);
}

async function fetchPieces() {
  fetching++;
  for (const place of wanted) {
    wanted.delete(place);
    if (place.busy || place.name === place.held || !place.name) continue;
    const [name, connection] = [place.name, connections];
    place.busy = true;
    const image = await grown(place).catch(() => null);
    place.busy = false;
    if (connection !== connections) image?.close();
    else if (image) {
      place.image?.close();
      Object.assign(place, { image, held: name });
      arrivals.dispatchEvent(new Event("load"));
    } else missed.add(place);
    if (place.name !== name || connection !== connections) wanted.add(place);
  }
  fetching--;
}

/** @type {Set<Place>} */ const missed = new Set();

/** The one that lay there stays until this one has come. @param {Mark & { is: "piece" }} mark */
export function piece(mark) {
  const key = `${mark.at} ${mark.size}`;
  const place = places.get(key) ?? { name: "", held: "", busy: false, image: null };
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
  if (connected) {
    wanted.clear();
    connections++;
    for (const place of places.values()) place.held = "";
  }
  missed.clear();
}

export function forgetPieces() {
  retry(true);
  for (const { image } of places.values()) image?.close();
  places.clear();
}
