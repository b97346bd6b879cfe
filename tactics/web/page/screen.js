// A television or projector: no controls. The game master steers it, or it follows the action.
/** @import { Point, State } from "./wire.js" */
/** @import { Board } from "./board.js" */
/** @import { Lookup } from "./story.js" */
import { showPanels } from "./panels.js";

const SMALLEST = 14; // a square, in which a token's letter can still be read

export class Screen {
  /** @type {State} */ #state = { number: 0 };
  /** @type {Point | null} */ #focus = null;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    board.resized = () => this.#frame();
    // Browsers grant this only to a secure address, and take it back when the page is hidden.
    const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => null);
    document.addEventListener("visibilitychange", stayAwake);
    stayAwake();
  }

  #frame() {
    const [{ camera }, steering] = [this.board, this.#state.steering];
    camera.unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const zoom =
      (steering?.scale && steering.scale / devicePixelRatio) ||
      (steering?.across && camera.room[0] / steering.across) ||
      Math.max(camera.fitting, SMALLEST * camera.unit);
    const middle = /** @type {Point} */ (camera.size.map((side) => side / 2));
    const at = steering?.centre ?? (steering?.scale ? null : this.#focus) ?? middle;
    camera.look(at, zoom, { exact: Boolean(steering?.centre) });
  }

  /** At a set scale, miniatures stand on the picture, so it must not slide. @param {Point} at */
  follow(at) {
    const steering = this.#state.steering;
    this.#focus = at;
    if (!(steering?.centre || steering?.scale || steering?.frozen)) this.board.camera.follow(at, 3);
  }

  /** @param {State} state @param {Lookup} parts @param {boolean} another Whether the board is. */
  show(state, parts, another) {
    const view = (/** @type {State} */ { steering }) => String([steering?.centre, steering?.across, steering?.scale]);
    const steered = view(state) !== view(this.#state);
    this.#state = state;
    if (another) this.#focus = state.focus ?? state.figures?.[0]?.at ?? null;
    showPanels(state, null);
    if (another || steered) this.#frame();
    if (state.focus) this.follow(state.focus);
    this.board.still = parts(state.still);
    this.board.marks = parts(state.rest).flat();
  }

  pause() {}
}
