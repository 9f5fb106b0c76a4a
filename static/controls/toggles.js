// The control for several labels. They are entered together, by Enter or on moving away.

import { CONTROLS } from "../field.js";
import { say } from "../frame.js";
import { Buttons } from "./buttons.js";

const SEPARATOR = "|";
const NONE = "(none)";
let commitLatest = () => {};

class Toggles extends Buttons {
  #labels = [...this.box.querySelectorAll(".toggles input")];
  #save = this.box.querySelector(".ending button");
  #alert = this.box.querySelector("[role=alert]");
  /** What is chosen, whether or not it has been entered. */
  #chosen = this.value;

  get shown() {
    const labels = this.#labels.filter((input) => input.checked);
    return labels.map((input) => input.value).join(SEPARATOR) || super.shown;
  }

  get mark() {
    return this.inputs.flatMap((input) => (input.checked ? input.dataset.mark : [])).join(", ");
  }

  show(value) {
    const values = value.split(SEPARATOR);
    for (const input of this.inputs) input.checked = values.includes(input.value);
    this.#chosen = value;
    this.#alert.textContent = "";
    this.box.classList.toggle("unsaved", value !== this.value);
  }

  set(value) {
    super.set(value);
    this.box.classList.remove("unsaved");
  }

  restore() {
    this.show(this.#chosen);
  }

  choose(input, desk) {
    if (!this.#labels.includes(input)) return super.choose(input, desk);
    if (!desk.mayDecide(input)) return;
    const values = this.#chosen.split(SEPARATOR);
    const labels = this.#labels.filter((label) => values.includes(label.value) !== (label === input));
    // A rating can't be taken back, so one that loses its last label says that none applies.
    this.show(labels.map((label) => label.value).join(SEPARATOR) || (this.value && NONE));
    commitLatest = () => this.commit(desk);
    desk.journey.unit.draw();
    input.scrollIntoView({ block: "nearest" });
    say(this.label);
  }

  read(input) {
    return input === this.#save ? this.#chosen : input.value;
  }

  #finish(desk) {
    if (this.#chosen) desk.decide(this.#save);
    else this.#alert.textContent = this.#alert.dataset.empty;
  }

  actionFor(event, desk) {
    const isEntered = this.value && this.#chosen === this.value;
    const saves = event.key === "Enter" && !isEntered && !event.target.matches("a, button, summary");
    return saves ? () => this.#finish(desk) : super.actionFor(event, desk);
  }

  handle(event, desk) {
    if (event.type === "click" && this.#save.contains(event.target) && !desk.isStray(event)) this.#finish(desk);
  }

  commit(desk) {
    if (this.#chosen !== this.value) desk.enter(this, this.#chosen);
  }

  takeOver(text, desk) {
    desk.enter(this, text || NONE);
  }
}

CONTROLS.toggles = Toggles;

// A phone may discard a tab that is out of sight, and tell it nothing more.
document.addEventListener("visibilitychange", () => document.hidden && commitLatest());
