// Ways to change a selection: a place, with the `edge` that extending moves. `pieces` are words or characters.

import { firstIndex, snap } from "./segments.js";

const OTHER = { start: "end", end: "start" };

export const select = ({ start, end }) => ({ start, end, edge: "end" });
export const swapEdge = (selection) => ({ ...selection, edge: OTHER[selection.edge] });

/** The first piece whose edge lies after an offset, or the last whose edge lies before it. */
function beyond(pieces, edge, offset, by) {
  if (by > 0) return pieces[firstIndex(pieces, (piece) => piece[edge] > offset)];
  return pieces[firstIndex(pieces, (piece) => piece[edge] >= offset) - 1];
}

/** The piece at the edge that moves. */
export function head(selection, pieces) {
  const piece = selection.edge === "end" ? beyond(pieces, "start", selection.end, -1) : beyond(pieces, "end", selection.start, 1);
  return piece ?? selection;
}

/** Select the next piece instead, or the one before. */
export function step(selection, pieces, by) {
  const piece = by > 0 ? beyond(pieces, "end", selection.end, 1) : beyond(pieces, "start", selection.start, -1);
  return piece ? select(piece) : selection;
}

/** Move one edge by a piece, if anything stays selected. */
export function nudge(selection, pieces, by, edge) {
  const moved = { ...selection, edge, [edge]: beyond(pieces, edge, selection[edge], by)?.[edge] };
  return moved.start < moved.end ? moved : selection;
}

/** Grow or shrink by a piece. From a single one it grows either way. */
export function extend(selection, pieces, by) {
  const moved = nudge(selection, pieces, by, selection.edge);
  const isInward = by > 0 === (selection.edge === "start");
  return moved === selection && isInward ? nudge(selection, pieces, by, OTHER[selection.edge]) : moved;
}

/** Take an edge to this piece: the one that moves, unless that would pass the other. */
export function reach(selection, piece, edge = selection.edge) {
  const moved = { ...selection, edge, [edge]: piece[edge] };
  return moved.start < moved.end ? moved : { ...selection, edge: OTHER[edge], [OTHER[edge]]: piece[OTHER[edge]] };
}

/** Take the nearer edge to this piece, as a second tap does. */
export function reachNearer(selection, piece) {
  return reach(selection, piece, piece.start + piece.end < selection.start + selection.end ? "start" : "end");
}

/** What a drag selects: whole characters, without the white space around them unless that is all. */
export function dragged(place, { characters, words }) {
  const whole = snap(characters, place);
  const { start, end } = snap(words, whole) ?? whole;
  return select({ start: Math.max(start, whole.start), end: Math.min(end, whole.end) });
}
