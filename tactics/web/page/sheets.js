// A seat's dialogs: the sheet with the settings, the whole log, and the pad for real dice.
/** @import { Card, State } from "./wire.js" */
/** @import { Seat } from "./seat.js" */
import { SLIP, button, card, dialog, fill, greeting, logged, make, picture, section, word } from "./elements.js";

const MOST_KEYS = 20;

/** @param {string} id @param {string} title */
const heading = (id, title) =>
  make("header", "", make("h2", "", title), button(word("close"), greeting.icons.close, () => dialog(id).close(), { look: "icon" }));

/** @param {State} state @param {(figure: Card) => void} press */
export const overview = ({ figures, objectives, legend }, press) => [
  section("figures", (figures ?? []).map((figure) => card(figure, press))),
  section("objectives", (objectives ?? []).map(({ text, struck }) => make("p", struck ? "struck" : "", text))),
  section("legend", (legend ?? []).map(({ image, text }) => make("p", "", picture(image), text))),
];

/** The state whose log was last asked for. Its number begins anew with each connection. @type {State | null} */
let read = null;

/** It leaves the board in view and in reach. @param {Seat} seat */
export async function fillLog(seat) {
  if (!dialog("history").open || read === seat.state || seat.story.behind) return;
  read = seat.state;
  const answer = await seat.line.ask({ t: "log" });
  if (answer?.t !== "log" || answer.number !== seat.state.number) return;
  const line = (/** @type {{ text: string, tone: string }} */ { text, tone }, /** @type {number} */ n) =>
    button(text, null, () => seat.recall(answer.lines.length - 1 - n), { look: tone });
  const lines = () => make("div", "lines", make("div", "", ...answer.lines.map(line)));
  fill("history", answer.lines, () => [heading("history", word("log")), make("small", "", word("log_hint")), lines()]);
}

/** @param {Seat} seat */
function openLog(seat) {
  dialog("sheet").close();
  dialog("history").show();
  dialog("history").onclose = () => seat.moment && seat.back();
  read = null;
  fillLog(seat);
}

/** @param {Seat} seat */
function playing(seat) {
  const [{ pace }, concede] = [seat, seat.state.turn?.concede];
  const giveUp = () => {
    dialog("sheet").close();
    if (window.confirm(word("conceding"))) seat.give(concede);
  };
  const ending = button(word("end_turns"), pace.on ? greeting.icons.check : null, () => pace.toggle(), { on: pace.on });
  return concede ? [ending, button(concede.label, concede.image, giveUp)] : [ending];
}

/** @param {Seat} seat @param {(code: string) => void} speak */
export function fillSheet(seat, speak) {
  const [sheet, { state }] = [dialog("sheet"), seat];
  if (!sheet.open) return;
  sheet.onclick = (event) => event.target === sheet && sheet.close();
  const pressed = (/** @type {Card} */ figure) => {
    sheet.close();
    seat.pick(figure);
  };
  const languages = () =>
    Object.entries(greeting.languages).map(([code, name]) =>
      button(name, null, () => speak(code), { on: code === greeting.language }),
    );
  const whole = () => button(word("open_log"), greeting.icons.rules, () => openLog(seat));
  const scrolled = sheet.querySelector(".pages")?.scrollTop ?? 0;
  fill("sheet", [state.number, seat.pace.on], () => [
    heading("sheet", state.title ?? ""),
    make(
      "div",
      "pages",
      state.about && make("p", "", state.about),
      ...overview(state, pressed),
      section("log", state.log?.length ? [make("div", "", make("div", "", ...logged(state.log))), whole()] : []),
      section("playing", playing(seat)),
      section("help", [make("p", "", word(matchMedia("(hover: hover)").matches ? "by_mouse" : "by_touch"))]),
      section("language", languages()),
    ),
  ]);
  sheet.querySelector(".pages")?.scrollTo(0, scrolled);
}

/**
 * Null if the player thinks better of it.
 * @param {{ label: string, sides: number }} die @param {number[]} earlier @returns {Promise<number | null>}
 */
export function askFace({ label, sides }, earlier) {
  const pad = dialog("pad");
  return new Promise((settle) => {
    const faces = Array.from({ length: sides > MOST_KEYS ? 0 : sides }, (_, n) => n + 1);
    const typed = Object.assign(make("input", ""), { type: "number", inputMode: "numeric", min: 1, max: sides, required: true });
    typed.setAttribute("aria-label", label);
    const form = make("form", faces.length ? "spare" : "", typed, make("button", "main", word("ok")));
    form.onsubmit = (event) => {
      event.preventDefault();
      settle(typed.valueAsNumber);
    };
    pad.onclose = () => pad.open || settle(null);
    const lock = (/** @type {boolean} */ locked) => keys.forEach((key) => (key.disabled = locked));
    const enter = (/** @type {number} */ face) => {
      lock(true);
      settle(face);
    };
    const keys = faces.map((face) => button(String(face), null, () => enter(face), { off: true }));
    setTimeout(() => lock(false), SLIP);
    pad.replaceChildren(
      heading("pad", label),
      make("p", "", earlier.length > 0 && word("so_far").replace("{faces}", earlier.join(", "))),
      make("div", "faces", ...keys),
      form,
    );
    if (!pad.open) pad.showModal();
    typed.focus();
  });
}
