// Turns a task's plain form into a desk: one decision at a time, one key each.

import { takeSeconds } from "./clock.js";
import { outbox, say } from "./frame.js";
import { Journey } from "./journey.js";
import { digitOf, letterOf } from "./keys.js";
import { openPopover } from "./popovers.js";
import { Unit } from "./unit.js";

const COMMENT_DELAY = 1500;
const root = document.documentElement;
const journey = new Journey(new Unit(document.querySelector("main"), outbox), outbox, (unit) => {
  drawRaw();
  say(unit.find(".unit").textContent);
});
let commentTimer;

function send(entry, { token, main } = journey.unit) {
  outbox.add({ task: token, url: main.dataset.url, ...entry });
}

function enter(field, text) {
  const [was, value] = [field.value, text.trim()];
  field.set(value);
  if (value === was) return;
  // The time spent on a comment belongs to the decision that follows it.
  const seconds = journey.unit.steps.includes(field) ? takeSeconds() : 0;
  send({ name: field.name, value, was, seconds, label: field.label });
}

/** Save whatever has been typed, or take it out of its box, so that no box misleads. */
function enterTyped() {
  clearTimeout(commentTimer);
  const { comments, steps } = journey.unit;
  for (const comment of comments) enter(comment, comment.typed.value);
  for (const step of steps.filter(({ typed }) => typed)) {
    if (step.typed.value && step.typed.checkValidity()) enter(step, String(step.typed.valueAsNumber));
    else step.set(step.value);
  }
}

function move(by, onward = () => journey.forward()) {
  const { unit } = journey;
  enterTyped();
  if (journey.isLeaving) return by < 0 && journey.stay();
  let step = unit.steps[unit.steps.indexOf(unit.current) + by];
  if (by > 0 && unit.find(".next").hidden) step ??= unit.steps.find(({ value }) => !value);
  if (step) unit.goTo(step);
  else if (by > 0) onward();
  else journey.back();
}

/** Returns whether the decision was taken. */
function decide(input) {
  const { unit } = journey;
  const step = unit.current;
  // While a unit is being left, a key that is meant for the next one must not change it.
  if (journey.isLeaving || input.matches(":disabled")) return false;
  if (!unit.isInView) {
    // The assessor has scrolled on, and may mean the answer that they are looking at.
    unit.reveal();
    step.item.animate({ backgroundColor: ["var(--warning)", "var(--card)"] }, 900);
    return false;
  }
  if (!input.value || !input.reportValidity()) return false;
  enter(step, input === step.typed ? String(input.valueAsNumber) : input.value);
  say(step.label);
  // In practice the answer stays, for its feedback.
  const stays = step.item.querySelector(".feedback") && step === unit.stepsOf(step.item).at(-1);
  if (!stays) move(1);
  return true;
}

function drawRaw() {
  journey.unit.find("[data-do=raw]").setAttribute("aria-pressed", root.classList.contains("show-raw"));
}

function ask(id, selector) {
  const { unit } = journey;
  if (!unit.find(`[popovertarget=${id}].plain:not(.dialog *)`) || (id === "skip" && unit.isDone)) return;
  unit.find(`#${id}`).showPopover();
  unit.find(`#${id} ${selector}`).focus();
}

const actions = {
  back: () => move(-1),
  forward: () => move(1, () => journey.retrace()),
  onward() {
    enterTyped();
    journey.forward();
  },
  typed: () => decide(journey.unit.current.typed),
  raw() {
    root.classList.toggle("show-raw");
    drawRaw();
    journey.unit.reveal();
  },
  comment() {
    const box = journey.unit.current.item.querySelector(".comment");
    if (!box) return;
    box.open = true;
    box.querySelector("textarea").focus();
  },
  skip() {
    const { unit } = journey;
    unit.find("#skip").hidePopover();
    enterTyped();
    send({ name: "skip", value: "", seconds: takeSeconds(), label: unit.find("#skip h2").textContent });
    unit.find(".next").hidden = false;
    journey.forward();
  },
  flag() {
    const { unit } = journey;
    const reason = unit.find("#flag textarea");
    send({ name: "flag", value: reason.value, label: reason.value });
    reason.value = "";
    unit.find("#flag").hidePopover();
    unit.find(".flagged").hidden = false;
    say(unit.find(".flagged").textContent);
  },
};

const letters = {
  c: actions.comment,
  r: actions.raw,
  s: () => ask("skip", ".primary"),
  f: () => ask("flag", "textarea"),
};

function actionInText({ key, shiftKey, target, keyCode }) {
  // An input method uses Enter and Escape itself while it composes. Safari tells that only by 229.
  if (keyCode === 229 || shiftKey) return null;
  if (target.closest("#flag")) return key === "Enter" ? actions.flag : null;
  return key === "Enter" || key === "Escape" ? () => journey.unit.goTo(journey.unit.current) : null;
}

