// The control in which an answer's errors are marked. Its value lists them, with offsets in the text that is shown.

import { CONTROLS } from "../field.js";
import { say } from "../frame.js";
import { digitOf, letterOf } from "../keys.js";
import { Buttons } from "./buttons.js";
import { moveCaret, startCaret } from "./spans/caret.js";
import { Draft, isSame, rowOf } from "./spans/draft.js";
import { Panel } from "./spans/panel.js";
import { busyControl } from "./spans/pointer.js";
import { dragged, nudge, reach, reachNearer, select, swapEdge } from "./spans/selection.js";
import { Sheet } from "./spans/sheet.js";

const byPlace = (a, b) => (a.start ?? Infinity) - (b.start ?? Infinity) || a.end - b.end;
const fill = (words, values) => words.replace(/\{(\w+)\}/g, (_all, name) => values[name]);

class Spans extends Buttons {
  /** The errors that are saved, or waiting to be. */
  spans = [];
  draft = null;
  /** The value that `spans` were read from. */
  #listed;
  #panel = new Panel(this.box.querySelector(".spans"));
  /** The radio button by which the plain form keeps them. */
  #keep = this.box.querySelector(".spans-keep input");
  #pace = "words";
  /** Where the last selection ended. */
  #offset = 0;
  /** The last change in words, for the notice if it is refused. */
  #change = "";
  /** "No errors" or "Cannot judge", while the assessor is asked whether the errors should go. */
  #wiping = null;

  constructor(box) {
    super(box);
    this.words = this.#panel.words;
    this.isClosed = box.disabled;
    const text = box.querySelector("template").content.firstElementChild;
    this.sheet = Sheet.at(box) ?? new Sheet(this.item, document.adoptNode(text), this.words);
    this.sheet.controls.push(this);
    this.sheet.active ??= this;
    this.#read(this.value);
  }

  get mark() {
    return this.spans.length ? fill(this.words.count, { count: this.spans.length }) : super.mark;
  }

  get short() {
    return String(this.spans.length);
  }

  get label() {
    return this.spans.length && this.#change ? `${super.label}. ${this.#change}` : super.label;
  }

  show(value) {
    if (value !== this.#listed) this.#read(value);
    super.show(value);
  }

  #read(value) {
    this.#listed = value;
    const rows = value.startsWith("[") ? JSON.parse(value) : [];
    this.spans = rows.map(([start, end, label, severity]) => ({ start, end, label, severity }));
    this.#keep.value = rows.length ? value : "unused";
    this.#keep.parentElement.hidden = !rows.length;
    this.#draw();
    this.sheet.list();
  }

  focus() {
    this.sheet.active = this;
    super.focus();
  }

  severityOf({ severity }) {
    return this.#panel.captions.get(severity);
  }

  /** The class by which an error is drawn. The gravest severity and the mildest each have their own. */
  gradeOf({ severity }) {
    const { severities } = this.#panel;
    return severity === severities.at(-1) ? "grave" : severity === severities[0] ? "mild" : "middling";
  }

  isOpen(span) {
    return span === this.spans[this.#openAt];
  }

  /** The index of the error that is being changed, or -1. Another tab may have changed the list meanwhile. */
  get #openAt() {
    const original = this.draft?.original;
    if (this.spans.includes(original)) return this.spans.indexOf(original);
    return original ? this.spans.findIndex((span) => isSame(span, original)) : -1;
  }

  get #pieces() {
    return this.sheet.text.segments[this.#pace];
  }

