/** Do something once the next frame is drawn, so that it doesn't hold that frame up. */
export function afterPaint(action) {
  // A hidden page draws no frames.
  if (document.hidden) action();
  else requestAnimationFrame(() => setTimeout(action));
}
