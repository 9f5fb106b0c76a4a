// Sends judgments to the server in the order given, and keeps trying until each is confirmed.

const LONGEST_PAUSE = 5000;
const UNREACHABLE = "The server can’t be reached. Keep this page open: your work is sent as soon as it can be.";
const SIGNED_OUT =
  "The server doesn’t recognise this page any more. Keep it open, and open your private link in another tab.";

export class Outbox {
  #url;
  #report;
  #waiting = new Map();
  #sending = null;

  /** `report(state, message)` hears "saving", "saved", "waiting" or "rejected". */
  constructor(url, report) {
    this.#url = url;
    this.#report = report;
    addEventListener("beforeunload", (event) => {
      if (this.#waiting.size) event.preventDefault();
    });
  }

  add(name, value) {
    this.#waiting.set(name, value);
    this.#sending ??= this.#drain();
  }

  /** Resolves once nothing is waiting. */
  async flushed() {
    await this.#sending;
  }

  // One request at a time, so that a correction can't overtake what it corrects.
  async #drain() {
    let pause = 250;
    this.#report("saving");
    while (this.#waiting.size) {
      const batch = [...this.#waiting];
      try {
        const problem = await this.#send(batch);
        for (const [name, value] of batch) {
          if (this.#waiting.get(name) === value) this.#waiting.delete(name);
        }
        if (problem) this.#report("rejected", problem);
        else if (!this.#waiting.size) this.#report("saved");
      } catch (error) {
        this.#report("waiting", error.message === SIGNED_OUT ? SIGNED_OUT : UNREACHABLE);
        await new Promise((resume) => setTimeout(resume, pause));
        pause = Math.min(pause * 2, LONGEST_PAUSE);
      }
    }
    this.#sending = null;
  }

  async #send(batch) {
    const response = await fetch(this.#url, {
      method: "POST",
      headers: {
        Accept: "application/json",
        // From the cookie, which another tab may have renewed since this page was loaded.
        "X-CSRFToken": document.cookie.match(/(?:^|; )nunchi_csrf=([^;]*)/)?.[1] ?? "",
      },
      body: new URLSearchParams(batch),
      keepalive: true,
    });
    if ([403, 404].includes(response.status)) throw new Error(SIGNED_OUT);
    // Only Nunchi's own reply confirms a save. A proxy's page may have any status.
    const { problem } = await response.json();
    if (typeof problem !== "string") throw new Error(UNREACHABLE);
    return problem;
  }
}
