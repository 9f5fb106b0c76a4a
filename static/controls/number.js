// The control in which a number is typed, for a scale with more points than there are keys.

import { CONTROLS } from "../field.js";
import { digitOf } from "../keys.js";
import { Buttons } from "./buttons.js";

const LINE = 20;
const PAGES = { " ": 1, PageDown: 1, PageUp: -1 };

class TypedNumber extends Buttons {
  typed = this.box.querySelector(".typed input");
  /** Whether the number was typed while its answer was out of sight, and so may be meant for another. */
  #isTypedUnseen = false;

  constructor(box) {
    super(box);
    const { typed } = this;
    if (typed.type !== "number") Object.assign(typed, { value: typed.value.replace(",", "."), type: "number" });
  }

  focus() {
    this.typed.focus({ preventScroll: true });
    this.typed.select();
  }

  actionFor(event, desk) {
    const { key, target } = event;
    if (digitOf(event) || /^[-.,]$/.test(key)) {
      // A click elsewhere takes the focus. The browser types where it is once this key is down.
      if (target !== this.typed) this.focus();
      return null;
    }
    if (target === this.typed) {
      const hasText = target.value || target.validity.badInput;
      if (hasText && (key === "ArrowLeft" || key === "ArrowRight")) return null;
      if (key === "Escape") return () => this.#revert();
      const showsFeedback = this.value && target.value === this.value && this.item.querySelector(".feedback");
      if (key === "Enter" && !showsFeedback) return () => desk.decide(target);
    }
    return super.actionFor(event, desk);
  }

  #revert() {
    this.set(this.value);
    this.focus();
  }

  read(input) {
    return input === this.typed ? String(input.valueAsNumber) : input.value;
  }

  handle(event, desk) {
    const { type, target } = event;
    if (type === "click" && target.closest(".typed button")) desk.decide(this.typed);
    if (target !== this.typed) return;
    // While a unit is being left, digits are meant for the next one.
    if (type === "beforeinput" && desk.journey.isLeaving) event.preventDefault();
    else if (type === "beforeinput" && event.data?.includes(",")) {
      // Browsers that write a decimal point drop the comma, and would read 3,5 as 35.
      event.preventDefault();
      document.execCommand("insertText", false, event.data.replaceAll(",", "."));
    }
    if (type === "input") this.#isTypedUnseen = !desk.journey.unit.isInView;
    // Going to another window doesn't end a number.
    if (type === "change" && document.hasFocus()) desk.commitAll();
  }

  /** Save a number that has been typed, or take it out of its box, so that no box misleads. */
  commit(desk) {
    const { typed } = this;
    const isNew = typed.value && typed.value !== this.value && typed.checkValidity();
    if (isNew && !this.#isTypedUnseen) desk.enter(this, this.read(typed));
    else this.set(this.value);
  }

  takeOver(text, desk) {
    if (text === "cannot_judge") super.takeOver(text, desk);
    else if (this.typed !== document.activeElement) this.commit(desk);
  }
}

CONTROLS.number = TypedNumber;

// A number box changes only by typing. Browsers would step it by the wheel and by keys that scroll.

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
