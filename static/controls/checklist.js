// The control for a rubric: one step of the desk, with a field for each item and one bar that decides them.

import { CONTROLS, Field } from "../field.js";
import { Buttons } from "./buttons.js";

/** So many characters of an item name it in a message. */
const GIST = 60;

class Row extends Field {
  text = this.box.querySelector("p").textContent;
  #chip = Object.assign(document.createElement("b"), { className: "scripted" });

  constructor(box) {
    super(box);
    box.append(this.#chip);
    this.#draw(this.value);
  }

  get mark() {
    return this.inputs.find((input) => input.checked)?.parentElement.textContent ?? "";
  }

  get label() {
    const letters = [...this.text];
    const gist = letters.length > GIST ? `${letters.slice(0, GIST).join("")}…` : this.text;
    return `${this.item.querySelector("h2").textContent}, ${gist} → ${this.mark}`;
  }

  show(value) {
    super.show(value);
    this.#draw(value);
  }

  #draw(value) {
    this.box.dataset.value = value;
    this.#chip.textContent = value === "cannot_judge" ? "?" : this.mark;
  }
}

class Checklist extends Buttons {
  #list = this.box.querySelector("ol");
  #bar = this.box.querySelector("fieldset");
  inputs = [...this.#bar.querySelectorAll("input")];
  parts = [...this.#list.children].map((row) => new Row(row));
  part = this.parts[0];

  get #decided() {
    return this.parts.filter((row) => row.value).length;
  }

  get value() {
    return this.#decided === this.parts.length ? "complete" : "";
  }

  get mark() {
    return this.#decided ? `${this.#decided}/${this.parts.length}` : "";
  }

  /** On a phone the list stands under the answer, and may fill the screen. */
  get standsForAnswer() {
    const { top, bottom } = this.#list.getBoundingClientRect();
    const isUnder = getComputedStyle(this.#list.parentElement).position !== "fixed";
    return isUnder && bottom > innerHeight / 3 && top < this.#bar.getBoundingClientRect().top;
  }

  drawAsCurrent(isCurrent) {
    super.drawAsCurrent(isCurrent);
    this.#bar.classList.toggle("here", isCurrent);
    const marked = this.#list.querySelector("[aria-current]");
    if (!isCurrent || marked !== this.part.box) marked?.removeAttribute("aria-current");
    if (!isCurrent) return;
    this.restore();
    if (marked === this.part.box) return;
    this.part.box.setAttribute("aria-current", "step");
    const place = this.#bar.querySelector(".place");
    const number = this.parts.indexOf(this.part) + 1;
    place.textContent = place.dataset.words.replace("{number}", number).replace("{count}", this.parts.length);
    this.#bar.querySelector(".asked").textContent = this.part.text;
  }

  restore() {
    for (const input of this.inputs) input.checked = input.value === this.part.value;
  }

  arrive(by) {
    this.part = by < 0 ? this.parts.at(-1) : (this.parts.find((row) => !row.value) ?? this.parts[0]);
  }

  advance(by) {
    const row = this.parts[this.parts.indexOf(this.part) + by];
    this.part = row ?? this.part;
    return Boolean(row);
  }

  /** The marked row keeps its place in the list, with those that follow in sight. */
  focus() {
    super.focus();
    const [row, { clientHeight }] = [this.part.box, this.#list];
    this.#list.scrollTop = row.offsetTop - Math.max(0, Math.min(clientHeight / 4, clientHeight - row.offsetHeight));
  }

  actionFor(event, desk) {
    const seeks = event.key === "Enter" && !this.value && !event.target.matches("a, button, summary");
    return seeks ? () => desk.journey.unit.goTo(this, 1) : super.actionFor(event, desk);
  }

  handle({ type, target }, desk) {
    const row = type === "click" && this.parts.find(({ box }) => box.contains(target));
    if (!row || !getSelection().isCollapsed) return;
    const [{ unit }, { scrollTop }] = [desk.journey, this.#list];
    unit.goTo(this);
    this.part = row;
    unit.draw();
    // The row stays under the finger.
    this.#list.scrollTop = scrollTop;
  }
}

CONTROLS.checklist = Checklist;