function actionFor(event) {
  const { key, target } = event;
  if (target.matches("textarea")) return event.isComposing ? null : actionInText(event);
  if (openPopover()) return null;
  const { current } = journey.unit;
  const typing = target === current.typed;
  const pressed = (!typing && digitOf(event)) || letterOf(event);
  if (pressed) {
    const input = current.inputs.find((other) => other.dataset.key === pressed);
    return input ? () => decide(input) : letters[pressed];
  }
  if (key === "Enter" && !target.matches("a, button, summary")) {
    const isShown = current.value && current.item.querySelector(".feedback") && current.typed?.value !== "";
    if (typing && !(isShown && target.value === current.value)) return actions.typed;
    return current.value ? actions.forward : null;
  }
  // The arrows move within a group of radio buttons.
  if (target.closest(".aside")) return null;
  const scrolls = Boolean(target.closest(".unit")) && target.scrollHeight > target.clientHeight;
  const sideways = typing || target.matches("table, math");
  if ((key === "ArrowUp" && !scrolls) || (key === "ArrowLeft" && !sideways)) return actions.back;
  if ((key === "ArrowDown" && !scrolls) || (key === "ArrowRight" && !sideways)) return actions.forward;
  return null;
}

addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not rate a whole unit.
  if (!event.repeat) action();
});

addEventListener("click", (event) => {
  const { target } = event;
  const { unit } = journey;
  const item = target.closest(".item");
  const action = actions[target.closest("[data-do]")?.dataset.do];
  if (action) {
    event.preventDefault();
    action();
  } else if (target.dataset.key) {
    // The second click of a double click would land on the next answer's button.
    const step = unit.current;
    if (event.detail <= 1) decide(target);
    setTimeout(() => step.set(step.value));
  } else if (item?.isConnected && item !== unit.current.item && !target.closest("fieldset, details")) {
    if (getSelection().isCollapsed) unit.goTo(unit.stepsOf(item)[0]);
  }
});

addEventListener("input", ({ target }) => {
  clearTimeout(commentTimer);
  const comment = journey.unit.comments.find(({ typed }) => typed === target);
  if (comment) commentTimer = setTimeout(() => enter(comment, target.value), COMMENT_DELAY);
});
addEventListener("change", ({ target }) => {
  const aside = journey.unit.asides.find(({ inputs }) => inputs.includes(target));
  if (aside) enter(aside, target.value);
  if (target.matches("textarea, [type=number]")) enterTyped();
});
addEventListener("pagehide", () => {
  enterTyped();
  outbox.flush();
});
addEventListener("submit", (event) => event.target.id === "work" && event.preventDefault());
addEventListener(
  "toggle",
  ({ target, newState }) => {
    if (!target.hasAttribute("popover") || !target.isConnected) return;
    if (newState === "open") target.querySelector("textarea, .primary")?.focus();
    else if (!document.activeElement.matches("textarea")) journey.unit.goTo(journey.unit.current);
  },
  { capture: true },
);

outbox.addEventListener("change", () => journey.unit.draw());
outbox.addEventListener("reply", ({ detail: { batch, outcomes, feedback, ended } }) => {
  batch.forEach(({ id, task, name, was }, place) => {
    const { problem, stored } = outcomes[place];
    const isLatest = outbox.waiting.findLast((entry) => entry.name === name)?.id === id;
    if (!problem || !isLatest) return;
    for (const unit of journey.unitsOf(task)) {
      const field = unit.field(name);
      if (stored && unit.comments.includes(field)) {
        // Two comments needn't compete, so both are kept.
        field.set(`${stored}\n${field.typed.value}`.trimEnd());
        send({ name, value: field.value, was: stored, label: field.label }, unit);
      } else {
        // The page must not go on showing what the server has refused.
        field?.set(stored ?? was);
      }
    }
  });
  for (const unit of new Set(batch.flatMap(({ task }) => journey.unitsOf(task)))) {
    for (const { name, item } of unit.comments.filter((comment) => comment.name in feedback)) {
      const box = item.querySelector(".feedback");
      box.innerHTML = feedback[name];
      if (item.hasAttribute("aria-current")) box.scrollIntoView({ block: "nearest" });
    }
  }
  if (ended) journey.leaveBy(journey.unit.find(".next"));
  else journey.fetchAhead();
});

history.scrollRestoration = "manual";
const { unit } = journey;
const wasLeftWaiting = outbox.waiting.some(({ task }) => task === unit.token);
unit.goTo(location.hash === "#last" || (unit.isDone && wasLeftWaiting) ? unit.steps.at(-1) : unit.current);
if (!("closed" in unit.main.dataset)) journey.fetchAhead();
