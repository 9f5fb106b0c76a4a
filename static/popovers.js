// Popovers in every browser. Where the Popover API is missing, this stands in for the part that is used.

const isNative = "showPopover" in HTMLElement.prototype;

/** The popover that is open, if any. Not every browser can parse the selector for that. */
export function openPopover() {
  return document.querySelector("[popover].open");
}

function togglePopover(open = this !== openPopover()) {
  if (open === (this === openPopover())) return;
  if (open) openPopover()?.hidePopover();
  this.classList.toggle("open", open);
  if (!open && this.contains(document.activeElement)) document.activeElement.blur();
  this.dispatchEvent(Object.assign(new Event("toggle"), { newState: open ? "open" : "closed" }));
}

if (isNative) {
  addEventListener("beforetoggle", ({ target, newState }) => target.classList.toggle("open", newState === "open"), true);
} else {
  document.documentElement.classList.add("own-popovers");
  Object.assign(HTMLElement.prototype, {
    togglePopover,
    showPopover() {
      this.togglePopover(true);
    },
    hidePopover() {
      this.togglePopover(false);
    },
  });
  addEventListener("click", (event) => {
    const button = event.target.closest("[popovertarget]");
    if (!button) return;
    event.preventDefault();
    document.getElementById(button.getAttribute("popovertarget")).togglePopover();
  });
  addEventListener("pointerup", ({ target }) => target.closest("[popover], [popovertarget]") || openPopover()?.hidePopover());
  addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && openPopover()?.hidePopover());
}
