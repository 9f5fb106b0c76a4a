// Whether the marked answer is on the screen, and scrolling it there.

import { openPopover } from "./popovers.js";

/** So many pixels of a text must show, unless it or the room is smaller. */
const ENOUGH = 60;
const ONE_LINE = 20;
/** A unit opens with the page's header showing if that leaves its first answer so much. */
const AMPLE = 200;
/** The texts that have been on the screen while they were marked. */
const seen = new WeakSet();

const box = (element) => element.getBoundingClientRect();
const textsOf = (item) => [...item.querySelectorAll(".texts > :is(div, ul)")];
/** In a chat, the reply that is judged. */
const replyOf = (text) => text.querySelector(".rated") ?? text;

/** The top and bottom of the part of the window in which nothing covers the item. */
function room(item) {
  const { left, right } = box(item);
  const middle = (left + right) / 2;
  let [ceiling, floor] = [0, innerHeight];
  for (const cover of document.querySelectorAll(".top, .unit, .now, .pinned, fieldset.here, #alerts")) {
    const [edges, { position }] = [box(cover), getComputedStyle(cover)];
    if (!edges.height || edges.left > middle || edges.right < middle) continue;
    if (position === "fixed") floor = Math.min(floor, edges.top);
    else if (position === "sticky") ceiling = Math.max(ceiling, edges.bottom);
  }
  return { ceiling, floor };
}

function shows(text, { ceiling, floor }) {
  const { top, bottom, height } = box(text);
  const wanted = Math.min(height, ENOUGH, Math.max(ONE_LINE, (floor - ceiling) / 2));
  return Math.min(bottom, floor) - Math.max(top, ceiling) >= wanted - 1;
}

/** The item's texts that show now. They are remembered as seen. */
function look(item) {
  if (!item || openPopover()) return [];
  const free = room(item);
  const showing = textsOf(item).filter((text) => shows(text, free));
  for (const text of showing) if (shows(replyOf(text), free)) seen.add(text);
  return showing;
}

/** Where texts stand one below the other, as a pair does on a phone, one shows and all have shown. */
export function isInView(item) {
  return look(item).length > 0 && textsOf(item).every((text) => seen.has(text));
}

/** Bring a part of the item to the top of the room, or with `sparing` only until the item's end shows. */
function scrollUpTo(part, item, sparing = false) {
  // Too far at first, since the ceiling is known only once the unit sticks.
  scrollBy(0, box(part).top);
  const { ceiling, floor } = room(item);
  scrollBy(0, Math.min(box(part).top - ceiling - 4, sparing ? box(item).bottom - floor + 4 : Infinity));
}

/** Scroll to the first of the item's texts that has not been seen, or else to its start. */
export function showUnseen(item) {
  const texts = textsOf(item);
  const text = texts.find((other) => !seen.has(other)) ?? texts[0];
  scrollUpTo(text === texts[0] ? item : text, item);
  if (!shows(replyOf(text), room(item))) scrollUpTo(replyOf(text), item, true);
  look(item);
}

/** Scroll to an item that has just been marked. */
export function reveal(item) {
  const { ceiling, floor } = room(item);
  const { top, bottom, height } = box(item);
  const main = item.closest("main");
  if (item === main.querySelector(".item")) {
    // The unit and the notices stand above the first item, and scroll away only for a chat's reply.
    const header = document.querySelector(".top");
    const isCramped = floor - (top + scrollY) < Math.min(height, AMPLE);
    scrollTo(0, isCramped && getComputedStyle(header).position === "static" ? box(main).top + scrollY : 0);
    const reply = item.querySelector(".rated");
    if (reply && !shows(reply, room(item))) showUnseen(item);
  } else if (top < ceiling - 1 || bottom > floor) {
    showUnseen(item);
  }
  look(item);
}

addEventListener("scroll", () => look(document.querySelector(".item[aria-current]")), { passive: true });
