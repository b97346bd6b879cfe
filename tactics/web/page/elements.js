// The few things that the panels are built of. Text only ever becomes a text node.
/** @import { Card, Hello, Legend, Row, Shot, SideView, State } from "./wire.js" */
/** @typedef {Node | string | null | undefined | false} Child */
import { entry, loaded } from "./images.js";
import { keep, recall } from "./kept.js";
import { paint } from "./paint.js";

/** Milliseconds in which a second press is taken for a doubled one. */
export const SLIP = 400;
/** The last greeting's words serve until the next, so that they can be said offline. */
export const greeting = /** @type {Hello} */ ({ words: recall("words") ?? {}, icons: {}, languages: {} });
/** @type {Map<string, string>} */ const filled = new Map();

/** @param {Hello} hello */
export function greet(hello) {
  Object.assign(greeting, hello);
  keep("words", hello.words);
  filled.clear();
  document.documentElement.lang = hello.language;
}

export const word = (/** @type {string} */ key) => greeting.words[key] ?? "…";
export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (byId(id));
const present = (/** @type {Child[]} */ children) => children.flatMap((child) => child || []);

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {string} classes @param {Child[]} children
 */
export function make(name, classes, ...children) {
  const element = document.createElement(name);
  if (classes) element.className = classes;
  element.append(...present(children));
  return element;
}

/**
 * Builds anew only when `facts` differ, so that no button vanishes under a finger.
 * @param {string} id @param {unknown} facts @param {() => Child[]} build
 */
export function fill(id, facts, build) {
  const key = JSON.stringify([facts]);
  if (filled.get(id) === key) return false;
  filled.set(id, key);
  byId(id).replaceChildren(...present(build()));
  return true;
}

/** @param {string} id @param {string | null | undefined} text */
export function say(id, text) {
  if (byId(id).textContent !== (text ?? "")) byId(id).textContent = text ?? "";
  byId(id).hidden = !text;
}

let toasting = 0;

/** @param {string} text */
export function toast(text) {
  say("toast", text);
  clearTimeout(toasting);
  toasting = setTimeout(() => say("toast", ""), 2500 + 40 * text.length);
}

/** @param {string} name */
export function picture(name) {
  const [element, source] = [make("img", ""), entry(name)];
  const show = () => source.image && (element.src = source.image.src);
  element.alt = "";
  if (!show()) source.loading.then(show);
  return element;
}

/**
 * @param {string} label @param {string | null} image @param {() => void} press
 * @param {{ look?: string, on?: boolean, off?: boolean, key?: string }} more
 */
export function button(label, image, press, { look = "", on, off = false, key } = {}) {
  const element = make("button", look, image && picture(image), make("span", "", label), key && make("kbd", "", key));
  Object.assign(element, { type: "button", disabled: off, title: label, onclick: press });
  element.setAttribute("aria-label", label);
  if (on !== undefined) element.setAttribute("aria-pressed", String(on));
  return element;
}

/** @param {Card} figure @param {((figure: Card) => void) | null} press @param {Child} more */
export function card(figure, press = null, more = null) {
  const level = make("i", "");
  Object.assign(level.style, { width: `${figure.health * 100}%`, background: figure.health_colour });
  // A line breaks after a dot, and not between a value and its name or unit.
  const told = figure.facts.filter(Boolean).join(" · ");
  const facts = make("small", "", told.replace(/([^·]) (?=[\d·]|m\b)/g, "$1\u00a0"));
  const text = make("span", "text", make("b", "", figure.name), make("span", "health", level), more, facts);
  const element = make(press ? "button" : "div", "card", picture(figure.image), text);
  element.classList.toggle("active", Boolean(figure.active));
  element.classList.toggle("down", !figure.health);
  if (press) element.onclick = () => press(figure);
  return element;
}

/** Painted for the size that the layout gives it. @param {SideView | null | undefined} view */
export function sideView(view) {
  if (!view) return null;
  const [canvas, [width, height]] = [make("canvas", "side-view"), view.size];
  const draw = () => {
    const zoom = Math.max(1, (canvas.clientWidth * devicePixelRatio) / width);
    Object.assign(canvas, { width: Math.round(width * zoom), height: Math.round(height * zoom) });
    paint(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), { zoom, x: 0, y: 0, dot: zoom }, view.marks);
  };
  const sizes = new ResizeObserver(() => (canvas.isConnected ? draw() : sizes.disconnect()));
  sizes.observe(canvas);
  loaded(view.marks).then(draw);
  canvas.style.aspectRatio = `${width} / ${height}`;
  return Object.assign(canvas, { role: "img", ariaLabel: view.label });
}

/** Until it has `landed`, only what was tried. @param {Shot} shot @param {boolean} landed */
export function verdict({ title, lines, dice, side_view }, landed) {
  const die = (/** @type {Shot["dice"][0]} */ { image, face, label }) =>
    make("span", "die", picture(image), make("b", "", String(face)), make("small", "", label));
  return [
    landed && make("div", "dice", ...dice.map(die)),
    landed && sideView(side_view),
    make("div", "text", make("h2", "", title), ...(landed ? lines : []).map((line) => make("p", "", line))),
  ];
}

/** A line of an explanation. Its kind only chooses the style. @param {Row} line */
export function row({ kind, image, value, text, aside, colour }) {
  const element = make("p", `row ${kind}`, image && picture(image), value && make("b", "", value), make("span", "", text), aside && make("small", "", aside));
  element.style.color = colour;
  return element;
}

/** @param {State["log"]} notes */
export const logged = (notes) => (notes ?? []).map(({ text, tone }) => make("p", tone, text));

/** Nothing, if it would be empty. @param {string} key @param {HTMLElement[]} rows */
export const section = (key, rows) => rows.length > 0 && make("section", key, make("h3", "", word(key)), ...rows);

/** What the shading means. @param {Legend} legend */
export const shades = (legend) => make("div", "shades", ...legend.map(({ image, text }) => make("span", "", picture(image), text)));
