// A text's characters, as a reader sees them, and its words. Each is a place: a start and an end in code points.

const pattern = (...parts) => new RegExp(parts.map(({ source }) => source).join(""), "gu");

// Unicode's grapheme clusters (UAX 29), since Firefox 115 has no Intl.Segmenter. A hidden name is one too.
const CHARACTER = pattern(
  /\n|/u,
  /[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u0d4e]*/u,
  /(?:\[…\]|\p{RI}{2}|[\u1100-\u115f\ua960-\ua97c]*[\uac00-\ud7a3\u1160-\u11ff\ud7b0-\ud7fb][\u1160-\u11ff\ud7b0-\ud7fb]*|[\u1100-\u115f\ua960-\ua97c]+|.|\s)/u,
  /(?:\u200d\p{ExtPict}|[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2]\u200d?\p{L}|[\p{M}\p{Gr_Ext}\p{EMod}\u200d\u0e33\u0eb3])*/u,
);
/** A letter of a script that puts spaces between its words. In the others each character stands alone. */
const SPELLS = /^(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}_]/u;
const DIGIT = /^\p{Nd}/u;

/** Whether it is the apostrophe of "don't", or the point of "3.14". */
function isInner(before = "", character, after = "") {
  const sides = /^['’]$/.test(character) ? SPELLS : /^[.,]$/.test(character) && DIGIT;
  return sides && sides.test(before) && sides.test(after);
}

export function segment(text) {
  const [characters, words] = [[], []];
  const all = text.match(CHARACTER) ?? [];
  let [start, wasInWord] = [0, false];
  all.forEach((character, at) => {
    const end = start + [...character].length;
    const isInWord = SPELLS.test(character) || isInner(all[at - 1], character, all[at + 1]);
    characters.push({ start, end });
    if (isInWord && wasInWord) words.at(-1).end = end;
    else if (character.trim()) words.push({ start, end });
    [start, wasInWord] = [end, isInWord];
  });
  return { characters, words };
}

/** The index of the first entry that passes a test which all later ones pass too, or else the length. */
export function firstIndex(entries, passes) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(entries[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The place from the first to the last of the pieces that this one touches, if it touches any. */
export function snap(pieces, { start, end }) {
  const first = firstIndex(pieces, (piece) => piece.end > start);
  const last = firstIndex(pieces, (piece) => piece.start >= end) - 1;
  return first <= last ? { start: pieces[first].start, end: pieces[last].end } : null;
}
