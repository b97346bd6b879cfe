// A player's hands: aim, look at what would come of it, and give the order that the host offered.
/** @import { Aim, Button, Card, Manner, Moment, Point, Preview, Question, State } from "./wire.js" */
/** @import { Board } from "./board.js" */
/** @import { Line, Parts } from "./line.js" */
/** @import { Lookup, Story } from "./story.js" */
import { showDock } from "./dock.js";
import { SLIP, byId, dialog, toast, word } from "./elements.js";
import { listen } from "./gestures.js";
import { keep, recall } from "./kept.js";
import { Pace } from "./pace.js";
import { showPanels } from "./panels.js";
import { askFace, fillLog, fillSheet } from "./sheets.js";

const FOR_A_FINGER = 34; // pixels to a square

/** @param {Point} a @param {Point} b @param {number} fine Cells along a square's side. */
const together = (a, b, fine = 1) => a.every((value, n) => Math.floor(value * fine) === Math.floor(b[n] * fine));

export class Seat {
  /** @type {State} */ state = { number: 0 };
  /** @type {(Preview & Parts) | null} */ preview = null;
  /** @type {Lookup} */ #parts = () => [];
  /** The latest, whose answer alone counts. @type {Aim | null} */ #aim = null;
  /** What the preview is of. @type {Aim | null} */ #shown = null;
  /** @type {Manner} */ #manner = {};
  /** A question that is asked again whenever the board has changed. @type {Aim | null} */ #standing = null;
  /** @type {Point | null} */ #mouse = null;
  /** An earlier one, in place of the board. @type {(Moment & Parts) | null} */ moment = null;
  pace = new Pace(this);
  #tool = "";
  #warned = false;
  /** Whether the last tap fixed its answer. A choice leaves that as it is. */ #fixed = false;
  #ordering = false;
  #online = true;
  /** Whether a tap has fixed the preview, so that the mouse can leave it. */ held = false;
  pointing = false;
  /** The news that has been read. */ dismissed = "";
  /** What was pressed a moment ago. Until it is forgotten, the buttons that give orders are off. */ justPressed = "";
  #forgetting = 0;
  realDice = Boolean(recall("dice"));

  /** @param {Board} board @param {Line} line @param {Story} story */
  constructor(board, line, story) {
    this.board = board;
    this.line = line;
    this.story = story;
    listen(board, this);
    let width = 0;
    board.resized = () => {
      if (width !== board.camera.room[0]) this.#frame();
      else this.#keepAimInSight();
      width = board.camera.room[0];
    };
    byId("shot").onclick = () => byId("shot").classList.toggle("read");
    addEventListener("keydown", (event) => this.#key(event));
  }

  get tools() {
    return [...(this.state.turn?.tools ?? []), ...(this.state.questions ?? [])];
  }

  /** In hand while no other has been taken. */
  get #usual() {
    return this.state.turn?.tools.at(0);
  }

