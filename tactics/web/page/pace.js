// What follows an order unasked: the shot after a move, and the end of a turn that is spent.
/** @import { Button, State } from "./wire.js" */
/** @import { Seat } from "./seat.js" */
import { keep, recall } from "./kept.js";

// In milliseconds, before a spent turn ends; the longer one while it can still be undone.
const [PAUSE, GRACE] = [200, 1200];

/** @param {State} state */
const turnOf = ({ stage, turn }) => `${stage} ${turn?.figure.mark}`;
/** What a move may bring to light. @param {State} state */
const known = ({ order, turn }) => String([turn?.figure.health, ...(order ?? []).map((f) => (f.active ? f.mark : f.at))]);

export class Pace {
  on = recall("end_turns") ?? true;
  /** So that a turn which Undo brings back does not end straight again. @type {Set<string>} */ #ended = new Set();
  /** @type {(NonNullable<Button["then"]> & { number: number, known: string }) | null} */ #then = null;
  #timer = 0;
  #last = false;

  /** @param {Seat} seat */
  constructor(seat) {
    this.seat = seat;
  }

  get due() {
    const { state, moment } = this.seat;
    return Boolean((this.on || this.#last) && state.turn?.spent && !moment && !this.#ended.has(turnOf(state)));
  }

  toggle() {
    keep("end_turns", (this.on = !this.on));
    this.seat.render();
  }

  /** @param {Button} button */
  giving(button, last = false) {
    this.#last = last;
    const { state } = this.seat;
    if (button === state.turn?.end) this.#ended.add(turnOf(state));
    else this.#ended.delete(turnOf(state));
    this.#then = button.then ? { ...button.then, number: state.number, known: known(state) } : null;
  }

  drop() {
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
    } else this.#timer ||= setTimeout(() => seat.end(true), state.undo && !this.#last ? GRACE : PAUSE);
    if (seat.busy || !then || then.number === state.number) return;
    this.#then = null;
    if (String(state.turn?.figure.at) === String(then.from) && known(state) === then.known) seat.fireAt(then.at);
  }
}
