// The units that this page has shown, and the next one, fetched early so that no key waits for it.

import { CONTROLS } from "./field.js";
import { afterPaint } from "./later.js";
import { Unit } from "./unit.js";

const UNITS_KEPT = 20;
const PAUSE = 1000;
const TIMEOUT = 30_000;

function sleep(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** Whether a page would open. A browser that is sent to one that doesn't shows its own error page. */
function wouldOpen(address) {
  return fetch(address, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(TIMEOUT) }).then(
    ({ status }) => status < 500,
    () => false,
  );
}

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
      document.getElementById("stayed").hidden = true;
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
      const response = await fetch(`${last.main.dataset.ahead}?${query}`, { signal: AbortSignal.timeout(TIMEOUT) });
      if (response.status !== 200) return response.status < 500;
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      const main = page.querySelector("main.desk");
      // The guidelines and the controls' scripts are in the frame, so a unit that needs others comes as a page of its own.
      const hasControls = [...main.querySelectorAll("[data-control]")].every((box) => box.dataset.control in CONTROLS);
      const hasChat = !("chat" in main.dataset) || (await import("./chat.js").catch(() => false));
      if (hasControls && hasChat && main.dataset.guide === last.main.dataset.guide) {
        this.#ahead = new Unit(document.adoptNode(main), this.#outbox);
      }
      return true;
    } catch {
      return false;
    }
  }

  /** A skip passes on the rest of a conversation too, so then the server says what comes next. */
  async forward({ isSkip = false } = {}) {
    if (this.#place + 1 < this.#units.length) return this.#show(this.#place + 1);
    const mayBeSkipped = () => isSkip && this.#ahead?.main.hasAttribute("data-chat");
    if (!this.#ahead || mayBeSkipped()) {
      const wish = this.#wait();
      await this.#fetching;
      if (mayBeSkipped()) this.#ahead = null;
      while (!this.#ahead && this.#wish === wish) {
        await this.#outbox.flush();
        if (await this.fetchAhead()) break;
        await sleep(PAUSE);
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
    if (this.#place) this.#show(this.#place - 1, -1);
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
    const pause = sleep(PAUSE);
    await Promise.race([this.#outbox.flush(), pause]);
    // Asking for the link itself could use up a redirect that is given only once.
    const opens = await wouldOpen(this.unit.main.dataset.url);
    // Keys that follow at once are meant for the other page.
    if (!opens) await pause;
    if (this.#wish !== wish) return;
    if (opens) return location.assign(link.href);
    this.stay();
    document.getElementById("stayed").hidden = false;
  }

  stay() {
    this.#wish = null;
    this.unit.find(".pause").hidden = true;
  }

  #wait() {
    const wish = (this.#wish = {});
    document.getElementById("stayed").hidden = true;
    setTimeout(() => this.#wish === wish && (this.unit.find(".pause").hidden = false), 600);
    return wish;
  }

  #show(place, by = 1) {
    this.stay();
    const unit = this.#units[place];
    scrollTo(0, 0);
    // The first frame leaves out the answers below the current one, which is most of the layout.
    unit.main.classList.add("arriving");
    this.unit.main.replaceWith(unit.main);
    this.#place = place;
    unit.current.item.removeAttribute("aria-current");
    unit.goTo(by < 0 ? unit.steps.at(-1) : (unit.steps.find((step) => !step.value) ?? unit.steps[0]), by);
    this.#onShow(unit);
    afterPaint(() => {
      unit.main.classList.remove("arriving");
      history.replaceState(null, "", this.unit.main.dataset.url);
    });
  }
}
