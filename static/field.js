// A field of the desk's form: what it shows, and the last value that was entered in it.

/** The class of each control, by its name. A page loads those in controls/ that it uses, and each adds itself. */
export const CONTROLS = {};

/** A decision, a comment or an aside. */
export class Field {
  #was;

  constructor(box) {
    this.#was = box.querySelector("[name^=was-]");
    this.box = box;
    this.item = box.closest(".item");
    this.name = this.#was.name.slice("was-".length);
    this.inputs = [...box.querySelectorAll(`[name="${this.name}"]`)];
    this.typed = box.querySelector("textarea");
  }

  /** The last value entered, whether saved or still waiting. The plain form sends it as the one before. */
  get value() {
    return this.#was.value;
  }

  /** What the controls show. */
  get shown() {
    return (this.inputs.find((input) => input.checked) ?? this.typed)?.value.trim() ?? "";
  }

  /** The value in a word or a number. */
  get mark() {
    return this.inputs.find((input) => input.checked)?.dataset.mark ?? this.shown;
  }

  /** The value in a sign or two, if it can be. */
  get short() {
    const input = this.inputs.find((other) => other.checked);
    return input?.dataset.mark ? input.dataset.short : this.value.match(/^-?[\d.]+$/)?.[0];
  }

  get label() {
    const where = [this.item.querySelector("h2").textContent, this.box.dataset.name];
    return `${where.filter(Boolean).join(", ")} → ${this.mark}`;
  }

  show(value) {
    for (const input of this.inputs) input.checked = input !== this.typed && input.value === value;
    const isTyped = !this.inputs.some((input) => input.checked);
    if (this.typed && this.typed.value.trim() !== value) this.typed.value = isTyped ? value : "";
    if (value && this.box.matches("details")) this.box.open = true;
  }

  set(value) {
    this.show(value);
    this.#was.value = value;
    if (this.typed) this.typed.dataset.kept = this.typed.value;
  }

  /** Enter the text that was put in on the plain form, before the script started. */
  takeOver(text, desk) {
    desk.enter(this, text);
  }
}
