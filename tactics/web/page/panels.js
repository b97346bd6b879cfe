// What a seat and a screen both show round the board.
/** @import { Card, Opinion, Shot, State } from "./wire.js" */
import { button, byId, card, fill, greeting, logged, make, picture, say, section, verdict, word } from "./elements.js";

const LINGERING = 6000; // milliseconds for which a shot can be read, whatever happens next
let [shotSince, shotTimer] = [-Infinity, 0];

/** @param {Shot} shot @param {boolean} landed */
export function showShot(shot, landed) {
  clearTimeout(shotTimer);
  if (!fill("shot", [shot, landed], () => verdict(shot, landed))) return;
  shotSince = performance.now();
  byId("shot").hidden = false;
  byId("shot").classList.remove("read");
}

/** The games side by side, over the board. @param {Opinion[] | null | undefined} opinions */
export function showCompared(opinions) {
  byId("compared").hidden = !opinions;
  fill("compared", opinions ?? null, () =>
    (opinions ?? []).map(({ game, headline, chance, reason, effect, colour, image }) => {
      const head = make("h3", "", game, make("small", "", chance));
      const each = make("article", "", head, make("h2", "", headline), picture(image), make("p", "", reason), make("small", "", effect));
      each.style.setProperty("--tone", colour);
      return each;
    }),
  );
}

/** @param {Shot | null | undefined} shot */
function settleShot(shot) {
  if (shot) showShot(shot, true);
  clearTimeout(shotTimer);
  const over = () => {
    byId("shot").classList.add("read");
    if (!shot) byId("shot").hidden = true;
    if (!shot) fill("shot", null, () => []);
  };
  shotTimer = setTimeout(over, Math.max(0, shotSince + LINGERING - performance.now()));
}

/** @param {State} state @param {((figure: Card) => void) | null} press */
function order({ order, figures, turn }, press) {
  const listed = order ?? [];
  const others = (figures ?? [])
    .filter(({ mark }) => !listed.some((each) => each.mark === mark))
    .map((figure) => ({ ...figure, active: figure.mark === turn?.figure.mark }));
  const cards = (/** @type {Card[]} */ some) => some.map((figure) => card(figure, press));
  if (!fill("order", [listed, others], () => [section("order", cards(listed)), section("figures", cards(others))])) return;
  const [strip, active] = [byId("order"), byId("order").querySelector(".active")];
  if (active instanceof HTMLElement) {
    strip.scrollTo(active.offsetLeft - (strip.clientWidth - active.clientWidth) / 2, active.offsetTop - strip.clientHeight / 2);
  }
}

/** @param {State} state @param {((figure: Card) => void) | null} press Null on a screen. */
export function showPanels(state, press) {
  const { result, turn, log, about, lesson, mission } = state;
  const status = result?.title ?? (turn ? word("your_turn") : state.status);
  document.title = [turn && status, state.title, state.side].filter(Boolean).join(" · ") || "tactics";
  document.body.style.setProperty("--side", state.colour ?? "");
  document.body.classList.toggle("acting", Boolean(turn));
  document.body.classList.toggle("watching", !state.stage);
  say("title", state.title);
  say("stage", [lesson?.step, state.side, state.stage].filter(Boolean).join(" · "));
  say("status", status);
  fill("lesson", lesson ?? null, () => [make("p", "", lesson?.text), lesson?.task && make("p", "task", lesson.task)]);
  byId("lesson").hidden = !lesson;
  fill("mission", mission, () =>
    (mission ?? []).map(({ text, struck, progress, threat }) =>
      make("p", struck ? "struck" : threat ? "threat" : "", picture(greeting.icons.flag), make("span", "", text), progress && make("b", "", progress.join("/"))),
    ),
  );
  order(state, press);
  if (press) settleShot(state.shot);
  fill("lately", [log, about], () => (log?.length ? [make("div", "", ...logged(log.slice(-6)))] : [make("p", "", about)]));
  const dismiss = () => (byId("result").hidden = true);
  const told = () => [
    make("h2", "", result?.title),
    make("p", "", result?.text),
    ...(press ? (result?.story ?? []) : []).map((line) => make("p", "told", line)),
    press && button(word("see_board"), greeting.icons.eye, dismiss),
  ];
  if (fill("result", result ?? null, told)) byId("result").hidden = !result;
}
