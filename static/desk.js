// Turns the task's plain form into a desk: one decision at a time, one key each.

import { Outbox } from "./outbox.js";

const byId = (id) => document.getElementById(id);
const form = byId("work");
const items = [...form.querySelectorAll(".item")];
const steps = [...form.querySelectorAll("fieldset")].map((fieldset) => {
  const input = fieldset.querySelector(":checked, [type=number]");
  return { fieldset, item: fieldset.closest(".item"), given: input?.value ? markOf(input) : "" };
});
const outbox = new Outbox(form.action, showSaving);

let current;
let leaving = false;
let rejected = false;

function markOf(input) {
  return input.dataset.mark ?? input.value;
}

function showSaving(state, message) {
  // After a rejection the page no longer shows what is stored, so the message stays.
  if (rejected) return;
  rejected = state === "rejected";
  byId("saving").dataset.state = message ? "waiting" : state;
  byId("saving").textContent = message ? "Not saved" : state === "saved" ? "Saved" : "Saving…";
  byId("problem").textContent = message ?? "";
  byId("problem").hidden = !message;
}

function addMark(parent, step) {
  const mark = Object.assign(document.createElement("button"), { type: "button", className: "mark" });
  mark.addEventListener("click", () => goTo(step));
  parent.append(mark);
  return mark;
}

function drawMark(mark, { text, label, given, here }) {
  mark.textContent = text;
  mark.ariaLabel = label;
  mark.classList.toggle("given", given);
  mark.classList.toggle("here", here);
}

function draw() {
  for (const step of steps) {
    const { name = "" } = step.fieldset.dataset;
    step.fieldset.classList.toggle("here", step === current);
    step.mark.hidden = !step.given && !(name && step.item === current.item);
    drawMark(step.mark, {
      text: `${name} ${step.given}`.trim(),
      label: `${name} ${step.given || "undecided"}`.trim(),
      given: Boolean(step.given),
      here: Boolean(name) && step === current,
    });
  }
  items.forEach((item, place) => {
    const own = steps.filter((step) => step.item === item);
    const given = own.every((step) => step.given);
    const here = item === current.item;
    const short = own.length === 1 && own[0].given.length <= 4;
    item.ariaCurrent = here ? "true" : null;
    drawMark(itemMarks[place], {
      text: given ? (short ? own[0].given : "✓") : "·",
      label: `${item.querySelector("h2").textContent}: ${given ? "done" : "undecided"}`,
      given,
      here,
    });
  });
  const done = steps.every((step) => step.given);
  byId("next").hidden = !done;
  byId("back").disabled = current === steps[0] && !byId("previous");
  byId("forward").disabled = current === steps.at(-1) && !done;
  document.documentElement.style.setProperty("--bar", `${current.fieldset.offsetHeight}px`);
}

/** The current item's top and bottom, and those of the part of the window that shows items. */
function geometry() {
  const unit = document.querySelector(".unit").getBoundingClientRect();
  const { top, bottom, left } = current.item.getBoundingClientRect();
  // On a narrow screen the unit is above the answers, not beside them.
  const ceiling = unit.right > left ? unit.bottom + 8 : form.querySelector(".pinned").getBoundingClientRect().bottom;
  return { top, bottom, ceiling, floor: current.fieldset.getBoundingClientRect().top };
}

function reveal() {
  const { top, bottom, ceiling, floor } = geometry();
  if (top < ceiling - 1 || bottom > floor) scrollBy(0, top - ceiling - 3);
}

function isInView() {
  const { top, bottom, ceiling, floor } = geometry();
  return Math.min(bottom, floor) - Math.max(top, ceiling) >= Math.min(60, floor - ceiling - 10);
}

function goTo(step) {
  if (leaving) return;
  const sameItem = step.item === current?.item;
  current = step;
  draw();
  const typed = step.fieldset.querySelector("[type=number]");
  (typed ?? step.item).focus({ preventScroll: true });
  typed?.select();
  if (!sameItem) reveal();
}

