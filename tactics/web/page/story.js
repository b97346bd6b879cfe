// Plays what happened in order, and only then shows the state that came of it.
/** @import { Beat, Mark, News, Point, Shot, State } from "./wire.js" */
/** @import { Board } from "./board.js" */
/** @import { Parts } from "./line.js" */
/**
 * @typedef {(names?: string[] | null) => Mark[][]} Lookup
 * @typedef {{ state: State, parts: Lookup, beat: Beat | null, ready: boolean }} Step
 * @typedef {object} Audience
 * @property {(state: State, parts: Lookup) => void} show
 * @property {() => void} playing
 * @property {(at: Point) => void} follow
 * @property {(shot: Shot, landed: boolean) => void} shot
 * @property {() => boolean} reading Whether the next shot must wait. Redraw the board when it need not.
 */
import { loaded } from "./images.js";

const FOR_IMAGES = 400; // milliseconds that a step waits at most
const MOST_STEPS = 80;

/** @param {Point[]} path @param {number} share @returns {Point} */
function along(path, share) {
  const way = share * (path.length - 1);
  const [from, to] = [path[Math.floor(way)], path[Math.ceil(way)]];
  return [from[0] + (to[0] - from[0]) * (way % 1), from[1] + (to[1] - from[1]) * (way % 1)];
}

export class Story {
  /** @type {State} */ #state = { number: 0 };
  /** @type {Map<string, Mark[]>} */ #parts = new Map();
  /** @type {Mark[][]} */ #still = [];
  /** @type {Step[]} */ #steps = [];
  /** @type {{ age: number, then: number, landed: boolean } | null} */ #playing = null;

  /** @param {Board} board @param {Audience} audience */
  constructor(board, audience) {
    this.board = board;
    this.audience = audience;
    board.animate = (now) => this.#advance(now);
  }

  /** Whether what is on show is not yet the present. */
  get behind() {
    return this.#steps.length > 0;
  }

  reset() {
    this.#state = { number: 0 };
    this.#parts = new Map();
    this.#steps = [];
    this.#playing = null;
  }

  /** @param {News & Parts & { t: "state" }} news */
  hear(news) {
    const known = new Map([...this.#parts, ...Object.entries(news.parts)]);
    this.#parts = new Map(known);
    for (const name of news.forget) this.#parts.delete(name);
    const state = (this.#state = { ...this.#state, ...news.set });
    /** @type {Lookup} */ const parts = (names) => (names ?? []).map((name) => known.get(name) ?? []);
    // Nobody wants to sit through what happened while they were away.
    const skipping = document.hidden || this.#steps.length > MOST_STEPS;
    if (skipping) [this.#steps, this.#playing] = [[], null];
    const steps = [...(skipping ? [] : news.beats), null].map((beat) => ({ state, parts, beat, ready: skipping }));
    this.#steps.push(...steps);
    if (skipping) return this.#advance(0);
    this.audience.playing();
    const impatient = new Promise((settle) => setTimeout(settle, FOR_IMAGES));
    Promise.race([loaded(Object.values(news.parts).flat()), impatient]).then(() => {
      for (const step of steps) step.ready = true;
      this.board.redraw();
    });
  }

  /** @param {number} now */
  #advance(now) {
    while (this.#steps[0]?.ready) {
      const [step] = this.#steps;
      if (step.beat?.shot && !this.#playing && this.audience.reading()) return false;
      if (step.beat && this.#play(step, step.beat, now)) return true;
      this.#steps.shift();
      this.#playing = this.board.walk = null;
      if (step.beat) continue;
      this.#still = step.parts(step.state.still);
      this.audience.show(step.state, step.parts);
    }
    return false;
  }

  /** Whether it goes on. @param {Step} step @param {Beat} beat @param {number} now */
  #play({ state, parts }, beat, now) {
    if (!this.#playing) {
      this.#playing = { age: 0, then: now, landed: false };
      if (beat.focus) this.audience.follow(beat.focus);
      if (beat.shot) this.audience.shot(beat.shot, false);
      if (beat.path) this.#still = parts(state.still); // so that nobody walks into the black
      this.board.still = this.#still;
    }
    const playing = this.#playing;
    const waiting = this.#steps.slice(1).reduce((sum, step) => sum + (step.beat?.seconds ?? 0), 0);
    playing.age += ((now - playing.then) / 1000) * Math.max(1, waiting / 3);
    playing.then = now;
    if (!playing.landed && playing.age >= (beat.lands ?? 0)) {
      playing.landed = true;
      if (beat.shot) this.audience.shot(beat.shot, true);
    }
    if (playing.age >= beat.seconds) return false;
    const share = playing.age / beat.seconds;
    const frame = beat.frames?.[Math.floor(share * beat.frames.length)];
    this.board.marks = [...parts((playing.landed && beat.landed) || beat.rest), ...parts(frame)].flat();
    this.board.walk = beat.path ? { who: along(beat.path, 1), at: along(beat.path, share) } : null;
    return true;
  }
}
