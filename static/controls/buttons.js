// The control with a button and a key for each value. Every other control extends it.

import { CONTROLS, Field } from "../field.js";
import { digitOf, letterOf } from "../keys.js";

export class Buttons extends Field {
  focus() {
    this.item.focus({ preventScroll: true });
  }

  /** What a key does here: a function, null to leave it to the browser, or undefined to leave it to the desk. */
  actionFor(event, desk) {
    const pressed = digitOf(event) || letterOf(event);
    const input = pressed && this.inputs.find((other) => other.dataset.key === pressed);
    return input ? () => desk.decide(input) : undefined;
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
