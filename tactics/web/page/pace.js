// What follows an order unasked: the shot after a move, and the end of a turn that is spent.
/** @import { Button, State } from "./wire.js" */
/** @import { Seat } from "./seat.js" */
import { keep, recall } from "./kept.js";

// In milliseconds, before a spent turn ends; the longer one while it can still be undone.
const [PAUSE, GRACE] = [200, 1200];

/** What a move may bring to light. @param {State} state */
const known = ({ order, turn }) => String([turn?.figure.health, ...(order ?? []).map((f) => (f.active ? f.mark : f.at))]);

export class Pace {
  on = recall("end_turns") ?? true;
  /** The number of the state that this page's order leads to. No other is ended, whoever brought it about or back. */
  #caused = 0;
  /** @type {(NonNullable<Button["then"]> & { number: number, known: string }) | null} */ #then = null;
  #timer = 0;
  #last = false;

  /** @param {Seat} seat */
  constructor(seat) {
    this.seat = seat;
  }

  get due() {
    const { state, moment } = this.seat;
    return Boolean((this.on || this.#last) && state.turn?.spent && !moment && state.number === this.#caused);
  }

  toggle() {
    keep("end_turns", (this.on = !this.on));
    this.seat.render();
  }

  /** @param {Button} button */
  giving(button, last = false) {
    this.#last = last;
    const { state } = this.seat;
    this.#caused = state.number + 1;
    this.#then = button.then ? { ...button.then, number: state.number, known: known(state) } : null;
  }

  drop() {
    this.#caused = 0;
    this.#last = false;
    this.#then = null;
  }

  /** Whenever the seat has changed. */
  check() {
    const [{ seat }, then] = [this, this.#then];
    const { state } = seat;
    if (seat.busy || !this.due) {
      clearTimeout(this.#timer);
      this.#timer = 0;
    } else this.#timer ||= setTimeout(() => seat.give(state.turn?.end), state.undo && !this.#last ? GRACE : PAUSE);
    if (seat.busy || !then || then.number === state.number) return;
    this.#then = null;
    if (String(state.turn?.figure.at) === String(then.from) && known(state) === then.known) seat.fireAt(then.at);
  }
}
