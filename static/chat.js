// Conversations, steps and documents: their keys, and fetching the folds that are too long to come with a page.

import { digitOf, isChord, letterOf } from "./keys.js";
import { openPopover } from "./popovers.js";

const TIMEOUT = 60_000;
const fetching = new WeakMap();
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const numberBox = (item) => item.querySelector("fieldset.here [type=number]");
/** Whether the item has the keys. While a fold loads, the assessor may move on, or begin a comment. */
const isAt = (item) => item.matches("[aria-current]") && !openPopover() && !document.activeElement.matches("textarea");

async function fill(entries, link) {
  link.textContent = link.dataset.waiting;
  try {
    const response = await fetch(link.href, { signal: AbortSignal.timeout(TIMEOUT) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    entries.replaceChildren(...page.querySelector(".whole > .entries").childNodes);
  } catch {
    link.textContent = link.dataset.failed;
    link.parentElement.setAttribute("role", "alert");
  }
}

/** Open a fold, and resolve once its entries are there or could not be had. */
function open(fold) {
  fold.open = true;
  const link = fold.querySelector(":scope > .entries > .unfetched > a");
  if (link && !fetching.has(fold)) fetching.set(fold, fill(fold.lastElementChild, link).then(() => fetching.delete(fold)));
  return fetching.get(fold);
}

/** Show a part, and have a screen reader read on from there. Its summary would take Space for itself. */
function goTo(part, block) {
  part.lastElementChild.focus({ preventScroll: true });
  part.scrollIntoView({ block });
}

/** Give the focus back after closing something, with the reply in view. */
function goBack(item) {
  (numberBox(item) ?? item).focus({ preventScroll: true });
  item.querySelector(".rated")?.scrollIntoView({ block: "nearest" });
}

async function toggle(item, folds, opens = folds.some((fold) => !fold.open)) {
  if (!opens) {
    for (const fold of folds) fold.open = false;
    return goBack(item);
  }
  await Promise.all(folds.map(open));
  if (folds[0]?.open && isAt(item)) goTo(folds[0], "nearest");
}

function unclamp(parent, whole = !parent.classList.contains("unclamped")) {
  parent.classList.toggle("unclamped", whole);
  for (const button of all(parent, ".unclamp")) button.setAttribute("aria-pressed", whole);
}

function toggleEarlier(item) {
  const parts = [item, ...all(document, ".later-turn")];
  const opens = !item.classList.contains("unclamped");
  for (const part of parts) unclamp(part, opens);
  toggle(item, parts.flatMap((part) => all(part, "[data-letter=e]")), opens);
}

/** Close the step or document that is being read, and open its neighbour. */
async function walk(item, by) {
  const folds = all(item, "[data-letter=t], [data-letter=d]");
  const unopened = folds.every((fold) => !fold.open);
  await Promise.all(folds.filter((fold) => fold.open || unopened).map(open));
  if (!isAt(item)) return;
  const steps = folds.flatMap((fold) => (fold.open ? all(fold, ".step") : []));
  const from = steps.find((step) => step.contains(document.activeElement)) ?? steps.findLast((step) => step.open);
  const to = from ? steps[steps.indexOf(from) + by * from.open] : steps.at(by > 0 ? 0 : -1);
  if (from) from.open = false;
  if (to) {
    to.open = true;
    goTo(to, "nearest");
    // A long one is read from its start.
    if (to.offsetHeight > innerHeight / 2) to.scrollIntoView({ block: "start" });
  } else if (from) {
    goBack(item);
  }
}

addEventListener("keydown", (event) => {
  const [item, letter] = [document.querySelector(".live .item[aria-current]"), letterOf(event)];
  if (!item || isChord(event) || !isAt(item)) return;
  if (digitOf(event) && event.target.closest(".drawer") && numberBox(item)) {
    numberBox(item).focus({ preventScroll: true });
    numberBox(item).select();
  }
  if (!letter || !"etdwjk".includes(letter)) return;
  event.preventDefault();
  if (letter === "j" || letter === "k") walk(item, letter === "j" ? 1 : -1);
  else if (event.repeat) return;
  else if (letter === "e") toggleEarlier(item);
  else if (item.querySelector(`[data-letter=${letter}]`)) toggle(item, all(item, `[data-letter=${letter}]`));
});

addEventListener(
  "click",
  (event) => {
    const { target } = event;
    if (target.closest(".unclamp")) unclamp(target.closest(".item, .unit") ?? target.closest(".chat, .card, main"));
    if (!target.matches(".unfetched > a")) return;
    // Before the desk, which would leave the page by this link.
    event.preventDefault();
    event.stopImmediatePropagation();
    open(target.closest(".drawer"));
  },
  true,
);

function listKeys() {
  const [keys, list] = [document.getElementById("chat-keys"), document.querySelector("#guide .scripted dl")];
  if (keys && list && !list.matches(".with-chat")) {
    list.classList.add("with-chat");
    list.append(keys.content.cloneNode(true));
  }
}

addEventListener(
  "toggle",
  ({ target }) => {
    if (target.matches(".drawer[open]")) open(target);
    if (target.id === "guide") listKeys();
  },
  true,
);
listKeys();

// A page that began with a plain unit imports this before it shows the first that is not.
if (!document.querySelector("link[href$='/chat.css']")) {
  await new Promise((onload, onerror) => {
    const href = new URL("chat.css", import.meta.url);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
}
