// A seat's buttons, and what it is told of the thing that it aims at.
/** @import { Button, Row } from "./wire.js" */
/** @import { Seat } from "./seat.js" */
import { button, byId, card, dialog, fill, greeting, logged, make, row, shades, sideView, word } from "./elements.js";
import { keep, recall } from "./kept.js";
import { showCompared } from "./panels.js";
import { overview } from "./sheets.js";

/** @param {Seat} seat */
function bars(seat) {
  const [{ icons }, { camera }] = [greeting, seat.board];
  const noUndo = seat.busy || Boolean(seat.justPressed) || !seat.state.undo;
  const openSheet = () => {
    dialog("sheet").showModal();
    seat.render();
  };
  fill("bar", [noUndo, seat.realDice], () => [
    button(word("undo"), icons.undo, () => seat.undo(), { off: noUndo }),
    button(word("real_dice"), icons.dice, () => seat.toggleDice(), { on: seat.realDice }),
    button(word("more"), icons.rules, openSheet),
  ]);
  fill("view", seat.pointing, () => [
    button(word("point"), icons.pin, () => seat.togglePointing(), { look: "icon", on: seat.pointing }),
    button(word("zoom_in"), icons.zoom_in, () => camera.zoomBy(1.4), { look: "icon spare" }),
    button(word("zoom_out"), icons.zoom_out, () => camera.zoomBy(1 / 1.4), { look: "icon spare" }),
    button(word("fit"), icons.fit, () => seat.fit(), { look: "icon" }),
  ]);
}

/** What happened since the seat's last turn. @param {Seat} seat */
function news(seat) {
  const { since } = seat.state;
  const which = String([since?.id, since?.lines.length]);
  const unread = which !== seat.dismissed && since;
  const dismiss = () => {
    seat.dismissed = which;
    seat.render();
  };
  fill("since", unread, () =>
    unread
      ? [
          make("div", "", make("h3", "", unread.title), make("div", "lines", ...logged(unread.lines))),
          button(word("close"), greeting.icons.close, dismiss, { look: "icon" }),
        ]
      : [],
  );
}

/** It stays open or shut from one preview to the next. @param {Row[]} rows */
function details(rows) {
  const fold = make("details", "", make("summary", "", word("details")), ...rows.map(row));
  fold.open = Boolean(recall("details"));
  fold.ontoggle = () => keep("details", fold.open);
  // On a phone, what has just been opened would lie below the edge.
  fold.onclick = () => requestAnimationFrame(() => fold.open && fold.scrollIntoView({ block: "nearest" }));
  return fold;
}

/** @param {Seat} seat */
function told(seat) {
  const { preview, state } = seat;
  const refusal = preview?.buttons[0]?.refusal;
  const said = preview && (preview.title || preview.card || refusal) ? preview : null;
  const waiting = state.result?.text ?? (state.stage && (state.status || word("waiting")));
  const hint = seat.pointing ? word("point_hint") : (seat.moment?.text ?? (seat.pace.due && state.undo ? word("ending") : preview?.hint || seat.tool?.hint || waiting));
  byId("dock").classList.toggle("aiming", Boolean(said));
  byId("preview").style.setProperty("--tone", said?.colour ?? "");
  const next = !seat.held && (said?.quick && said.buttons.length > 1 ? word("keep_preview") : said?.hint);
  fill("preview", said ? [said.title, said.lines, said.side_view, said.card, said.rows, said.legend, refusal, next] : hint, () =>
    said
      ? [
          said.title && make("h2", "", said.title),
          refusal && make("p", "refusal", refusal),
          sideView(said.side_view),
          ...said.lines.map((line) => make("p", "", line)),
          said.card && card(said.card),
          next && make("p", "hint", next),
          said.rows.length > 0 && details(said.rows),
          shades(said.legend),
        ]
      : [make("p", "hint", hint)],
  );
  fill("overview", [state.figures, state.objectives, state.legend], () => overview(state, (figure) => seat.pick(figure)));
  fill("choices", preview?.choices, () =>
    (preview?.choices ?? []).map(({ label, on, aim }) => button(label, on ? greeting.icons.check : null, () => seat.choose(aim), { on })),
  );
}

/** @param {Seat} seat */
export function showDock(seat) {
  const { busy, tool } = seat;
  const off = busy || Boolean(seat.justPressed);
  const [turn, offered] = [seat.state.turn, seat.preview?.buttons ?? []];
  byId("table").setAttribute("aria-busy", String(busy));
  bars(seat);
  news(seat);
  told(seat);
  showCompared(seat.preview?.compared);
  fill("acting", [turn?.figure, turn?.halves], () => {
    const [left, all] = turn?.halves ?? [0, 0];
    const pips = Array.from({ length: all }, (_, n) => make("i", n < left ? "left" : ""));
    return turn ? [card(turn.figure, null, all > 0 && make("span", "halves", ...pips, make("small", "", turn.budget)))] : [];
  });
  const deed = (/** @type {Button} */ each) => button(each.label, each.image, () => seat.give(each), { look: "deed", off, key: each.key });
  fill("tools", [seat.tools, turn?.buttons, turn?.watch, tool?.id, turn && off], () => [
    turn?.watch && deed(turn.watch),
    ...seat.tools.map(({ id, label, image, key }) => button(label, image, () => seat.take(id), { on: id === tool?.id, key })),
    ...(turn?.buttons ?? []).map(deed),
  ]);
  for (const strip of [byId("tools"), byId("choices")]) {
    const hint = () => strip.classList.toggle("cut", strip.scrollLeft + strip.clientWidth < strip.scrollWidth - 2);
    strip.onscroll = hint;
    hint();
  }
  const labels = offered.map(({ label, refusal }) => [label, refusal]);
  const spent = !offered.length && !turn?.armed;
  byId("table").classList.toggle("recalling", Boolean(seat.moment));
  if (seat.moment) return fill("actions", "moment", () => [button(word("back"), null, () => seat.back(), { look: "main" })]);
  fill("actions", [labels, turn?.end, spent, off], () => [
    turn?.end &&
      button(turn.end.label, turn.end.image, () => seat.end(), { look: spent ? "end main" : "end", off, key: "E" }),
    ...offered
      .map(({ label, image, refusal }, n) =>
        button(label, image, () => seat.confirm(n), { look: n ? "" : "main", off: off || Boolean(refusal), key: ["F", "⇧F"][n] }),
      )
      .reverse(),
    // It keeps the place, so that a doubled tap never ends the turn.
    turn && !offered.length && button(word("confirm"), null, () => {}, { off: true }),
  ]);
}
