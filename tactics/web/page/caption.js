// The card under a screen's board. What does not fit is shown page by page, and nothing goes before it can be read.
/** @import { Shot } from "./wire.js" */
import { byId, make, shades, verdict } from "./elements.js";

const PAGE = 4; // seconds, at least
const LINE = 1.5; // seconds

export class Caption {
  /** Whether the card must stay a while yet. */
  reading = false;
  /** @type {Shot | null} */ #shown = null;
  /** @type {Shot | null} */ #wanted = null;
  #landed = false;
  #turning = 0;
  #holding = 0;

  /** @param {() => void} read Called when a card has had its time. */
  constructor(read) {
    this.read = read;
    new ResizeObserver(() => this.#build()).observe(/** @type {Element} */ (byId("shot").parentElement));
  }

  /** As soon as the present one has been read. @param {Shot | null} card */
  offer(card) {
    this.#wanted = card;
    if (!this.reading && JSON.stringify([card, true]) !== JSON.stringify([this.#shown, this.#landed])) this.show(card, true);
  }

  /** Until it has `landed`, only what was tried. @param {Shot | null} card @param {boolean} landed */
  show(card, landed) {
    [this.#shown, this.#wanted, this.#landed] = [card, card, landed];
    const seconds = this.#build();
    clearTimeout(this.#holding);
    this.reading = landed && Boolean(card?.seconds);
    if (!this.reading) return;
    this.#holding = setTimeout(() => {
      this.reading = false;
      this.offer(this.#wanted);
      this.read();
    }, seconds * 1000);
  }

  /** Returns the seconds that all its pages take. */
  #build() {
    const [card, element] = [this.#shown, byId("shot")];
    clearTimeout(this.#turning);
    element.hidden = !card;
    element.replaceChildren();
    if (!card) return 0;
    const lines = card.lines.filter((_, n) => !card.spare?.includes(n));
    element.append(...verdict({ ...card, lines }, this.#landed).flatMap((part) => part || []));
    const [text, counter] = [/** @type {Element} */ (element.lastElementChild), make("small", "page")];
    const results = (this.#landed ? (card.results ?? []) : []).map(([name, what, hit]) =>
      make("p", hit ? "outcome hit" : "outcome", make("b", "", name), make("span", "", what)),
    );
    text.firstElementChild?.after(...results);
    if (card.legend) text.append(shades(card.legend));
    element.classList.toggle("many", results.length > 1);
    element.append(counter);
    const pages = paged(text);
    const seconds = pages.map(({ length }) => (pages[1] ? Math.max(PAGE, length * (card.seconds ? 1 : LINE)) : 0));
    const turn = (/** @type {number} */ now) => {
      pages.forEach((page, n) => page.forEach((row) => (row.hidden = n !== now)));
      counter.textContent = pages[1] ? `${now + 1}/${pages.length}` : "";
      if (pages[1]) this.#turning = setTimeout(turn, seconds[now] * 1000, (now + 1) % pages.length);
    };
    turn(0);
    return Math.max(card.seconds ?? 0, seconds.reduce((sum, each) => sum + each));
  }
}

/** Its paragraphs, as many to a page as fit. @param {Element} text */
function paged(text) {
  const rows = [...text.querySelectorAll("p")];
  /** @type {HTMLElement[][]} */ const pages = [[]];
  for (const row of rows) row.hidden = true;
  for (const row of rows) {
    const page = pages[pages.length - 1];
    row.hidden = false;
    if (page.length && text.scrollHeight > text.clientHeight) {
      for (const earlier of page) earlier.hidden = true;
      pages.push([row]);
    } else page.push(row);
  }
  return pages;
}
