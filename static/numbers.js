// A number box changes only by typing. Browsers would step it by the wheel and by keys that scroll.

const LINE = 20;
const PAGES = { " ": 1, PageDown: 1, PageUp: -1 };

/** The height between the page's fixed bars. */
function pageHeight() {
  const bars = [...document.querySelectorAll(".top, fieldset.here")];
  return 0.8 * bars.reduce((height, bar) => height - bar.offsetHeight, innerHeight);
}

function scrollInstead(event) {
  event.preventDefault();
  scrollBy(0, event.deltaY * [1, LINE, pageHeight()][event.deltaMode]);
}

// Only on the box itself, because the browser has to wait for such a listener before it scrolls.
addEventListener("focusin", ({ target }) => {
  if (target.type === "number") target.addEventListener("wheel", scrollInstead, { passive: false });
});
addEventListener("keydown", (event) => {
  const { key, shiftKey, target } = event;
  if (target.type !== "number") return;
  if (key === "ArrowUp" || key === "ArrowDown") event.preventDefault();
  if (key in PAGES && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    scrollBy(0, (shiftKey ? -1 : PAGES[key]) * pageHeight());
  }
});
