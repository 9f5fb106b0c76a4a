// A unit's flag, as a field whose value is the reason. An empty value is no flag.

export class Flag {
  name = "flag";
  #dialog;
  #notice;

  constructor(main) {
    this.#dialog = main.querySelector("#flag");
    this.#notice = main.querySelector(".flagged");
  }

  get value() {
    return this.#dialog.querySelector("[name=was-flag]").value;
  }

  get label() {
    return this.#dialog.querySelector("textarea").value || this.#dialog.querySelector("[data-do=unflag]").textContent;
  }

  show(value) {
    this.#dialog.querySelector("textarea").value = this.#notice.querySelector("q").textContent = value;
    this.#notice.hidden = this.#dialog.querySelector("[data-do=unflag]").hidden = !value;
    this.#dialog.querySelector("[role=alert]").hidden = true;
  }

  set(value) {
    this.show(value);
    this.#dialog.querySelector("[name=was-flag]").value = this.#dialog.querySelector("textarea").dataset.kept = value;
  }

  /** The reason in the box. If there is none, the dialog asks for one. */
  askReason() {
    const box = this.#dialog.querySelector("textarea");
    const reason = box.value.trim();
    this.#dialog.querySelector("[role=alert]").hidden = Boolean(reason);
    box.focus();
    return reason;
  }
}
