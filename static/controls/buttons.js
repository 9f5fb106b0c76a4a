// The control with a button and a key for each value. Every other control extends it.

import { CONTROLS, Field } from "../field.js";
import { digitOf, letterOf } from "../keys.js";

export class Buttons extends Field {
  /** The fields that it is made of, and the one that is decided next. */
  parts = [this];
  part = this;

  constructor(box) {
    super(box);
    // Tab reaches only one of a group's radio buttons.
    for (const input of box.querySelectorAll("[data-key='']")) input.type = "checkbox";
  }

  drawAsCurrent(isCurrent) {
    this.box.classList.toggle("here", isCurrent);
  }

  /** Choose the part to begin with, coming from before (1) or after (-1). */
  arrive(by) {}

  /** Go to a neighbouring part, and return whether there was one. */
  advance(by) {}

  focus() {
    this.item.focus({ preventScroll: true });
  }

  /** What a key does here: a function, null to leave it to the browser, or undefined to leave it to the desk. */
  actionFor(event, desk) {
    const pressed = digitOf(event) || letterOf(event);
    const input = pressed && this.inputs.find((other) => other.dataset.key === pressed);
    return input ? () => this.choose(input, desk) : undefined;
  }

  choose(input, desk) {
    desk.decide(input);
  }

  /** Undo what a click did to its input. */
  restore() {
    this.set(this.value);
  }

  /** The value that deciding with this input enters. */
  read(input) {
    return input.value;
  }

  /** Meet a click, a beforeinput, an input or a change within the control. */
  handle(event, desk) {}

  /** Enter or discard what is half made, because the assessor is moving on. */
  commit(desk) {}
}

CONTROLS.buttons = Buttons;
