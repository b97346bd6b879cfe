// Fingers and the mouse on the board: drag, pinch and wheel move the camera; the rest is passed on.
/** @import { Point } from "./wire.js" */
/** @import { Board } from "./board.js" */

const LONG_PRESS = 550; // milliseconds

/**
 * @param {Board} board
 * @param {{ tap(at: Point, mouse: boolean): void, hover(at: Point | null): void, point(at: Point): void, otherClick(): void }} seat
 */
export function listen({ canvas, camera }, seat) {
  /** @type {Map<number, Point>} */ const down = new Map();
  /** When it began, while it may still become a tap. @type {number | null} */ let press = null;
  let [timer, held] = [0, false];
  /** @param {MouseEvent} event @returns {Point} */
  const place = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @returns {[Point, number]} */
  const grip = () => {
    const [[ax, ay], [bx, by] = [ax, ay]] = down.values();
    return [[(ax + bx) / 2, (ay + by) / 2], Math.hypot(ax - bx, ay - by) || 1];
  };
  const noTap = () => {
    clearTimeout(timer);
    press = null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, place(event));
    noTap();
    if (down.size > 1) return;
    [press, held] = [event.timeStamp, false];
    if (event.button) return;
    const at = camera.point(place(event));
    timer = setTimeout(() => {
      held = true;
      seat.point(at);
    }, LONG_PRESS);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [was, now, mouse] = [down.get(event.pointerId), place(event), event.pointerType === "mouse"];
    if (!was) return mouse && seat.hover(camera.point(now));
    if (press !== null && Math.hypot(now[0] - was[0], now[1] - was[1]) < (mouse ? 5 : 10)) return;
    noTap();
    const [from, span] = grip();
    down.set(event.pointerId, now);
    const [to, newSpan] = grip();
    camera.drag(from, to, newSpan / span);
  });
  canvas.addEventListener("pointerup", (event) => {
    const was = down.get(event.pointerId);
    // By the events' own clock, since a busy page may run the timer before it hears of a short tap.
    if (was && press !== null && !(held && event.timeStamp - press >= LONG_PRESS - 50)) {
      if (event.button === 0) seat.tap(camera.point(was), event.pointerType === "mouse");
      if (event.button === 2) seat.otherClick();
    }
  });
  for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(name, (event) => {
      down.delete(event.pointerId);
      noTap();
    });
  }
  canvas.addEventListener("pointerleave", () => seat.hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // Or the tap would also click whatever has meanwhile moved under the finger.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // a touchpad's pinch
      camera.drag(place(event), place(event), Math.exp(-Math.max(-200, Math.min(200, pixels)) / 500));
    },
    { passive: false },
  );
}
