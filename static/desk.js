// Turns a task's plain form into a desk: one decision at a time, one key each.

import { takeSeconds } from "./clock.js";
import { goLive, isLive, outbox, say } from "./frame.js";
import { Journey } from "./journey.js";
import { digitOf, isChord, letterOf } from "./keys.js";
import { openPopover } from "./popovers.js";
import { showUnseen } from "./sight.js";
import { Unit } from "./unit.js";

const CLICKABLE = "main :is(button, summary, [type=radio], [type=checkbox])";
/** Milliseconds in which nobody reads what a click has brought up. */
const GLANCE = 250;
const root = document.documentElement;
const journey = new Journey(new Unit(document.querySelector("main"), outbox), outbox, (unit) => {
  drawRaw();
  say((unit.find(".now") ?? unit.find(".unit")).textContent);
});
/** What a control may use. */
const desk = { journey, enter, isStray, mayDecide, decide, commitAll };
let keyHasActed = false;
let clickDismisses = false;
let press = {};

/** Listen to the window, except while the page is a plain form. */
function on(type, listener, options) {
  addEventListener(type, (event) => isLive() && listener(event), options);
}

function addressed(entry) {
  const { token, main } = journey.unit;
  return { task: token, url: main.dataset.url, ...entry };
}

function send(entry) {
  outbox.add(addressed(entry));
}

function enter(field, text) {
  const { steps, comments } = journey.unit;
  const [was, value] = [field.value, text.trim()];
  field.show(value);
  if (value !== was) {
    // The time spent on a comment belongs to the decision that follows it.
    const seconds = steps.some(({ parts }) => parts.includes(field)) ? takeSeconds() : 0;
    const entry = { name: field.name, value, was, seconds, label: field.label };
    if (comments.includes(field)) outbox.draft(addressed(entry));
    else send(entry);
  }
  // Only now, so that after a fault above the plain form still takes the value for a change.
  field.set(value);
  journey.unit.draw();
}

function commitAll() {
  for (const step of journey.unit.steps) step.commit(desk);
}

function move(by, onward = () => journey.forward()) {
  const { unit } = journey;
  commitAll();
  if (journey.isLeaving) return by < 0 && journey.stay();
  let step = unit.steps[unit.steps.indexOf(unit.current) + by];
  if (by > 0 && unit.find(".next").hidden) step ??= unit.steps.find(({ value }) => !value);
  if (step) unit.goTo(step, by);
  else if (by > 0) onward();
  else journey.back();
}

/** Go to a neighbouring part of the current step, if it has one. */
function advance(by) {
  const { unit } = journey;
  const hasMoved = !journey.isLeaving && unit.current.advance(by);
  if (hasMoved) unit.goTo(unit.current);
  return hasMoved;
}

function flash(element) {
  element.animate({ backgroundColor: ["var(--warning)", "var(--card)"] }, 900);
}

/** Whether a click repeats the last one on something unread, and so doesn't count. The bar shows that. */
function isStray({ detail }) {
  const strays = detail > 1 && press.isBlind;
  if (strays) flash(journey.unit.find("fieldset.here"));
  return strays;
}

function mayDecide(input) {
  const { unit } = journey;
  const step = unit.current;
  // While a unit is being left, a key that is meant for the next one must not change it.
  if (journey.isLeaving) flash(unit.find("fieldset.here"));
  if (journey.isLeaving || input.matches(":disabled")) return false;
  if (unit.isInView) return true;
  // The assessor has scrolled on, and may mean the answer that they are looking at.
  showUnseen(step.item);
  flash(step.item);
  return false;
}

/** Take the current decision with this input, and move on. */
function decide(input) {
  const { unit } = journey;
  const step = unit.current;
  if (!mayDecide(input) || !input.value || !input.reportValidity()) return;
  enter(step.part, step.read(input));
  say(step.part.label);
  // In practice the answer stays, for its feedback.
  const stays = step.item.querySelector(".feedback") && step === unit.stepsOf(step.item).at(-1);
  if (!advance(1) && !stays) move(1);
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

function enterFlag(reason) {
  const { unit } = journey;
  enter(unit.flag, reason);
  unit.find("#flag").hidePopover();
  if (reason) say(unit.find(".flagged > span").textContent);
}

const actions = {
  back: () => advance(-1) || move(-1),
  forward: () => advance(1) || actions.pass(),
  pass: () => move(1, () => journey.retrace()),
  onward() {
    commitAll();
    journey.forward();
  },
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
    commitAll();
    send({ name: "skip", value: "", seconds: takeSeconds(), label: unit.find("#skip h2").textContent });
    unit.find(".next").hidden = false;
    journey.forward({ isSkip: true });
  },
  flag() {
    const reason = journey.unit.flag.askReason();
    if (reason) enterFlag(reason);
  },
  unflag: () => enterFlag(""),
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
  // An arrow would choose the next radio button behind it.
  if (openPopover()) return target.dataset.key && key.startsWith("Arrow") ? () => {} : null;
  const { current } = journey.unit;
  const own = current.actionFor(event, desk);
  if (own !== undefined) return own;
  const pressed = digitOf(event) || letterOf(event);
  if (pressed) return letters[pressed];
  if (key === "Enter" && !target.matches("a, button, summary")) return current.value ? actions.pass : null;
  // The arrows move within a group of radio buttons.
  if (target.closest(".aside")) return null;
  const scrolls = Boolean(target.closest(".unit, .clamped")) && target.scrollHeight > target.clientHeight;
  const sideways = target.matches("table, math");
  if ((key === "ArrowUp" && !scrolls) || (key === "ArrowLeft" && !sideways)) return actions.back;
  if ((key === "ArrowDown" && !scrolls) || (key === "ArrowRight" && !sideways)) return actions.forward;
  return null;
}

