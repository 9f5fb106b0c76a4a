// Selecting by keyboard. The caret is a selection of one word or one character.

import { extend, head, reach, select, step } from "./selection.js";

/** Where the caret starts: after `offset` if that is in sight, and else at the first piece that is. */
export function startCaret(text, pieces, offset) {
  const covers = [...document.querySelectorAll(".top, .unit, .pinned")].map((cover) => cover.getBoundingClientRect());
  const floor = document.querySelector("fieldset.here").getBoundingClientRect().top;
  const { left } = text.element.getBoundingClientRect();
  const ceiling = Math.max(0, ...covers.filter(({ right, bottom }) => right > left && bottom < floor).map(({ bottom }) => bottom));
  const next = pieces.find(({ start }) => start >= offset) ?? pieces.at(-1);
  const [{ top, bottom } = new DOMRect()] = text.boxes(next);
  return select(bottom > ceiling && top < floor ? next : (text.firstBelow(pieces, ceiling) ?? pieces.at(-1)));
}

/** The selection after a key, or undefined if the key is not one that moves. */
export function moveCaret({ key, shiftKey }, selection, text, pieces) {
  const from = head(selection, pieces);
  const sideways = (by) => (shiftKey ? extend : step)(selection, pieces, text.isRightToLeft(from) ? -by : by);
  const goTo = (piece) => (!piece ? selection : shiftKey ? reach(selection, piece) : select(piece));
  return {
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    ArrowUp: () => goTo(text.pieceOnNextLine(pieces, from, -1)),
    ArrowDown: () => goTo(text.pieceOnNextLine(pieces, from, 1)),
    Home: () => goTo(pieces[0]),
    End: () => goTo(pieces.at(-1)),
  }[key]?.();
}
