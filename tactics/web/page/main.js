// Joins the line to the board, and gives both to a seat or a screen, whichever the host says this is.
/** @import { News } from "./wire.js" */
/** @import { Parts } from "./line.js" */
import { Board } from "./board.js";
import { byId, dialog, greet, say, word } from "./elements.js";
import { forgetPieces, retry } from "./images.js";
import { recall } from "./kept.js";
import { Line } from "./line.js";
import { showShot } from "./panels.js";
import { Screen } from "./screen.js";
import { Seat } from "./seat.js";
import { Story } from "./story.js";

/** @type {Seat | Screen | undefined} */ let place;
let shownBoard = "";

/** In place of the table, if there is any text. @param {string | null | undefined} text */
function notice(text) {
  say("notice", text);
  byId("table").hidden = Boolean(text);
  if (text) for (const id of ["sheet", "history", "pad"]) dialog(id).close();
}

export const board = new Board(/** @type {HTMLCanvasElement} */ (byId("board")));

const story = new Story(board, {
  show(state, parts) {
    const which = String([state.title, state.size]);
    const another = which !== shownBoard;
    shownBoard = which;
    if (another) forgetPieces();
    notice(state.notice);
    board.camera.size = state.size ?? [1, 1];
    board.measure();
    place?.show(state, parts, another);
  },
  playing: () => place?.pause(),
  follow: (at) => place?.follow(at),
  shot: (shot, landed) => (place instanceof Screen ? place.shot(shot, landed) : showShot(shot, landed)),
  reading: () => place instanceof Screen && place.caption.reading,
});

/** @param {News & Parts} news */
function tell(news) {
  if (news.t === "pointed") {
    place?.follow(news.at);
    return board.point(news.at);
  }
  if (news.t === "state") {
    retry(false);
    return story.hear(news);
  }
  greet(news);
  story.reset();
  retry(true);
  say("offline", "");
  document.documentElement.className = news.kind;
  place ??= news.kind === "seat" ? new Seat(board, line, story) : new Screen(board);
}

const language = new URLSearchParams(location.search).get("lang") ?? recall("language") ?? navigator.languages.join();

const line = new Line(language, tell, (why) => {
  story.reset();
  place?.pause(false);
  say("offline", why === "reconnecting" ? word(why) : "");
  if (why === "withdrawn") notice(word(why));
});
