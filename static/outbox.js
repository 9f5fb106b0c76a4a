// Keeps what an assessor entered in the browser's storage until the server has confirmed it.
//
// Each entry has a key of its own, so tabs never overwrite each other's. Any tab of the same desk
// sends all that is waiting, oldest first, and the server knows an entry that it has had before.
// Text that is still being typed is a draft, which is rewritten until it becomes an entry.

import { afterPaint } from "./later.js";

const BATCH = 40;
const TIMEOUT = 30_000;
const LONGEST_PAUSE = 3000;
const TYPING_PAUSE = 1500;
/** When this page was asked for. */
const ASKED_AT = Date.now() - performance.now();

/** Half a surrogate pair is not text, and the server would refuse the whole batch for it. */
function wellFormed(_name, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}

function randomId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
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
      this.#memory.delete(item.id);
    } catch {
      this.remove(item);
      this.#memory.set(item.id, item);
    }
  }

  remove({ id }) {
    this.#memory.delete(id);
    try {
      localStorage.removeItem(this.#prefix + id);
    } catch {
      // Forbidden, so it was only in memory.
    }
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

/** The desks for which this browser holds entries or drafts. */
export function desksWithEntries() {
  try {
    const desks = Object.keys(localStorage).map((key) => key.match(/^nunchi:([0-9a-f]{24}):(entry|draft):/)?.[1]);
    return new Set(desks.filter(Boolean));
  } catch {
    return new Set();
  }
}

/** Fires "change" whenever its state may have changed, and "reply" with each batch that arrives. */
export class Outbox extends EventTarget {
  /** Why entries are held up: "unreachable", "signedOut" or "closed". */
  trouble = null;
  #url;
  #entries;
  #drafts;
  #confirmed;
  #draftId = randomId();
  #typing;
  #sending = null;
  #wake = () => {};
  #isLeft;

  /** One that `isLeft` by its assessor gives up where the server refuses it, and keeps its entries. */
  constructor(url, desk, { isLeft = false } = {}) {
    super();
    this.#isLeft = isLeft;
    this.#url = url;
    this.#entries = new Shelf(`nunchi:${desk}:entry:`);
    this.#drafts = new Shelf(`nunchi:${desk}:draft:`);
    this.#confirmed = new Shelf(`nunchi:${desk}:confirmed:`);
    for (const entry of this.#confirmed.all()) {
      if (entry.at < ASKED_AT) this.#confirmed.remove(entry);
    }
    addEventListener("online", () => this.#wake());
    addEventListener("storage", () => this.#changed());
    addEventListener("beforeunload", (event) => {
      if (!this.isDurable) event.preventDefault();
    });
    // On coming back, for what a closed tab left behind. On leaving, because frames stop then.
    document.addEventListener("visibilitychange", () => this.flush());
  }

  get waiting() {
    return [...this.#entries.all(), ...this.#drafts.all()];
  }

  /** What any tab has had confirmed since this page was asked for, which its HTML may therefore lack. */
  get confirmed() {
    return this.#confirmed.all();
  }

  get isDurable() {
    return this.#entries.isDurable && this.#drafts.isDurable;
  }

  add(entry) {
    this.#queueDrafts();
    this.#queue(entry);
    this.#changed();
    afterPaint(() => this.flush());
  }

  /** Keep an entry that the next key may replace, and send it when the typing pauses. */
  draft(entry) {
    const earlier = this.#drafts.all().find(({ id, name }) => id === this.#draftId && name === entry.name);
    if (!earlier) this.#queueDrafts();
    this.#drafts.put({ ...entry, was: (earlier ?? entry).was, id: this.#draftId });
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.flush(), TYPING_PAUSE);
    this.#changed();
  }

  /** Resolves once no entry is waiting. */
  flush() {
    this.#queueDrafts();
    if (this.#entries.all().length) this.#sending ??= this.#drain();
    return this.#sending ?? Promise.resolve();
  }

  /** Every tab's, because one that has crashed can't queue its own. */
  #queueDrafts() {
    for (const draft of this.#drafts.all()) {
      this.#queue(draft);
      this.#drafts.remove(draft);
    }
  }

  #queue(entry) {
    // After the last one waiting, even if the clock has been set back.
    const moment = Math.max(Date.now(), parseInt(this.#entries.all().at(-1)?.id ?? 0, 10) + 1);
    this.#entries.put({ ...entry, id: `${String(moment).padStart(15, "0")}-${randomId()}` });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  async #drain() {
    let pause = 250;
    for (let batch; (batch = this.#entries.all().slice(0, BATCH)).length; this.#changed()) {
      const { reply, trouble } = await this.#send(batch);
      this.trouble = trouble;
      if (reply) {
        // Listeners keep a notice of any refusal before the entry itself is let go.
        this.dispatchEvent(new CustomEvent("reply", { detail: { batch, ...reply } }));
        this.#letGo(batch, reply.outcomes);
        pause = 250;
      } else if (this.#isLeft && trouble !== "unreachable") {
        break;
      } else {
        this.#changed();
        await new Promise((resume) => setTimeout((this.#wake = resume), pause));
        pause = Math.min(pause * 2, LONGEST_PAUSE);
      }
    }
    this.#sending = this.trouble = null;
    this.#changed();
  }

  #letGo(batch, outcomes) {
    batch.forEach((entry, place) => {
      const { problem, stored } = outcomes[place];
      if (!problem) this.#confirmed.put({ ...entry, stored, at: Date.now() });
      this.#entries.remove(entry);
    });
    for (const entry of this.#confirmed.all().slice(0, -BATCH)) this.#confirmed.remove(entry);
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
