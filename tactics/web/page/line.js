// The way to the host: one question at a time, and back again whenever it breaks.
/** @import { Answer, Mark, Message, News, Question } from "./wire.js" */
/** @typedef {{ parts: Record<string, Mark[]> }} Parts */
/** @typedef {{ question: Question, passing: boolean, settle: (answer: (Answer & Parts) | null) => void }} Asked */

export const LINK = location.pathname.replace(/\/+$/, "");
// In milliseconds. The gap keeps a sweeping mouse below the host's limit.
const [QUIET, PATIENCE, ON_WAKING, LONGEST_WAIT, GAP] = [5000, 12000, 3000, 4000, 35];

export class Line {
  /** @type {WebSocket | null} */ #socket = null;
  /** @type {Asked[]} */ #waiting = [];
  /** @type {Asked | null} */ #asked = null;
  #greeted = false;
  #failures = 0;
  #timer = 0;
  #sent = 0;
  #heard = 0;
  #deadline = Infinity;

  /**
   * @param {string} language
   * @param {(news: News & Parts) => void} tell
   * @param {(why: "reconnecting" | "withdrawn") => void} broken
   */
  constructor(language, tell, broken) {
    this.language = language;
    this.tell = tell;
    this.broken = broken;
    setInterval(() => this.#check(), 500);
    document.addEventListener("visibilitychange", () => this.#wake());
    for (const event of ["online", "offline", "pageshow"]) addEventListener(event, () => this.#wake());
    this.connect();
  }

  connect() {
    this.#drop();
    const address = `${location.origin.replace("http", "ws")}${LINK}/ws`;
    const socket = (this.#socket = new WebSocket(`${address}?lang=${encodeURIComponent(this.language)}`));
    this.#deadline = Date.now() + PATIENCE;
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
    socket.onclose = () => this.#lost();
  }

  /**
   * Null if the line broke, or if it was only `passing` and a later question overtook it.
   * @param {Question} question @returns {Promise<(Answer & Parts) | null>}
   */
  ask(question, passing = false) {
    return new Promise((settle) => {
      if (!this.#greeted) return settle(null);
      if (this.#waiting.at(-1)?.passing) this.#waiting.pop()?.settle(null);
      this.#waiting.push({ question, passing, settle });
      this.#send();
    });
  }

  #send() {
    const [next, early] = [this.#waiting[0], this.#sent + GAP - performance.now()];
    if (this.#asked || !next) return;
    clearTimeout(this.#timer);
    if (next.passing && early > 0) {
      this.#timer = setTimeout(() => this.#send(), early);
      return;
    }
    this.#asked = this.#waiting.shift() ?? null;
    this.#sent = performance.now();
    this.#deadline = Date.now() + PATIENCE;
    this.#socket?.send(JSON.stringify(next.question));
  }

  /** @param {Message} message */
  #hear(message) {
    this.#heard = Date.now();
    this.#greeted = true;
    this.#failures = 0;
    if (message.t === "hello" || message.t === "state" || message.t === "pointed") {
      this.#deadline = this.#asked ? this.#heard + PATIENCE : Infinity;
      return this.tell(message);
    }
    this.#deadline = Infinity;
    this.#asked?.settle(message);
    this.#asked = null;
    this.#send();
  }

  #check() {
    if (Date.now() > this.#deadline) this.#lost();
    else if (!this.#asked && Date.now() > this.#heard + QUIET) this.ask({ t: "alive" });
  }

  /** After sleep, a socket may look open and be dead. */
  #wake() {
    if (document.hidden) return;
    if (!this.#socket) return this.connect();
    this.ask({ t: "alive" });
    if (this.#greeted) this.#deadline = Date.now() + ON_WAKING;
  }

  /** No question is asked again: an order may have arrived although its answer did not. */
  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    for (const each of [this.#asked, ...this.#waiting.splice(0)]) each?.settle(null);
    this.#socket = this.#asked = null;
    this.#greeted = false;
    this.#deadline = Infinity;
  }

  /** A socket does not tell why it was refused, and its closing code can be lost. So the link is asked. */
  async #lost() {
    this.#drop();
    this.broken("reconnecting");
    const asking = new AbortController(); // AbortSignal.timeout needs Safari 16
    setTimeout(() => asking.abort(), ON_WAKING);
    const response = await fetch(LINK, { method: "HEAD", signal: asking.signal }).catch(() => null);
    if (this.#socket) return;
    if (response?.status === 404) return this.broken("withdrawn");
    const wait = Math.min(LONGEST_WAIT, 250 * 1.6 ** this.#failures++);
    this.#timer = setTimeout(() => this.connect(), wait * (0.75 + Math.random() / 2));
  }
}
