// The control's bar at the foot of the page: what can be done now, and the choices for an error.

import { make } from "./sheet.js";

export class Panel {
  #box;

  constructor(box) {
    this.#box = box;
    /** The page's words for what the script says, in its language. */
    this.words = box.dataset;
    /** What the page calls each severity, the mildest first. */
    this.captions = new Map([...box.querySelectorAll("data")].map(({ value, dataset }) => [value, dataset.caption]));
    this.severities = [...this.captions.keys()];
    box.querySelector(".spans-stored")?.remove();
  }

  #find(selector) {
    return this.#box.querySelector(selector);
  }

  #offer(acts) {
    for (const [act, isOffered] of Object.entries(acts)) this.#find(`[data-act=${act}]`).hidden = !isOffered;
  }

  /** Show a warning until the next thing is drawn. */
  warn(text, { offersWiping = false } = {}) {
    this.#find(".warning").hidden = !text;
    this.#find(".warning > span").textContent = text;
    this.#offer({ wipe: offersWiping });
  }

  drawIdle({ hasText, hasErrors, isDecided }) {
    this.#show(false);
    this.#offer({ select: hasText, visit: hasErrors, done: isDecided });
    this.#box.classList.toggle("with-errors", hasErrors);
  }

  /** `number` names a saved error, `quote` gives its words, and `pace` what L switches to. */
  drawDraft(draft, { number, quote, pace }) {
    this.#show(true);
    const [named, quoted, kind, asked] = this.#find(".spans-tools > p").children;
    named.textContent = [number, draft.selection ? "" : this.words.noPlace].filter(Boolean).join(" · ");
    quoted.hidden = !draft.selection;
    quoted.firstChild.textContent = quote;
    kind.textContent = draft.kind;
    asked.textContent = this.question(draft);
    this.#find(".spans-edges").hidden = this.#find(".spans-hint").hidden = !draft.selection;
    this.#find(".spans-hint > span").textContent = pace;
    this.#offer({ relabel: draft.canRelabel, remove: draft.original, finish: draft.original && draft.isUnsaved });
    const choices = this.#find(".spans-choices");
    choices.setAttribute("aria-label", asked.textContent);
    choices.replaceChildren(...draft.choices.map((choice) => this.#button(choice, draft)));
  }

  question(draft) {
    return draft.asksLabel ? this.words.askLabel : this.words.askSeverity;
  }

  #button([key, title, leadsTo], draft) {
    const button = make("button", Array.isArray(leadsTo) ? "group" : "", make("kbd", "", key.toUpperCase()), " ", make("bdi", "", title));
    button.type = "button";
    Object.assign(button.dataset, { act: "choose", choice: key });
    if (leadsTo === (draft.asksLabel ? draft.label : draft.severity)) button.setAttribute("aria-pressed", "true");
    return button;
  }

  #show(isDrafting) {
    this.warn("");
    this.#find(".spans-idle").classList.toggle("unscripted", isDrafting);
    this.#find(".spans-draft").hidden = !isDrafting;
  }
}
