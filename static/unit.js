// One unit on the desk: its fields, which decision is the current one, and how that is drawn.

import { CONTROLS, Field } from "./field.js";
import { Flag } from "./flag.js";
import { openPopover } from "./popovers.js";
import { isInView, reveal } from "./sight.js";

const UNDECIDED_MARK = "·";

// The page keeps room for the control at its foot.
const barSize = new ResizeObserver((changes) => {
  const height = Math.max(...changes.map(({ target }) => target.offsetHeight));
  if (height) document.documentElement.style.setProperty("--bar", `${height}px`);
});

function addMark(parent, onClick) {
  const mark = Object.assign(document.createElement("button"), { type: "button", className: "mark" });
  mark.addEventListener("click", onClick);
  parent.append(mark);
  return mark;
}

function drawMark(mark, { text, label, given, here, waiting }) {
  if (mark.textContent !== text) mark.textContent = text;
  mark.setAttribute("aria-label", label);
  for (const [name, on] of Object.entries({ given, here, waiting })) mark.classList.toggle(name, on);
}

export class Unit {
  /** The fields that were changed on the plain form before the script started, each with its text. */
  early;
  #outbox;
  #itemMarks;
  #stepMarks;

  constructor(main, outbox) {
    this.main = main;
    this.token = main.dataset.task;
    this.steps = this.#all("[data-control]").map((box) => new CONTROLS[box.dataset.control](box));
    this.comments = this.#all(".comment").map((box) => new Field(box));
    this.asides = this.#all(".aside").map((box) => new Field(box));
    this.flag = new Flag(main);
    this.#outbox = outbox;
    for (const bar of this.#all("fieldset")) barSize.observe(bar);
    this.early = this.fields.filter((field) => field.shown !== field.value.trim()).map((field) => [field, field.shown]);
    for (const { task, name, value, was, stored } of outbox.confirmed) {
      const field = task === this.token ? this.field(name) : null;
      if (stored || field?.value === was) field?.set(stored ?? value);
    }
    for (const { task, name, value } of outbox.waiting) {
      if (task === this.token) this.field(name)?.set(value);
    }
    this.current = this.steps.find((step) => !step.value) ?? this.steps[0];
    this.current.arrive(1);
    this.#itemMarks = this.#all(".item").map((item) =>
      addMark(this.find(".marks"), () => this.goTo(this.stepsOf(item)[0])),
    );
    this.#stepMarks = this.steps.map((step) => addMark(step.item.querySelector("header"), () => this.goTo(step)));
  }

  #all(selector) {
    return [...this.main.querySelectorAll(selector)];
  }

  find(selector) {
    return this.main.querySelector(selector);
  }

  get fields() {
    return [...this.steps.flatMap((step) => step.parts), ...this.comments, ...this.asides];
  }

  field(name) {
    return [...this.fields, this.flag].find((field) => field.name === name);
  }

  stepsOf(item) {
    return this.steps.filter((step) => step.item === item);
  }

  get isDone() {
    return this.steps.every((step) => step.value);
  }

  goTo(step, by) {
    if (step !== this.current) dispatchEvent(new Event("leave"));
    if (step !== this.current || by) step.arrive(by);
    const sameItem = step.item.hasAttribute("aria-current") && step.item === this.current.item;
    this.current = step;
    this.draw();
    this.focus();
    if (!sameItem) this.reveal();
  }

  focus() {
    if (!openPopover()) this.current.focus();
  }

  draw() {
    const { undecided } = this.main.dataset;
    const waiting = new Set(this.#outbox.waiting.map(({ name }) => name));
    const isWaiting = (step) => step.parts.some(({ name }) => waiting.has(name));
    this.steps.forEach((step, place) => {
      const { name = "" } = step.box.dataset;
      step.drawAsCurrent(step === this.current);
      this.#stepMarks[place].hidden = !step.parts.some(({ value }) => value) && !(name && step.item === this.current.item);
      drawMark(this.#stepMarks[place], {
        text: [name, step.mark].filter(Boolean).join(/^-?\d/.test(step.mark) || name.endsWith("?") ? " " : ": "),
        label: `${name} ${step.mark || undecided}`.trim(),
        given: Boolean(step.value),
        here: Boolean(name) && step === this.current,
        waiting: isWaiting(step),
      });
    });
    this.#all(".item").forEach((item, place) => {
      const own = this.stepsOf(item);
      const given = own.every((step) => step.value);
      const here = item === this.current.item;
      const short = (own.length === 1 && own[0].short) || "✓";
      if (here) item.setAttribute("aria-current", "true");
      else item.removeAttribute("aria-current");
      drawMark(this.#itemMarks[place], {
        text: given ? (own.every((step) => step.value === "cannot_judge") ? "?" : short) : UNDECIDED_MARK,
        label: `${item.querySelector("h2").textContent}: ${own.map((step) => step.mark || undecided).join(", ")}`,
        given,
        here,
        waiting: own.some(isWaiting),
      });
      // The arrows reach every answer, so Tab needn't stop at each.
      this.#itemMarks[place].tabIndex = -1;
    });
    if (this.isDone) this.find(".next").hidden = false;
  }

  reveal() {
    reveal(this.current.item);
    // On a phone the marks don't all fit.
    const [marks, mark] = [this.find(".marks"), this.find(".marks > .here")];
    marks.scrollLeft = mark.offsetLeft - (marks.clientWidth - mark.offsetWidth) / 2;
  }

  get isInView() {
    return isInView(this.current.item) || this.current.standsForAnswer;
  }
}
