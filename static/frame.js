// On every page of a desk: sends what is waiting, and shows what is saved and what was refused.

import { isChord, letterOf } from "./keys.js";
import { desksWithEntries, Outbox, Shelf } from "./outbox.js";
import "./popovers.js";

const TEXT_BOX = "textarea, [type=text], [type=number]";
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const { desk, save } = document.querySelector(".top").dataset;
const refusals = new Shelf(`nunchi:${desk}:refusal:`);
let hasSaved = false;
let silence;

export const outbox = new Outbox(save, desk);

/** Whether the scripts are in charge of the page. Until then, and after a fault, it is a plain form. */
export function isLive() {
  return root.classList.contains("live");
}

/** Put the scripts in charge, if this browser has the newest features that they use. */
export function goLive() {
  root.classList.toggle("live", "timeout" in AbortSignal && "findLast" in Array.prototype);
  draw();
  return isLive();
}

function fallBack(error) {
  // Browser extensions have faults of their own.
  if (!error?.stack?.includes(new URL(".", import.meta.url).href)) return;
  root.classList.remove("live");
  byId("fault").hidden = !document.querySelector("main.desk");
  draw();
}

/** Tell a screen reader. */
export function say(words) {
  byId("spoken").textContent = words;
  // Otherwise someone who reads down the page later would meet it again.
  clearTimeout(silence);
  silence = setTimeout(() => (byId("spoken").textContent = ""), 1000);
}

function setText(element, text) {
  // Setting the same text again would have an alert read out again.
  if (element.textContent !== text) element.textContent = text;
}

/** Whether a control, or the box in focus, has something that is kept nowhere else. */
function isUnsaved() {
  const box = document.activeElement;
  if (document.querySelector("fieldset.unsaved")) return true;
  return box?.matches(TEXT_BOX) && box.value.trim() !== (box.dataset.kept ?? box.defaultValue).trim();
}

function drawState() {
  const [saving, trouble, count] = [byId("saving"), byId("trouble"), outbox.waiting.length];
  const cause = count && outbox.trouble && (outbox.isDurable ? outbox.trouble : "volatile");
  const saved = hasSaved && isLive() && !refusals.all().length ? saving.dataset.saved : "";
  const settled = isUnsaved() ? saving.dataset.unsaved : saved;
  setText(saving, count ? saving.dataset.waiting.replace("{count}", count) : settled);
  saving.classList.toggle("badge", Boolean(cause));
  setText(trouble, cause ? trouble.dataset[cause] : "");
  trouble.hidden = !cause;
}

function drawRefusals() {
  const all = refusals.all();
  const shown = [...byId("notices").children].map((notice) => notice.dataset.id);
  if (String(shown) === String(all.map(({ id }) => id))) return;
  byId("notices").replaceChildren(
    ...all.map((refusal) => {
      const notice = byId("notice").content.firstElementChild.cloneNode(true);
      notice.dataset.id = refusal.id;
      notice.querySelector("bdi").textContent = refusal.label;
      notice.querySelector("span").textContent = refusal.problem;
      notice.querySelector("a").href = `${refusal.url}?all`;
      notice.querySelector("button").addEventListener("click", () => {
        refusals.remove(refusal);
        draw();
      });
      return notice;
    }),
  );
}

function draw() {
  drawState();
  drawRefusals();
}

function keepRefusals({ detail: { batch, outcomes } }) {
  batch.forEach((entry, place) => {
    // One notice for a field, which goes when the field is next saved.
    const refusal = { ...entry, id: `${entry.task}-${entry.name}`, problem: outcomes[place].problem };
    if (refusal.problem) refusals.put(refusal);
    else if (refusals.all().some(({ id }) => id === refusal.id)) refusals.remove(refusal);
  });
}

/** A link leads on to the next round, so what was left unsent at another desk is sent from here. */
function sendLeftEntries() {
  for (const other of desksWithEntries()) {
    if (other === desk || !save.endsWith(`/desk/${desk}/save/`)) continue;
    const left = new Outbox(save.replace(desk, other), other, { isLeft: true });
    left.addEventListener("reply", keepRefusals);
    left.addEventListener("change", draw);
    left.flush();
  }
}

outbox.addEventListener("change", draw);
outbox.addEventListener("reply", keepRefusals);
outbox.addEventListener("reply", ({ detail: { progress } }) => {
  hasSaved = true;
  if (progress) byId("progress").innerHTML = progress;
});

addEventListener("error", ({ error }) => fallBack(error));
addEventListener("unhandledrejection", ({ reason }) => fallBack(reason));
for (const type of ["input", "keyup", "click", "focusin", "focusout"]) {
  addEventListener(type, () => setTimeout(drawState));
}
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("keydown", (event) => {
  const plain = isLive() && !(isChord(event) || event.repeat || event.target.matches("textarea, [type=text]"));
  if (plain && letterOf(event) === "g") byId("guide").togglePopover();
  if (plain && letterOf(event) === "u") byId("units")?.click();
});
byId("guide").addEventListener("toggle", (event) => event.newState === "open" && event.target.focus());
// On a first visit they stand in the page. Someone who is at work on the plain form has passed them.
if (!byId("guide").hasAttribute("popover")) {
  byId("guide").setAttribute("popover", "");
  for (const button of document.querySelectorAll("[popovertarget=guide]")) button.hidden = false;
  if (document.activeElement === document.body) byId("guide").showPopover();
}
// The page's address changes with each unit, and no Referer tells the server of that.
document.querySelector("form.language").addEventListener("formdata", ({ formData }) => formData.set("next", location.href));
// A task's page goes live when desk.js has started.
if (!document.querySelector("main.desk")) goLive();
draw();
outbox.flush();
sendLeftEntries();
