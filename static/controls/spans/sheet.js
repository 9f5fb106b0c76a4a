// An item's text with the errors of all its criteria drawn over it, and listed below it.

import { afterPaint } from "../../later.js";
import { snap } from "./segments.js";
import { AnswerText } from "./text.js";

/** The pixels from one underline to the next below it. */
const LANE = 4;
const LONGEST_QUOTE = 90;
const sheets = new WeakMap();
const resizes = new ResizeObserver((changes) => changes.forEach(({ target }) => Sheet.at(target).measureAnew()));

export function make(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), className && { className });
  element.append(...children);
  return element;
}

function boxAt(className, left, top, width, height) {
  const element = make("span", className);
  for (const [name, pixels] of Object.entries({ left, top, width, height })) element.style[name] = `${pixels}px`;
  return element;
}

/** Give each error the highest lane that is free along its whole length. They come by their starts. */
function assignLanes(errors) {
  const ends = [];
  for (const error of errors) {
    const free = ends.findIndex((end) => end <= error.start);
    error.lane = free < 0 ? ends.length : free;
    ends[error.lane] = error.end;
  }
  return ends.length;
}

export class Sheet {
  /** The controls that mark in it. */
  controls = [];
  /** The one that a drag is meant for. */
  active;
  #layer = make("div", "spans-layer");
  #selection = make("div", "spans-layer");
  #lists = make("div", "spans-lists");
  /** The boxes of places within the sheet, since each takes long to measure in a long text. */
  #measured = new Map();

  /** The sheet of the item that this element is in, if it has one. */
  static at(element) {
    return sheets.get(element.closest?.(".item"));
  }

  constructor(item, element, words) {
    sheets.set(item, this);
    this.item = item;
    this.text = new AnswerText(element);
    item.querySelector(".texts").after(this.#lists);
    const prose = (item.querySelector(".rated") ?? item).querySelector(".prose");
    this.hasText = Boolean(prose && element.textContent);
    if (!this.hasText) return;
    if (prose.lang) element.lang = prose.lang;
    for (const layer of [this.#layer, this.#selection]) layer.setAttribute("aria-hidden", "true");
    const sheet = make("div", "spans-sheet scripted", this.#layer, this.#selection, element);
    prose.before(sheet);
    if (prose.matches(".formatted > *")) {
      const formatted = make("details", "spans-formatted scripted", make("summary", "", words.formatted));
      formatted.addEventListener("toggle", () => formatted.children[1] ?? formatted.append(prose.cloneNode(true)));
      sheet.after(formatted);
    }
    resizes.observe(element);
  }

  /** The words of a place, with the middle of a long one left out. */
  quote(place) {
    if (place.end - place.start <= LONGEST_QUOTE) return this.text.slice(place);
    const { characters } = this.text.segments;
    const half = LONGEST_QUOTE / 2;
    const ends = [{ ...place, end: place.start + half }, { ...place, start: place.end - half }];
    return ends.map((end) => this.text.slice(snap(characters, end))).join(" … ");
  }

  /** Every error with its control, and the number under which it is drawn and listed. */
  get errors() {
    const all = this.controls.flatMap((control) => control.spans.map((span) => ({ ...span, span, control })));
    return all.map((error, at) => ({ ...error, number: at + 1 }));
  }

  list() {
    const { errors } = this;
    this.#lists.replaceChildren(
      ...this.controls.flatMap((control) => {
        const entries = errors.filter((error) => error.control === control).map((error) => this.#entry(error));
        const heading = this.controls.length > 1 ? [make("h3", "label", control.words.title)] : [];
        return entries.length ? [...heading, make("ul", "", ...entries)] : [];
      }),
    );
    this.#draw();
  }

  #entry({ span, control, number }) {
    const words = span.start === null ? make("i", "", control.words.noPlace) : make("q", "", make("bdi", "", this.quote(span)));
    const kind = make("span", "", make("bdi", "spans-severity", control.severityOf(span)), " ", make("bdi", "", span.label));
    const entry = make(control.isClosed ? "div" : "button", `spans-entry ${control.gradeOf(span)}`);
    entry.append(make("b", "", number), " ", words, " ", kind);
    entry.classList.toggle("open", control.isOpen(span));
    if (!control.isClosed) Object.assign(entry, { type: "button", onclick: () => control.open(span) });
    return make("li", "", entry);
  }

  measureAnew() {
    this.#measured.clear();
    this.#draw();
  }

  #draw() {
    const { element } = this.text;
    if (!element.offsetHeight) return;
    const placed = this.errors.filter(({ start }) => start !== null).sort((a, b) => a.start - b.start);
    element.style.setProperty("--lanes", assignLanes(placed));
    const drawn = placed.flatMap((error) => {
      const place = snap(this.text.segments.characters, error);
      const lines = this.#boxes(place, `spans-line ${error.control.gradeOf(error)}`, 2 + error.lane * LANE);
      const tag = this.#atEdge(place, "start", `spans-tag ${error.control.gradeOf(error)}`);
      tag.onclick = () => error.control.open(error.span);
      // Errors that start together have their numbers side by side.
      tag.style.setProperty("--before", placed.filter(({ start, number }) => start === error.start && number < error.number).length);
      tag.dataset.number = error.number;
      return [...lines, tag];
    });
    this.#layer.replaceChildren(...drawn);
    this.drawSelection();
  }

  /** With `reveals`, its moving edge is scrolled into view, once the control below has its new height. */
  drawSelection(reveals = false) {
    const selection = this.controls.find(({ draft }) => draft?.selection)?.draft.selection;
    if (!selection || !this.text.element.offsetHeight) return this.#selection.replaceChildren();
    const caret = this.#atEdge(selection, selection.edge, "spans-caret");
    this.#selection.replaceChildren(...this.#boxes(selection, "spans-selected", 0), caret);
    if (reveals) afterPaint(() => this.#selection.lastChild?.scrollIntoView({ block: "nearest" }));
  }

  #measure(place) {
    const key = `${place.start}-${place.end}`;
    if (!this.#measured.has(key)) {
      const { left, top } = this.#layer.getBoundingClientRect();
      this.#measured.set(key, this.text.boxes(place).map(({ x, y, width, height }) => new DOMRect(x - left, y - top, width, height)));
    }
    return this.#measured.get(key);
  }

  #boxes(place, className, drop) {
    const boxes = this.#measure(place);
    const wide = boxes.filter(({ width }) => width);
    return (wide.length ? wide : boxes).map((box) => boxAt(className, box.left, box.top, box.width, box.height + drop));
  }

  /** An element of no width before a place's first character, or after its last. */
  #atEdge(place, edge, className) {
    const start = edge === "start" ? place.start : place.end - 1;
    const character = snap(this.text.segments.characters, { start, end: start + 1 });
    const [box = new DOMRect()] = this.#measure(character);
    const isRightToLeft = this.text.runsRightToLeft(character);
    const x = isRightToLeft === (edge === "start") ? box.right : box.left;
    return boxAt(`${className}${isRightToLeft ? " rtl" : ""}`, x, box.top, 0, box.height);
  }
}

// Raw text has another typeface, in which the words move though the whole may keep its size.
new MutationObserver(() => document.querySelectorAll(".spans-text").forEach((text) => Sheet.at(text).measureAnew())).observe(
  document.documentElement,
  { attributeFilter: ["class"] },
);
