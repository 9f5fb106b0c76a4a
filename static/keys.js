// What a key means, whatever the layout or the input method.

/** Whether the key is part of a shortcut, or of a character from a layout's third level. */
export function isChord(event) {
  return event.ctrlKey || event.metaKey || event.altKey || event.getModifierState?.("AltGraph");
}

/** The digit that the key types, or else the one at its place, as on AZERTY or under an input method. */
export function digitOf({ key = "", code = "" }) {
  if (/^\d$/.test(key)) return key;
  // With NumLock off, the numpad's keys have names, such as ArrowLeft and End, and are no digits.
  return key.length === 1 || key === "Process" ? code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] : undefined;
}

/** The Latin letter that the key types, or under another script, such as Hangul, the one at its place. */
export function letterOf({ key = "", code = "" }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  const isOtherScript = key === "Process" || /^[^\p{Script=Latin}\p{P}\p{S}]\p{M}*$/u.test(key);
  return isOtherScript ? code.match(/^Key([A-Z])$/)?.[1].toLowerCase() : undefined;
}