  #draw() {
    const { draft, sheet } = this;
    this.#wiping = null;
    if (!draft) return this.#panel.drawIdle({ hasText: sheet.hasText, hasErrors: this.spans.length > 0, isDecided: Boolean(this.#listed) });
    const quote = draft.selection ? sheet.quote(draft.selection) : "";
    this.#panel.drawDraft(draft, { number: this.#number, quote, pace: this.words[this.#otherPace] });
  }

  get #otherPace() {
    return this.#pace === "words" ? "characters" : "words";
  }

  get #number() {
    const error = this.sheet.errors.find(({ control, span }) => control === this && this.isOpen(span));
    return error ? fill(this.words.numbered, error) : "";
  }

  #describe(span) {
    const words = span.start === null ? this.words.noPlace : `“${this.sheet.quote(span)}”`;
    return [words, this.severityOf(span), span.label].filter(Boolean).join(", ");
  }

  #warn(words, options) {
    this.#panel.warn(words, options);
    say(this.box.querySelector(".warning").innerText);
  }

  /** Say what is to be chosen now, after these words. */
  #ask(...before) {
    const choices = this.draft.choices.map(([key, title]) => `${key} ${title}`).join(", ");
    say([...before, `${this.#panel.question(this.draft)}: ${choices}`].filter(Boolean).join(". "));
  }

  #setDraft(draft) {
    const isListChanged = (this.draft?.original ?? null) !== (draft?.original ?? null);
    this.#offset = this.draft?.selection?.end ?? this.#offset;
    this.draft = draft;
    this.#draw();
    if (isListChanged) this.sheet.list();
    this.sheet.drawSelection(true);
  }

  #begin(from) {
    if (!from.original && this.spans.length >= this.words.most) return this.#warn(this.words.full);
    this.#setDraft(new Draft(JSON.parse(this.words.menu), this.#panel.captions, from));
    this.#ask(this.#number, this.#describe(this.draft.span));
  }

  #select(selection) {
    if (!this.draft) return this.#begin({ selection });
    this.draft.selection = selection;
    this.#setDraft(this.draft);
    say(this.sheet.quote(selection));
  }

  /** Open the next error, or the one before. */
  #visit(by) {
    if (this.draft?.isUnsaved) return this.insist();
    const at = this.#openAt;
    if (this.spans.length) this.#begin({ original: this.spans.at((at < 0 ? Math.min(by, 0) : at + by) % this.spans.length) });
  }

  #pick(key, desk) {
    const choice = this.draft.choices.find(([other]) => other === key);
    if (this.draft.choose(choice)) return this.#finish(desk);
    this.#draw();
    this.#ask(this.draft.kind);
  }

  #finish(desk) {
    const { span, isUnsaved } = this.draft;
    if (!span.severity) return this.insist();
    if (!isUnsaved) return this.cancel();
    // Two things may be missing, but one place has no error twice.
    if (span.start !== null && this.spans.some((other) => isSame(other, span))) {
      this.#draw();
      return this.#warn(this.words.twice);
    }
    this.#save([span], fill(this.words.added, { error: this.#describe(span) }), desk);
  }

  /** Enter the errors with these in place of the one that is open. */
  #save(added, change, desk) {
    const spans = [...this.spans.filter((span) => !this.isOpen(span)), ...added].sort(byPlace);
    this.#change = change;
    this.#setDraft(null);
    // In practice, the feedback would give the other errors away.
    this.item.classList.add("spans-unfinished");
    desk.enter(this, JSON.stringify(spans.map(rowOf)));
    say(`${change}. ${this.mark}`);
  }

  cancel() {
    this.#setDraft(null);
    say(this.words.cancelled);
  }

  /** Refuse to leave an error half made. */
  insist() {
    this.#warn(this.words.unfinished);
  }

  /** Decide on "No errors" or "Cannot judge", but first ask if that would take the place of errors. */
  choose(input, desk) {
    if (this.draft?.isUnsaved) return this.insist();
    if (!this.spans.length || this.isClosed) return this.#decide(input, desk);
    this.#setDraft(null);
    this.#warn(this.words.wiping, { offersWiping: true });
    this.#wiping = input;
  }

  #decide(input, desk) {
    this.commit();
    desk.decide(input);
  }

  /** In practice the answer stays once it is done, for its feedback. */
  #hasFeedbackToShow({ journey }) {
    return this.item.querySelector(".spans-unfinished > .feedback") && this === journey.unit.stepsOf(this.item).at(-1);
  }

  #showFeedback() {
    this.commit();
    const feedback = this.item.querySelector(".feedback");
    feedback.scrollIntoView({ block: "nearest" });
    say(feedback.innerText);
  }

  /** What the bar's buttons do, and their keys. */
  #acts = {
    select: () => this.sheet.hasText && this.#select(startCaret(this.sheet.text, this.#pieces, this.#offset)),
    omit: (desk) => desk.mayDecide(this.#keep) && this.#begin({}),
    visit: () => this.#visit(1),
    visitBack: () => this.#visit(-1),
    wipe: (desk) => this.#wiping && this.#decide(this.#wiping, desk),
    choose: (desk, { choice }) => this.#pick(choice, desk),
    nudge: (_desk, { edge, by }) => this.#select(nudge(this.draft.selection, this.sheet.text.segments.characters, Number(by), edge)),
    swap: () => {
      this.#select(swapEdge(this.draft.selection));
      say(this.words[this.draft.selection.edge]);
    },
    pace: () => {
      this.#pace = this.#otherPace;
      this.#draw();
      say(this.words[this.#pace]);
    },
    relabel: () => {
      this.draft.relabel();
      this.#draw();
      this.#ask(this.draft.kind);
    },
    remove: (desk) => this.#save([], fill(this.words.removed, { error: this.#describe(this.draft.original) }), desk),
    finish: (desk) => this.#finish(desk),
    cancel: () => this.cancel(),
    done: () => this.#showFeedback(),
  };

  /** The name of what a key does now, if anything. */
  #actFor(pressed, shiftKey) {
    const { draft } = this;
    if (pressed === "v") return shiftKey ? "visitBack" : "visit";
    if (!draft) return { m: "select", o: "omit", y: "wipe" }[pressed];
    if (draft.choices.some(([key]) => key === pressed)) return "choose";
    const erases = draft.original ? "remove" : "cancel";
    const selecting = draft.selection && { a: "swap", l: "pace" };
    return { ...selecting, b: "relabel", Enter: "finish", Escape: "cancel", Delete: erases, Backspace: erases }[pressed];
  }

  actionFor(event, desk) {
    const { key, target, shiftKey, repeat } = event;
    // While a unit is being left, keys are meant for the next one.
    if (this.isClosed || desk.journey.isLeaving || (key === "Enter" && target.matches("a, button, summary"))) return undefined;
    const pressed = digitOf(event) || letterOf(event) || key;
    const act = this.#actFor(pressed, shiftKey);
    if (act) return () => this.#acts[act](desk, { choice: pressed });
    const moved = this.draft?.selection && moveCaret(event, this.draft.selection, this.sheet.text, this.#pieces);
    if (moved) {
      // The desk acts on no key that is held down, but the caret runs on.
      if (repeat) this.#select(moved);
      return () => this.#select(moved);
    }
    if (key.startsWith("Arrow") && this.draft?.isUnsaved) return () => this.insist();
    if (key === "Enter" && !this.value) return () => this.#warn(this.words.undecided);
    if (key === "Enter" && this.#hasFeedbackToShow(desk)) return this.#acts.done;
    return super.actionFor(event, desk);
  }

  handle(event, desk) {
    const { type, target, detail } = event;
    if (detail instanceof Function) return detail(desk);
    if (type !== "click" || desk.journey.isLeaving) return;
    const { dataset } = target.closest("[data-act]") ?? target;
    const { act } = dataset;
    if (act === "nudge") return this.#acts.nudge(desk, dataset);
    const isStray = act && event.pointerType !== "touch" && desk.isStray(event);
    if (!act || (act === "done" && !isStray && !this.#hasFeedbackToShow(desk))) return;
    event.stopImmediatePropagation();
    if (!isStray) this.#acts[act](desk, dataset);
    this.focus();
  }

  commit() {
    this.item.classList.remove("spans-unfinished");
    if (!this.draft?.isUnsaved) this.#setDraft(null);
  }

  /** Become the current decision and act, for the text and the list, whose events the desk doesn't pass on. */
  #takeTurn(action) {
    const detail = ({ journey }) => {
      const busy = busyControl();
      if (busy && busy !== this) return busy.insist();
      if (this.isClosed || journey.isLeaving) return;
      if (journey.unit.current === this) this.focus();
      else journey.unit.goTo(this);
      action();
    };
    this.box.dispatchEvent(new CustomEvent("change", { bubbles: true, detail }));
  }

  open(original) {
    this.#takeTurn(() => (this.draft?.isUnsaved ? this.insist() : this.#begin({ original })));
  }

  drag(place) {
    if (place) this.#takeTurn(() => this.#select(dragged(place, this.sheet.text.segments)));
  }

  /** Meet a click or a tap on the text. `how` is replace, extend or tap. */
  point(x, y, how) {
    const piece = this.item.hasAttribute("aria-current") && this.sheet.text.pieceAt(this.#pieces, x, y);
    if (!piece) return;
    this.#takeTurn(() => {
      const { selection, original } = this.draft ?? {};
      if (!selection || how === "replace") this.#select(select(piece));
      else if (how === "extend") this.#select(reach(selection, piece));
      else if (!original && selection.start === piece.start && selection.end === piece.end) this.cancel();
      else this.#select(reachNearer(selection, piece));
    });
  }
}

CONTROLS.spans = Spans;
