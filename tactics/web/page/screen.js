// A television or projector: no controls. The game master steers it, or it frames the action.
/** @import { Point, Shot, State } from "./wire.js" */
/** @import { Board } from "./board.js" */
/** @import { Lookup } from "./story.js" */
import { Caption } from "./caption.js";
import { byId } from "./elements.js";
import { showCompared, showPanels } from "./panels.js";

// A square's size, on a laptop's scale: from which names can be read, when following, and at most.
const [LEGIBLE, CLOSE, CLOSEST] = [24, 32, 64];
const AROUND = 2; // squares that show round the figures
const LONG_TITLE = 32; // letters

/** With some squares round each. @param {Point[]} places @param {Point[]} within Two corners. @returns {Point[]} */
const widened = (places, [low, high]) =>
  places.flatMap((at) => [-AROUND, AROUND].map((by) => /** @type {Point} */ (at.map((n, axis) => Math.max(low[axis], Math.min(high[axis], n + by))))));

/** Those who act last give way to a count, so that no card is cut. */
function fitOrder() {
  const list = byId("order");
  const cards = [...list.querySelectorAll("div.card")].map((card) => /** @type {HTMLElement} */ (card));
  const now = Math.max(0, cards.findIndex((card) => card.classList.contains("active")));
  const waiting = [...cards.slice(now), ...cards.slice(0, now)];
  const overflows = () => list.scrollHeight > list.clientHeight;
  for (const card of cards) card.hidden = false;
  list.dataset.more = "";
  list.classList.remove("crowded");
  list.classList.toggle("crowded", overflows());
  while (waiting.length > 1 && overflows()) {
    /** @type {HTMLElement} */ (waiting.pop()).hidden = true;
    list.dataset.more = `+ ${cards.length - waiting.length}`;
  }
}

export class Screen {
  /** @type {State} */ #state = { number: 0 };
  /** What must be in view. @type {Point[]} */ #action = [];

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.caption = new Caption(() => board.redraw());
    board.resized = () => {
      fitOrder();
      this.#frame(true);
    };
    // Browsers grant this only to a secure address, and take it back when the page is hidden.
    const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => null);
    document.addEventListener("visibilitychange", stayAwake);
    stayAwake();
  }

  /** All that is known if it can be read; else all the figures; else the action. @param {boolean} afresh */
  #frame(afresh) {
    const [{ camera }, { steering, known, order, figures }] = [this.board, this.#state];
    const unit = (camera.unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16);
    const ground = known ?? [[0, 0], camera.size];
    const action = this.#action.length ? widened(this.#action, ground) : ground;
    const steered = (steering?.scale && steering.scale / devicePixelRatio) || (steering?.across && camera.room[0] / steering.across);
    if (steering?.centre || steering?.scale) {
      // At a set scale, miniatures stand on the picture, so it must not slide.
      const middle = /** @type {Point} */ (camera.size.map((side) => side / 2));
      const zoom = steered || Math.max(camera.fitting, LEGIBLE * unit);
      return camera.look(steering.centre ?? middle, zoom, { exact: Boolean(steering.centre) });
    }
    if (steering?.frozen && !afresh) return;
    const standing = [...(order ?? []), ...(figures ?? [])].filter(({ health }) => health).map(({ at }) => at);
    const everybody = [...action, ...widened(standing, ground)];
    const places = (steered ? null : [ground, everybody].find((each) => camera.zoomFor(each) >= LEGIBLE * unit)) ?? action;
    const most = places === ground ? (known ? CLOSEST : Infinity) : CLOSE;
    camera.frame(places, steered || Math.min(camera.zoomFor(places), most * unit), { afresh, exact: Boolean(known) });
  }

  /** @param {Point} at */
  follow(at) {
    this.#action = [at];
    this.#frame(false);
  }

  /** @param {Shot} shot @param {boolean} landed */
  shot(shot, landed) {
    this.caption.show(shot, landed);
    if (shot.places?.length) this.#action = shot.places;
    this.#frame(false);
  }

  /** @param {State} state @param {Lookup} parts @param {boolean} another Whether the board is. */
  show(state, parts, another) {
    const view = (/** @type {State} */ { steering }) => String([steering?.centre, steering?.across, steering?.scale]);
    const steered = view(state) !== view(this.#state);
    const { result, shot, focus, answer } = (this.#state = state);
    showPanels(state, null);
    showCompared(answer?.compared);
    byId("title").classList.toggle("long", (state.title?.length ?? 0) > LONG_TITLE);
    fitOrder();
    const ending = result && { title: result.text, lines: result.story, dice: [] };
    this.caption.offer(answer ? { title: answer.title, lines: answer.lines, side_view: answer.side_view, legend: answer.legend, dice: [] } : (ending ?? shot ?? null));
    const action = answer?.places ?? [...(shot?.places ?? []), ...(focus ? [focus] : [])];
    if (another || action.length) this.#action = action;
    this.#frame(another || steered);
    this.board.still = parts(state.still);
    this.board.marks = [answer?.under, state.rest, answer?.over].flatMap(parts).flat();
  }

  pause() {}
}