async function leave(link) {
  // Keys are ignored from here on: one meant for the next unit must not change this one.
  leaving = true;
  document.activeElement.blur();
  await outbox.flushed();
  if (rejected) leaving = false;
  else location.assign(link.href);
}

function back() {
  const step = steps[steps.indexOf(current) - 1];
  if (step) goTo(step);
  else if (byId("previous")) leave(byId("previous"));
}

function forward() {
  const step = steps[steps.indexOf(current) + 1] ?? steps.find((other) => !other.given);
  if (step) goTo(step);
  else leave(byId("next"));
}

function store(input) {
  const step = steps.find((other) => other.fieldset.contains(input));
  if (input.type === "radio") input.checked = true;
  else input.value = input.valueAsNumber;
  step.given = markOf(input);
  outbox.add(input.name, input.value);
  draw();
}

/** Returns whether the decision was taken. */
function decide(input) {
  if (!isInView()) {
    // The assessor has scrolled on, and may mean the answer that they are looking at.
    reveal();
    current.item.animate({ backgroundColor: ["var(--warning)", "var(--card)"] }, 900);
    return false;
  }
  if (!input.value || !input.reportValidity()) return false;
  store(input);
  forward();
  return true;
}

// By the key's place, so that the numpad, AZERTY and a Korean input method all work.
function digitOf(event) {
  return event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? event.key.match(/^\d$/)?.[0];
}

function actionFor(event) {
  const typing = event.target.type === "number";
  const digit = typing ? undefined : digitOf(event);
  if (event.key.toLowerCase() === "g" || (event.code === "KeyG" && !/^[a-z]$/i.test(event.key))) {
    return () => byId("guide").togglePopover();
  }
  if (leaving || byId("guide").matches(":popover-open")) return null;
  if (digit) {
    const input = current.fieldset.querySelector(`[data-key="${digit}"]`);
    return input && (() => decide(input));
  }
  if (typing && event.key === "Enter") return () => decide(event.target);
  const scrollsUnit = Boolean(event.target.closest(".unit")) && event.target.scrollHeight > event.target.clientHeight;
  if ((event.key === "ArrowUp" && !scrollsUnit) || (event.key === "ArrowLeft" && !typing)) return back;
  if ((event.key === "ArrowDown" && !scrollsUnit) || (event.key === "ArrowRight" && !typing)) return forward;
  return null;
}

addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not rate a whole unit.
  if (!event.repeat) action();
});

form.addEventListener("click", (event) => {
  const item = event.target.closest(".item");
  if (event.target.type === "radio") {
    // The second click of a double click would land on the next answer's button.
    if (leaving || event.detail > 1 || !decide(event.target)) event.preventDefault();
  } else if (event.target.closest(".typed button")) {
    if (!leaving) decide(current.fieldset.querySelector("input"));
  } else if (item && item !== current.item && !event.target.closest("fieldset") && getSelection().isCollapsed) {
    goTo(steps.find((step) => step.item === item));
  }
});
// A number that is left in its box is saved or taken out, so the box never misleads.
form.addEventListener("focusout", ({ target }) => {
  const step = target.type === "number" && steps.find((other) => other.fieldset.contains(target));
  if (!step || target.value === step.given) return;
  if (target.value && target.checkValidity()) store(target);
  else target.value = step.given;
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("back").addEventListener("click", back);
byId("forward").addEventListener("click", forward);
byId("guide").addEventListener("toggle", (event) => {
  if (event.newState === "open") event.target.focus();
  else goTo(current);
});
addEventListener("resize", draw);
addEventListener("pageshow", (event) => event.persisted && location.reload());

const itemMarks = items.map((item) => addMark(byId("marks"), steps.find((step) => step.item === item)));
for (const step of steps) step.mark = addMark(step.item.querySelector("header"), step);
history.scrollRestoration = "manual";
document.documentElement.classList.add("live");
goTo((location.hash !== "#last" && steps.find((step) => !step.given)) || steps.at(-1));
