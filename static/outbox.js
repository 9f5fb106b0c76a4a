// Keeps what an assessor entered in the browser's storage until the server has confirmed it.
//
// Each entry has a key of its own, so tabs never overwrite each other's. Any tab of the same desk
// sends all that is waiting, oldest first, and the server knows an entry that it has had before.

import { afterPaint } from "./later.js";

const BATCH = 40;
const TIMEOUT = 30_000;
const LONGEST_PAUSE = 3000;

/** Half a surrogate pair is not text, and the server would refuse the whole batch for it. */
function wellFormed(_name, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}

/** localStorage, and memory where that is full or forbidden. */
export class Shelf {
  #prefix;
  #memory = new Map();

  constructor(prefix) {
    this.#prefix = prefix;
  }

  get isDurable() {
    return this.#memory.size === 0;
  }

  put(item) {
    try {
      localStorage.setItem(this.#prefix + item.id, JSON.stringify(item));
    } catch {
      this.#memory.set(item.id, item);
    }
  }

  remove({ id }) {
    if (!this.#memory.delete(id)) localStorage.removeItem(this.#prefix + id);
  }

  all() {
    const items = [...this.#memory.values()];
    try {
      for (const [key, value] of Object.entries(localStorage)) {
        if (key.startsWith(this.#prefix)) items.push(JSON.parse(value));
      }
    } catch {
      // Forbidden, so there is nothing in it.
    }
    return items.sort((a, b) => (a.id < b.id ? -1 : 1));
  }
}

/** Fires "change" whenever its state may have changed, and "reply" with each batch that arrives. */
export class Outbox extends EventTarget {
  /** Why entries are held up: "unreachable", "signedOut" or "closed". */
  trouble = null;
  #url;
  #shelf;
  #sending = null;
  #wake = () => {};

  constructor(url, desk) {
    super();
    this.#url = url;
    this.#shelf = new Shelf(`nunchi:${desk}:entry:`);
    addEventListener("online", () => this.#wake());
    addEventListener("storage", () => this.#changed());
    addEventListener("beforeunload", (event) => {
      if (!this.isDurable) event.preventDefault();
    });
    // On coming back, for what a closed tab left behind. On leaving, because frames stop then.
    document.addEventListener("visibilitychange", () => this.flush());
  }

  get waiting() {
    return this.#shelf.all();
  }

  get isDurable() {
    return this.#shelf.isDurable;
  }

  add(entry) {
    // After the last one waiting, even if the clock has been set back.
    const moment = Math.max(Date.now(), parseInt(this.waiting.at(-1)?.id ?? 0, 10) + 1);
    const luck = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.#shelf.put({ ...entry, id: `${String(moment).padStart(15, "0")}-${luck}` });
    this.#changed();
    afterPaint(() => this.flush());
  }

  /** Resolves once nothing is waiting. */
  flush() {
    if (this.waiting.length) this.#sending ??= this.#drain();
    return this.#sending ?? Promise.resolve();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  async #drain() {
    let pause = 250;
    for (let batch; (batch = this.waiting.slice(0, BATCH)).length; this.#changed()) {
      const { reply, trouble } = await this.#send(batch);
      this.trouble = trouble;
      if (reply) {
        // Listeners keep a notice of any refusal before the entry itself is let go.
        this.dispatchEvent(new CustomEvent("reply", { detail: { batch, ...reply } }));
        for (const entry of batch) this.#shelf.remove(entry);
        pause = 250;
      } else {
        this.#changed();
        await new Promise((resume) => setTimeout((this.#wake = resume), pause));
        pause = Math.min(pause * 2, LONGEST_PAUSE);
      }
    }
    this.#sending = this.trouble = null;
    this.#changed();
  }

  async #send(batch) {
    const body = JSON.stringify(batch, wellFormed);
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          // From the cookie, which another tab may have renewed since this page was loaded.
          "X-CSRFToken": document.cookie.match(/(?:^|; )nunchi_csrf=([^;]*)/)?.[1] ?? "",
        },
        body,
        // Outlives a closing tab, but browsers allow that only for small requests.
        keepalive: body.length < 10_000,
        signal: AbortSignal.timeout(TIMEOUT),
      });
      if ([403, 404].includes(response.status)) return { trouble: "signedOut" };
      if (response.status === 423) return { trouble: "closed" };
      // Only Nunchi's own reply confirms a save. A proxy's page may have any status.
      const reply = await response.json();
      if (reply.outcomes.length === batch.length) return { reply, trouble: null };
    } catch {
      // The same as no reply at all.
    }
    return { trouble: "unreachable" };
  }
}
