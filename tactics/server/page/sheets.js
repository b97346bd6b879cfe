// A seat's two dialogs: the sheet with the log and the settings, and the pad for real dice.
/** @import { Card, State } from "./wire.js" */
import { button, byId, card, dialog, fill, greeting, logged, make, picture, section, word } from "./elements.js";

const MOST_KEYS = 20;

/** @param {string} id @param {string} title */
const heading = (id, title) =>
  make("header", "", make("h2", "", title), button(word("close"), greeting.icons.close, () => dialog(id).close(), { look: "icon" }));

/** @param {State} state @param {(figure: Card) => void} press */
export const overview = ({ figures, objectives, legend }, press) => [
  section("figures", (figures ?? []).map((figure) => card(figure, press))),
  section("objectives", (objectives ?? []).map((text) => make("p", "", text))),
  section("legend", (legend ?? []).map(({ image, text }) => make("p", "", picture(image), text))),
];

/** @param {State} state @param {(figure: Card) => void} press @param {(code: string) => void} speak */
export function fillSheet(state, press, speak) {
  const sheet = dialog("sheet");
  if (!sheet.open) return;
  sheet.onclick = (event) => event.target === sheet && sheet.close();
  const pressed = (/** @type {Card} */ figure) => {
    sheet.close();
    press(figure);
  };
  const languages = () =>
    Object.entries(greeting.languages).map(([code, name]) =>
      button(name, null, () => speak(code), { on: code === greeting.language }),
    );
  const scrolled = sheet.querySelector(".pages")?.scrollTop ?? 0;
  fill("sheet", state.number, () => [
    heading("sheet", state.title ?? ""),
    make(
      "div",
      "pages",
      state.about && make("p", "", state.about),
      ...overview(state, pressed),
      section("log", state.log?.length ? [make("div", "", make("div", "", ...logged(state.log)))] : []),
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
    byId("pad").replaceChildren(
      heading("pad", label),
      make("p", "", earlier.length > 0 && word("so_far").replace("{faces}", earlier.join(", "))),
      make("div", "faces", ...faces.map((face) => button(String(face), null, () => settle(face)))),
      form,
    );
    if (!pad.open) pad.showModal();
    typed.focus();
  });
}
