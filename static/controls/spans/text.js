// An answer's raw text on the page: where a place in code points stands on the screen, and the reverse.
//
// Its nodes are never split or wrapped, so marking can't move a word or part joined letters.

import { firstIndex, segment } from "./segments.js";

/** A click further than this from any word means none. */
const NEAR = 24;
const RIGHT_TO_LEFT = /^(?=\p{L})[\u0590-\u08ff\ufb1d-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const middleOf = (box) => (box.top + box.bottom) / 2;

export class AnswerText {
  #nodes = [];
  /** For each code point and for the end, its offset in UTF-16, as the DOM counts. */
  #offsets = [0];
  #text;
  #segments;

  constructor(element) {
    this.element = element;
    this.#text = element.textContent;
    for (const point of this.#text) this.#offsets.push(this.#offsets.at(-1) + point.length);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node, start = 0; (node = walker.nextNode()); start += node.length) this.#nodes.push({ node, start });
  }

  get segments() {
    return (this.#segments ??= segment(this.#text));
  }

  get lineHeight() {
    return parseFloat(getComputedStyle(this.element).lineHeight);
  }

  slice({ start, end }) {
    return this.#text.slice(this.#offsets[start], this.#offsets[end]);
  }

  /** A range for each node that the place has a part of. A range around a paragraph would add its whole box. */
  #ranges({ start, end }) {
    const [from, to] = [this.#offsets[start], this.#offsets[end]];
    const first = firstIndex(this.#nodes, ({ node, start }) => start + node.length > from);
    return this.#nodes.slice(first, firstIndex(this.#nodes, ({ start }) => start >= to)).map(({ node, start }) => {
      const range = new Range();
      range.setStart(node, Math.max(from - start, 0));
      range.setEnd(node, Math.min(to - start, node.length));
      return range;
    });
  }

  boxes(place) {
    return this.#ranges(place).flatMap((range) => [...range.getClientRects()]);
  }

  #middle(piece) {
    return middleOf(this.boxes(piece)[0] ?? this.element.getBoundingClientRect());
  }

  /** Whether the place starts in a paragraph that runs right to left. */
  isRightToLeft(place) {
    return getComputedStyle(this.#ranges(place)[0].startContainer.parentElement).direction === "rtl";
  }

  /** Whether a character itself does. One that is no letter or digit goes by its paragraph. */
  runsRightToLeft(character) {
    const text = this.slice(character);
    return /^[\p{L}\p{N}]/u.test(text) ? RIGHT_TO_LEFT.test(text) : this.isRightToLeft(character);
  }

  /** The part of the browser's own selection that lies in the text, if any. */
  get selected() {
    const selection = getSelection();
    if (!selection.rangeCount) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const [start, end] = [this.#pointAt(startContainer, startOffset), this.#pointAt(endContainer, endOffset)];
    return start < end ? { start, end } : null;
  }

  #pointAt(node, offset) {
    const before = new Range();
    before.selectNodeContents(this.element);
    const side = before.comparePoint(node, offset);
    if (side < 0) return 0;
    if (side === 0) before.setEnd(node, offset);
    const { length } = before.toString();
    return firstIndex(this.#offsets, (other) => other >= length);
  }

  /** The first of the pieces that stands below this height. */
  firstBelow(pieces, y) {
    return pieces[firstIndex(pieces, (piece) => this.#middle(piece) > y)];
  }

  /** The piece on the line at this height that is nearest to the point, and near enough. */
  pieceAt(pieces, x, y, within = NEAR) {
    const reach = this.lineHeight / 2;
    // A long word may have begun on a line above.
    const first = Math.max(firstIndex(pieces, (piece) => this.#middle(piece) >= y - reach) - 1, 0);
    let nearest;
    for (const piece of pieces.slice(first, firstIndex(pieces, (other) => this.#middle(other) > y + reach))) {
      for (const box of this.boxes(piece).filter((other) => Math.abs(middleOf(other) - y) <= reach)) {
        const distance = Math.max(box.left - x, x - box.right);
        if (distance < within) [nearest, within] = [piece, distance];
      }
    }
    return nearest;
  }

  /** The piece above or below this one, on the next line that has any. */
  pieceOnNextLine(pieces, from, by) {
    const [box] = this.boxes(from);
    if (!box) return undefined;
    const limit = middleOf(box) + (by * this.lineHeight) / 2;
    const next = pieces[firstIndex(pieces, (piece) => this.#middle(piece) > limit) - (by < 0 ? 1 : 0)];
    return next && this.pieceAt(pieces, (box.left + box.right) / 2, this.#middle(next), Infinity);
  }
}
