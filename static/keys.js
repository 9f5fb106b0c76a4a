// What a key means, whatever the layout or the input method.

/** By the key's place, so that the numpad, AZERTY and a Korean input method all work. */
export function digitOf(event) {
  return event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? event.key.match(/^\d$/)?.[0];
}

/** The Latin letter that the key types, or else the one at its place, as under Hangul. */
export function letterOf(event) {
  return (event.key.match(/^[a-z]$/i)?.[0] ?? event.code.match(/^Key([A-Z])$/)?.[1])?.toLowerCase();
}
