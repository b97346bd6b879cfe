"""Finds text on a page that is cut off, or that runs out of its place."""

FIND = """() => {
  const SIDES = { X: ["left", "right"], Y: ["top", "bottom"] };
  const inside = (a, b, axis) => {
    const [low, high] = SIDES[axis];
    return a[low] >= b[low] - 1 && a[high] <= b[high] + 1;
  };
  // Nobody scrolls a screen, or what lets the finger through.
  const scrolls = (style, axis) =>
    ["auto", "scroll"].includes(style[`overflow${axis}`]) &&
    style.pointerEvents !== "none" &&
    !document.documentElement.classList.contains("screen");

  function fault(box, element, axis) {
    for (; element !== document.body; element = element.parentElement) {
      const [style, own] = [getComputedStyle(element), element.getBoundingClientRect()];
      if (["inline", "contents"].includes(style.display)) continue;
      const name = element.id ? `#${element.id}` : `${element.localName}.${element.className}`;
      if (scrolls(style, axis)) {
        const [low, high] = SIDES[axis];
        if (own[high] - own[low] < Math.min(box[high] - box[low], 30)) return `no room in ${name}`;
        box = own;
      } else if (!inside(box, own, axis)) {
        return `${style[`overflow${axis}`] === "visible" ? "runs out of" : "cut by"} ${name}`;
      }
      if (style.position === "fixed") break;
    }
    const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    return inside(box, view, axis) ? null : "off the page";
  }

  for (const each of document.getAnimations()) each.cancel();
  const found = new Set(), range = new Range();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (!(text.data.trim() && text.parentElement.checkVisibility())) continue;
    range.selectNode(text);
    // A line's box is taller than its letters.
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      const box = { left, right, top: top + height / 6, bottom: bottom - height / 6 };
      const why = fault(box, text.parentElement, "X") ?? fault(box, text.parentElement, "Y");
      if (why) found.add(`${why}: ${text.data}`);
    }
  }
  return [...found];
}"""

NARROW, WIDE = [(360, 740), (390, 844)], [(1280, 720), (1920, 1080)]


def clipped(page):
    """An ellipsis counts as cut. What a person can scroll to does not."""
    return page.evaluate(FIND)


def clipped_at(page, sizes):
    """The page is left at the first size."""
    found = []
    for width, height in reversed(sizes):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")
        found += [f"{width}×{height}, {fault}" for fault in clipped(page)]
    return found
