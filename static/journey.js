// The units that this page has shown, and the next one, fetched early so that no key waits for it.

import { afterPaint } from "./later.js";
import { Unit } from "./unit.js";

const UNITS_KEPT = 20;
const PAUSE = 1000;

export class Journey {
  #outbox;
  #onShow;
  #units;
  #place = 0;
  #ahead = null;
  #fetching = null;
  /** Stands for the wish to leave the unit, while that has to wait for the server. */
  #wish = null;

  constructor(first, outbox, onShow) {
    this.#outbox = outbox;
    this.#onShow = onShow;
    this.#units = [first];
    outbox.addEventListener("reply", ({ detail: { held, edition } }) => {
      // It may have been done on another device, have gone to someone else, or have been changed.
      const ahead = this.#ahead;
      if (!held.includes(ahead?.token) || Number(ahead.main.dataset.edition) < edition) this.#ahead = null;
    });
  }

  get unit() {
    return this.#units[this.#place];
  }

  get isLeaving() {
    return this.#wish !== null;
  }

  unitsOf(token) {
    return this.#units.filter((unit) => unit.token === token);
  }

  /** Resolves to false if the server gave no answer. */
  fetchAhead() {
    if (this.#ahead) return Promise.resolve(true);
    return (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = null)));
  }

  async #fetch() {
    const last = this.#units.at(-1);
    // The server takes a unit for unfinished while its judgments are still waiting here.
    const tokens = new Set([last.token, ...this.#outbox.waiting.map(({ task }) => task)]);
    const query = new URLSearchParams([...tokens].map((token) => ["besides", token]));
    try {
      const response = await fetch(`${last.main.dataset.ahead}?${query}`, { signal: AbortSignal.timeout(30_000) });
      if (response.status !== 200) return response.status < 500;
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      this.#ahead = new Unit(document.adoptNode(page.querySelector("main.desk")), this.#outbox);
      return true;
    } catch {
      return false;
    }
  }

  async forward() {
    if (this.#place + 1 < this.#units.length) return this.#show(this.#place + 1);
    if (!this.#ahead) {
      const wish = this.#wait();
      await this.#fetching;
      while (!this.#ahead && this.#wish === wish) {
        await this.#outbox.flush();
        if (await this.fetchAhead()) break;
        await new Promise((resume) => setTimeout(resume, PAUSE));
      }
      if (this.#wish !== wish) return;
      // Only now, with everything confirmed, may the server say that the work is done.
      if (!this.#ahead) return location.assign(this.unit.find(".next").href);
    }
    // When it was fetched, the server couldn't know that the unit before it would be worked on.
    Object.assign(this.#ahead.find(".previous"), { href: `${this.unit.main.dataset.url}#last`, hidden: false });
    this.#units.push(this.#ahead);
    this.#ahead = null;
    this.#show(this.#place + 1);
    if (this.#units.length > UNITS_KEPT && this.#units.shift()) this.#place -= 1;
    afterPaint(() => this.fetchAhead());
  }

  back() {
    if (this.#place) this.#show(this.#place - 1, (unit) => unit.steps.at(-1));
    else this.leaveBy(this.unit.find(".previous[href]"));
  }

  /** Retrace a step back, where that was to a page of its own. */
  retrace() {
    const later = this.#place + 1 === this.#units.length && this.unit.find(".later");
    return later ? this.leaveBy(later) : this.forward();
  }

  async leaveBy(link) {
    if (!link) return;
    const wish = this.#wait();
    await this.#outbox.flush();
    if (this.#wish === wish) location.assign(link.href);
  }

  stay() {
    this.#wish = null;
    this.unit.find(".pause").hidden = true;
  }

  #wait() {
    const wish = (this.#wish = {});
    setTimeout(() => this.#wish === wish && (this.unit.find(".pause").hidden = false), 600);
    return wish;
  }

  #show(place, startAt = (unit) => unit.steps.find((step) => !step.value) ?? unit.steps[0]) {
    this.stay();
    const unit = this.#units[place];
    scrollTo(0, 0);
    // The first frame leaves out the answers below the current one, which is most of the layout.
    unit.main.classList.add("arriving");
    this.unit.main.replaceWith(unit.main);
    this.#place = place;
    unit.current.item.removeAttribute("aria-current");
    unit.goTo(startAt(unit));
    this.#onShow(unit);
    afterPaint(() => {
      unit.main.classList.remove("arriving");
      history.replaceState(null, "", this.unit.main.dataset.url);
    });
  }
}
