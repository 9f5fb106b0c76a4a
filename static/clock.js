// Active time: while the page is in sight, with a long silence taken for a break.

const LONGEST_SILENCE = 120_000;
let last = performance.now();
let active = 0;
let inSight = !document.hidden;

function tick() {
  const now = performance.now();
  if (inSight) active += Math.min(now - last, LONGEST_SILENCE);
  last = now;
  inSight = !document.hidden;
}

for (const type of ["keydown", "pointerdown", "pointermove", "scroll", "visibilitychange"]) {
  document.addEventListener(type, tick, { capture: true, passive: true });
}

/** The active seconds since this was last called. */
export function takeSeconds() {
  tick();
  const seconds = Math.round(active) / 1000;
  active = 0;
  return seconds;
}