on("keydown", (event) => {
  const action = isChord(event) ? null : actionFor(event);
  if (!event.repeat) keyHasActed = Boolean(action);
  // A key that is held down must not rate a whole unit, or go on typing in the box that it led to.
  if (action || keyHasActed) event.preventDefault();
  if (!event.repeat) action?.();
});

for (const type of ["click", "beforeinput", "input", "change"]) {
  on(type, (event) => journey.unit.steps.find(({ box }) => box.contains(event.target))?.handle(event, desk));
}

on("pointerdown", ({ timeStamp }) => {
  const { item } = journey.unit.current;
  press = { item, timeStamp, isBlind: item !== press.item || timeStamp - press.timeStamp < GLANCE };
  clickDismisses = Boolean(openPopover());
});
on("click", (event) => {
  const { target, detail } = event;
  const { unit } = journey;
  const item = target.closest(".item");
  const link = target.closest(".top a[href], main a[href]");
  const action = actions[target.closest("[data-do]")?.dataset.do];
  if (action) {
    event.preventDefault();
    action();
  } else if (link && !isChord(event) && !event.shiftKey) {
    event.preventDefault();
    commitAll();
    journey.leaveBy(link);
  } else if ("key" in target.dataset) {
    const step = unit.current;
    if (!detail || !(clickDismisses || isStray(event))) step.choose(target, desk);
    setTimeout(() => step.restore());
  } else if (item?.isConnected && item !== unit.current.item && !target.closest("fieldset, .comment")) {
    if (getSelection().isCollapsed) unit.goTo(unit.stepsOf(item)[0]);
  }
  // A clicked control must not keep the focus, or Space and the arrows would work it instead of scrolling.
  if (detail) setTimeout(() => document.activeElement.matches(CLICKABLE) && !openPopover() && journey.unit.focus());
});

on("input", ({ target }) => {
  const comment = journey.unit.comments.find(({ typed }) => typed === target);
  if (comment) enter(comment, target.value);
});
on("change", ({ target }) => {
  const aside = journey.unit.asides.find(({ inputs }) => inputs.includes(target));
  if (aside) enter(aside, target.value);
  if (target.matches("textarea")) outbox.flush();
});
on("leave", commitAll);
on("pagehide", () => {
  commitAll();
  outbox.flush();
});
on("submit", (event) => event.target.id === "work" && event.preventDefault());
on(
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
  const { waiting } = outbox;
  batch.forEach(({ id, task, name, was }, place) => {
    const { problem, stored } = outcomes[place];
    const isLatest = waiting.findLast((entry) => entry.task === task && entry.name === name)?.id === id;
    if (!isLatest || !(problem || stored)) return;
    for (const field of journey.unitsOf(task).flatMap((unit) => unit.field(name) ?? [])) {
      const text = field.typed?.value ?? "";
      // The page must not go on showing what the server has refused, or has joined to another comment.
      field.set(stored ?? was);
      // Someone who paused after a space is about to type the next word.
      if (!problem && field.typed) field.typed.value += text.slice(text.trimEnd().length);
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

/** Take over from the plain form, with what has been entered on it so far. */
function start() {
  const { unit } = journey;
  const typing = unit.fields.find(({ typed }) => typed === document.activeElement);
  const wasLeftWaiting = [...outbox.confirmed, ...outbox.waiting].some(({ task }) => task === unit.token);
  for (const [field, text] of unit.early) {
    field.show(text);
    field.takeOver(text, desk);
  }
  const atEnd = location.hash === "#last" || (unit.isDone && (wasLeftWaiting || unit.early.length));
  history.scrollRestoration = "manual";
  if (typing) {
    // The keys that follow belong in this box, and must not rate.
    unit.current = unit.steps.includes(typing) ? typing : unit.stepsOf(typing.item)[0];
    unit.draw();
  } else {
    unit.goTo(atEnd ? unit.steps.at(-1) : (unit.steps.find(({ value }) => !value) ?? unit.current), atEnd ? -1 : 1);
  }
  if (!("closed" in unit.main.dataset)) journey.fetchAhead();
}

if (goLive()) start();