  get tool() {
    return this.tools.find(({ id }) => id === this.#tool) ?? this.#usual;
  }

  get #questioning() {
    return Boolean(this.state.questions?.some(({ id }) => id === this.#tool));
  }

  get busy() {
    return this.#ordering || this.story.behind || !this.#online;
  }

  get #focus() {
    return this.state.turn?.figure.at ?? this.state.focus ?? this.state.figures?.[0]?.at ?? null;
  }

  #frame(gliding = false) {
    const coarse = this.state.stage && matchMedia("(pointer: coarse)").matches; // a watcher taps nothing
    const least = coarse || this.board.camera.fitting < 15 ? FOR_A_FINGER : 0;
    this.board.camera.high = Boolean(this.state.stage) && matchMedia("(orientation: portrait) and (max-width: 899px)").matches;
    this.board.camera.fit(this.#focus, least, gliding);
  }

  /** The dock can grow over what was tapped, and take the floating buttons with it. */
  #keepAimInSight() {
    if (!(this.held && this.#aim)) return;
    const [buttons, { left, top }] = [byId("view"), this.board.canvas].map((each) => each.getBoundingClientRect());
    this.board.camera.follow(this.#aim.at, 0.5);
    if (buttons.top - top < this.board.camera.room[1]) this.board.camera.lift(this.#aim.at, [buttons.left - left, buttons.top - top]);
  }

  /** The whole board; from there, back to whoever acts. */
  fit() {
    const { camera } = this.board;
    if (Math.abs(camera.pose.zoom - camera.fitting) < 0.01) this.#frame(true);
    else camera.fit(null, 0, true);
  }

  /** @param {Point} at */
  follow(at) {
    this.board.camera.follow(at);
  }

  /** @param {State} state @param {Lookup} parts @param {boolean} another Whether the board is. */
  show(state, parts, another) {
    const [before, focus] = [this.state, String(this.#focus)];
    [this.state, this.#parts, this.#online] = [state, parts, true];
    const begun = state.turn?.figure.mark !== before.turn?.figure.mark;
    if (another || (begun && state.turn)) [this.#tool, this.#standing] = ["", null];
    if (state.turn && !before.turn && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
    dialog("pad").close();
    showPanels(state, (figure) => this.pick(figure));
    this.#clear();
    this.board.measure();
    if (another) this.#frame();
    else if (state.turn && begun) this.board.camera.follow(state.turn.figure.at, Infinity); // with room on all sides
    else if (this.#focus && String(this.#focus) !== focus && (state.turn || state.focus)) this.follow(this.#focus);
    if (this.#standing && !this.busy) this.#ask(this.#standing, true);
    else this.hover(this.#mouse);
  }

  /** The board is about to change, or the line is down. */
  pause(online = true) {
    this.#online = online;
    if (!online) {
      dialog("pad").close();
      this.pace.drop();
    }
    this.#clear();
  }

  #clear() {
    this.preview = this.#aim = this.moment = null;
    this.#manner = {};
    this.held = this.#warned = false;
    this.render();
  }

  render() {
    const { board, state, preview } = this;
    showDock(this);
    fillSheet(this, (code) => this.#speak(code));
    fillLog(this);
    this.pace.check();
    if (this.story.behind) return;
    if (this.moment) {
      const { still, rest, parts } = this.moment;
      board.still = still.map((name) => parts[name]);
      board.marks = rest.flatMap((name) => parts[name]);
      return board.redraw();
    }
    const idle = preview?.buttons.length || this.tool !== this.#usual ? [] : this.#parts(state.turn?.idle);
    const own = (/** @type {string[]} */ names = []) => names.map((name) => preview?.parts[name] ?? []);
    board.still = this.#parts([...(state.still ?? []), ...(this.tool?.under ?? [])]);
    board.marks = [...idle, ...own(preview?.under), ...this.#parts(state.rest), ...own(preview?.over)].flat();
    board.redraw();
  }

  /** @param {string} code */
  #speak(code) {
    keep("language", (this.line.language = code));
    history.replaceState(null, "", location.pathname); // or its ?lang= would be back after a reload
    this.pause(false);
    this.line.connect();
  }

  /** @param {Aim} aim @param {boolean} held @param {boolean} meant Else the mouse is only passing. */
  async #ask(aim, held, meant = held) {
    [this.#aim, this.held, this.#warned] = [aim, held, false];
    const answer = await this.line.ask(aim, !meant);
    if (answer?.t !== "preview" || answer.number !== this.state.number || !this.#aim) return null;
    // A sweeping mouse is shown each answer, though it has moved on; nothing can be confirmed from those.
    if (this.#aim !== aim && this.held) return null;
    this.preview = answer;
    this.#shown = aim;
    if (this.#aim === aim && meant) {
      this.#manner = answer.manner;
      if (this.#questioning) this.#standing = { ...aim, ...answer.manner, tap: false };
      this.held &&= answer.buttons.length > 0 || (aim.tap ? answer.holds : this.#fixed);
      this.#fixed = this.held;
    }
    this.render();
    return this.#aim === aim ? answer : null;
  }

  /** @param {Point} at @param {boolean} tap @returns {Aim} */
  #aimAt(at, tap) {
    return { t: "aim", tool: this.tool?.id ?? "", at, tap, ...this.#manner };
  }

  /** @param {Point} at */
  #onBoard(at) {
    return at.every((value, n) => value >= 0 && value < (this.state.size?.[n] ?? 0));
  }

  /** @param {Point | null} at */
  hover(at) {
    this.#mouse = at;
    if (this.busy || this.held || this.pointing || this.moment || !at) return;
    if (this.#onBoard(at)) {
      if (!(this.#aim && together(this.#aim.at, at, 2))) this.#ask(this.#aimAt(at, false), false);
    } else if (this.#aim && !this.preview?.choices.length) {
      this.preview = this.#aim = null;
      this.render();
    }
  }

  /** @param {Point} at @param {boolean} mouse */
  async tap(at, mouse) {
    if (this.pointing) return this.point(at);
    if (this.busy) return;
    if (this.moment) return this.#clear();
    byId("shot").classList.add("read");
    if (!this.#onBoard(at)) return this.#cancel();
    if (this.held && this.preview?.buttons.length && this.#aim && together(this.#aim.at, at)) return this.confirm();
    const answer = await this.#ask(this.#aimAt(at, true), true);
    if (!(mouse && answer)) return;
    this.held &&= !answer.quick && (answer.choices.length > 0 || !answer.buttons[0]?.refusal);
    if (answer.quick) this.confirm();
  }

  /** @param {Point} at */
  async fireAt(at) {
    if ((await this.#ask(this.#aimAt(at, true), true))?.quick) this.confirm();
  }

  /** @param {number} back Lines from the log's end. */
  async recall(back) {
    if (this.busy) return;
    const { number } = this.state;
    const answer = await this.line.ask({ t: "recall", number, back });
    if (answer?.t !== "moment" || number !== this.state.number || this.busy) return;
    this.#clear();
    this.moment = answer;
    if (answer.focus) this.follow(answer.focus);
    this.render();
  }

  /** From a list: to look at it, to ask about it, or to take it up where figures are picked. @param {Card} figure */
  pick({ at, mark }) {
    this.board.camera.follow(at);
    if (this.busy) return;
    const tap = Boolean(this.state.turn?.pickable.includes(mark));
    this.#ask(this.#questioning ? this.#aimAt(at, true) : { t: "aim", tool: "", at, tap }, true);
  }

  /** @param {Aim} aim */
  choose(aim) {
    if (!this.busy) this.#ask(aim, this.held, true);
  }

  /** The tool in hand is put away. @param {string} id */
  take(id) {
    [this.#tool, this.pointing] = [id === this.#tool && this.#questioning ? "" : id, false];
    this.#cancel();
  }

  #cancel() {
    [this.#standing, this.#fixed] = [null, false];
    this.#clear();
  }

  back() {
    if (this.held && !this.pointing) this.#cancel();
    else this.take("");
  }

  /** The right button. Where a click would act at once, it keeps the preview, so that the mouse can go to its buttons. */
  otherClick() {
    if (this.held || !this.preview?.quick) return this.back();
    this.held = true;
    this.render();
  }

  /** @param {Point} at */
  point(at) {
    if (this.#onBoard(at)) this.line.ask({ t: "point", at });
    this.pointing = false;
    this.render();
  }

  togglePointing() {
    this.pointing = !this.pointing;
    this.#clear();
  }

  toggleDice() {
    keep("dice", (this.realDice = !this.realDice));
    toast(word(this.realDice ? "dice_on" : "dice_off"));
    this.render();
  }

  confirm(which = 0) {
    if (this.#shown === this.#aim) this.give(this.preview?.buttons[which]);
  }

  /** @param {string} what */
  #pressed(what) {
    this.justPressed = what;
    clearTimeout(this.#forgetting);
    this.#forgetting = setTimeout(() => {
      this.justPressed = "";
      this.render();
    }, SLIP);
    this.render();
  }

  /** With `last`, the turn ends after it. @param {Button | null | undefined} button */
  give(button, last = false) {
    if (button?.refusal) return toast(button.refusal);
    const rolls = this.realDice ? { rolls: [] } : {};
    if (!button || this.busy || this.justPressed === JSON.stringify(button.order)) return;
    this.#pressed(JSON.stringify(button.order));
    this.pace.giving(button, last);
    return this.#order({ t: "order", number: this.state.number, order: button.order, ...rolls });
  }

  /** A preview that is held is carried out first if it says so, and else is asked about. */
  end() {
    if (this.busy || this.justPressed === "end") return;
    const [end, placed] = [this.state.turn?.end, this.held && this.#shown === this.#aim && this.preview?.buttons[0]];
    if (placed && placed.ends) return this.give(placed, true);
    if (placed && !placed.refusal && !this.#warned) {
      this.#warned = true;
      this.#pressed("end");
      return toast(word("not_given").replace("{order}", placed.label).replace("{end}", end?.label ?? ""));
    }
    this.give(end);
  }

  undo() {
    if (!this.state.undo) return;
    this.#pressed("undo");
    this.#order({ t: "undo", number: this.state.number });
  }

  /** @param {Question} question */
  async #order(question) {
    if (this.busy) return;
    this.#ordering = true;
    this.render();
    let answer = await this.line.ask(question);
    while (answer?.t === "dice" && question.t === "order") {
      const rolls = question.rolls ?? [];
      const face = await askFace(answer, rolls);
      if (face === null) break;
      this.#pressed("face"); // after the last one, the dock lies under the finger
      question = { ...question, rolls: [...rolls, face] };
      answer = await this.line.ask(question);
    }
    dialog("pad").close();
    if (answer?.t === "refused") toast(answer.text);
    if (answer?.t === "done") [this.#tool, this.#standing] = ["", null];
    else this.pace.drop();
    this.#ordering = false;
    this.render();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (dialog("sheet").open || dialog("pad").open || event.altKey || event.repeat) return;
    const { camera } = this.board;
    const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key.toLowerCase();
    const { turn } = this.state;
    // Of several tools with one key, it takes the next.
    const tools = this.tools.filter((each) => each.key === key);
    const tool = tools[(tools.findIndex((each) => each === this.tool) + 1) % tools.length];
    const deed = [turn?.watch, ...(turn?.buttons ?? [])].find((each) => each?.key === key);
    /** @type {Record<string, () => void>} */
    const deeds = {
      e: () => this.end(),
      f: () => this.confirm(event.shiftKey ? 1 : 0),
      p: () => this.togglePointing(),
      escape: () => this.back(),
      "^z": () => this.undo(),
      "+": () => camera.zoomBy(1.25),
      "-": () => camera.zoomBy(0.8),
      0: () => this.fit(),
    };
    if (!(deeds[key] || tool || deed)) return;
    event.preventDefault();
    if (deeds[key]) deeds[key]();
    else if (tool) this.take(tool.id);
    else this.give(deed);
  }
}
