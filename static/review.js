// Sends the active time on a draft with the decision on it.

import { takeSeconds } from "./clock.js";

const field = document.querySelector("[name=seconds]");
field.form.addEventListener("submit", () => {
  field.value = Number(field.value) + takeSeconds();
});
