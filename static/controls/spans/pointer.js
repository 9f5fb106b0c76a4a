// Selecting by mouse and by touch, and holding back the clicks that would leave an error half made.

import { isLive } from "../../frame.js";
import { Sheet } from "./sheet.js";

const LEAVES = `[data-do=back], [data-do=forward], [data-do=onward], .mark, .item:not([aria-current]),
  :is(.top, main) a[href]:not(.unfetched > a)`;
/** A mouse that has moved no further has clicked. */
const STILL = 4;
/** Where the pointer went down on a text. */
let press = null;

const currentControls = () => Sheet.at(document.querySelector(".item[aria-current]") ?? document.body)?.controls ?? [];

/** The control that has an error half made, if any. */
export function busyControl() {
  return isLive() ? currentControls().find(({ draft }) => draft?.isUnsaved) : undefined;
}

addEventListener("pointerdown", ({ target, pointerType, button, clientX, clientY }) => {
  const sheet = target.closest?.(".spans-text") && !button && Sheet.at(target);
  press = sheet ? { sheet, isMouse: pointerType === "mouse", x: clientX, y: clientY } : null;
});

addEventListener("mouseup", ({ clientX, clientY, detail, shiftKey }) => {
  if (!press?.isMouse || press.sheet.active.isClosed) return;
  const { sheet, x, y } = press;
  press = null;
  const isStill = Math.hypot(clientX - x, clientY - y) < STILL && (detail > 1 || shiftKey || !sheet.text.selected);
  // The first click of a double click has taken the word, which may since have been scrolled.
  if (isStill && detail === 1) sheet.active.point(x, y, shiftKey ? "extend" : "replace");
  else if (!isStill || detail > 2) sheet.active.drag(sheet.text.selected);
  if (sheet.active.draft) getSelection().removeAllRanges();
});

addEventListener(
  "click",
  (event) => {
    const { target, clientX, clientY } = event;
    const busy = busyControl();
    if (busy && target.closest(LEAVES)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      busy.insist();
    } else if (busy && target.closest("[data-do=skip]")) {
      busy.cancel();
    } else if (press && !press.isMouse && target.closest(".spans-text")) {
      press.sheet.active.point(clientX, clientY, "tap");
    }
  },
  { capture: true },
);

addEventListener("beforeunload", (event) => busyControl() && event.preventDefault());

// The selection is drawn by the sheet, and is not the browser's own.
addEventListener("copy", (event) => {
  const control = currentControls().find(({ draft }) => draft?.selection);
  if (!control || !getSelection().isCollapsed || document.activeElement.matches("textarea")) return;
  event.clipboardData.setData("text/plain", control.sheet.text.slice(control.draft.selection));
  event.preventDefault();
});
