// A seat's buttons, and what it is told of the thing that it aims at.
/** @import { Seat } from "./seat.js" */
import { button, byId, card, dialog, fill, greeting, make, word } from "./elements.js";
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

/** @param {Seat} seat */
function told(seat) {
  const { preview, state } = seat;
  const refusal = preview?.buttons[0]?.refusal;
  const said = preview && (preview.title || preview.card || refusal) ? preview : null;
  const waiting = state.result?.text ?? (state.stage && (state.status || word("waiting")));
  const hint = seat.pointing ? word("point_hint") : (seat.moment?.text ?? (seat.pace.due && state.undo ? word("ending") : (seat.tool?.hint ?? waiting)));
  byId("dock").classList.toggle("aiming", Boolean(said));
  byId("preview").style.setProperty("--tone", said?.colour ?? "");
  const fleeting = said && said.buttons.length > 1 && said.quick && !seat.held;
  fill("preview", said ? [said.title, said.lines, said.card, refusal, fleeting] : hint, () =>
    said
      ? [
          said.title && make("h2", "", said.title),
          refusal && make("p", "refusal", refusal),
          ...said.lines.map((line) => make("p", "", line)),
          said.card && card(said.card),
          fleeting && make("p", "hint", word("keep_preview")),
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
  told(seat);
  fill("acting", [turn?.figure, turn?.halves], () => {
    const [left, all] = turn?.halves ?? [0, 0];
    const pips = Array.from({ length: all }, (_, n) => make("i", n < left ? "left" : ""));
    return turn ? [card(turn.figure), all > 0 && make("span", "halves", ...pips, make("small", "", word("halves")))] : [];
  });
  fill("tools", [turn?.tools, turn?.buttons, turn?.watch, tool?.id, busy, off], () => {
    const tools = turn && (turn.tools.length > 1 || turn.buttons.length) ? turn.tools : [];
    const watch = turn?.watch;
    return [
      watch && button(watch.label, watch.image, () => seat.give(watch), { look: "deed", off, key: "W" }),
      ...tools.map(({ id, label, image }, n) =>
        button(label, image, () => seat.take(id), { on: id === tool?.id, off: busy, key: n < 9 ? String(n + 1) : "" }),
      ),
      ...(turn?.buttons ?? []).map((deed) => button(deed.label, deed.image, () => seat.give(deed), { look: "deed", off })),
    ];
  });
  for (const row of [byId("tools"), byId("choices")]) {
    const hint = () => row.classList.toggle("cut", row.scrollLeft + row.clientWidth < row.scrollWidth - 2);
    row.onscroll = hint;
    hint();
  }
  const labels = offered.map(({ label, refusal }) => [label, refusal]);
  const spent = !offered.length && !turn?.halves?.[0];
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
