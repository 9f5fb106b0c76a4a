// Small comforts on the lead's pages. Each of them also works without this.

import "./popovers.js";

const POLL = 1000;
const TYPING_PAUSE = 500;

function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

function prepare(root) {
  for (const button of root.querySelectorAll("[data-copy]")) button.hidden = false;
  for (const button of root.querySelectorAll("[data-unscripted]")) button.hidden = true;
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  for (const time of root.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  } catch {
    // Browsers offer the clipboard only over HTTPS and on loopback.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    if (!document.execCommand("copy")) return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
  document.getElementById(button.dataset.then)?.focus();
}

let latestRefresh;

/** Send a form, and put the part of the reply that it is about in place of the old. */
async function refresh(form) {
  const region = document.getElementById(form.dataset.refreshes);
  const [body, turn] = [new URLSearchParams(new FormData(form)), (latestRefresh = {})];
  // Until then, its button would act on choices that the page no longer shows.
  region.setAttribute("aria-busy", "true");
  for (const button of region.querySelectorAll("button")) button.disabled = true;
  let fresh;
  try {
    const reply = await (form.method === "post" ? fetch("", { method: "POST", body }) : fetch(`?${body}`));
    fresh = parse(await reply.text()).getElementById(region.id);
  } catch {
    // Sent as a page below, where the browser says what went wrong.
  }
  if (turn !== latestRefresh) return;
  if (!fresh) return form.submit();
  const focused = document.activeElement.id;
  prepare(fresh);
  for (const { id, open } of region.querySelectorAll("details[id]")) fresh.querySelector(`#${id}`)?.toggleAttribute("open", open);
  region.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

async function follow(run) {
  while (run.dataset.live) {
    await new Promise((resume) => setTimeout(resume, POLL));
    const fresh = await fetch(run.dataset.live).then(
      async (reply) => parse(await reply.text()).getElementById(run.id),
      () => null,
    );
    run.querySelector("#unreachable").hidden = Boolean(fresh);
    if (!fresh) continue;
    const [controls, newControls] = [run, fresh].map((root) => root.querySelector("#controls"));
    run.querySelector("#figures").replaceWith(fresh.querySelector("#figures"));
    // Left alone otherwise, so that the focus stays and a screen reader isn't told again.
    if (controls.dataset.state !== newControls.dataset.state) {
      run.querySelector("#state").textContent = fresh.querySelector("#state").textContent;
      controls.replaceWith(newControls);
      run.querySelector("#onward").replaceWith(fresh.querySelector("#onward"));
    }
    run.dataset.live = fresh.dataset.live ?? "";
  }
}

/** Send the file that was chosen or dropped, or say why not. */
function send(input, count = 1) {
  const { several, most, tooLarge } = { ...input.closest("[data-drop]").dataset, ...input.dataset };
  input.setCustomValidity(count > 1 ? several : input.files[0]?.size > Number(most) ? tooLarge : "");
  input.form.requestSubmit();
}

/** Take a file that is dropped anywhere on the page, which the browser would otherwise open. */
function takeDrops(zone) {
  const input = zone.querySelector("input");
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      const { files } = event.dataTransfer;
      if (files.length === 1) input.files = files;
      send(input, files.length);
    });
  }
  // After going back, choosing the same file again would be no change.
  input.addEventListener("click", () => (input.value = ""));
}

addEventListener("click", ({ target }) => target.dataset.copy && copy(target));
addEventListener("change", ({ target }) => {
  if (target.form?.dataset.refreshes && !target.matches("[data-kept]")) refresh(target.form);
  if (target.closest("[data-drop]")) send(target);
});
let typing;
addEventListener("input", ({ target }) => {
  if (!target.matches("textarea") || !target.form?.dataset.refreshes) return;
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_PAUSE, target.form);
});
addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("[data-sends]")) target.form.requestSubmit();
});

prepare(document);
document.querySelectorAll("[data-drop]").forEach(takeDrops);
document.querySelector("[data-first]")?.focus();
document.querySelectorAll("[data-live]").forEach(follow);
