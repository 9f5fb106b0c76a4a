// An error that is being marked or changed. It is saved only once it has a label and a severity.

import { select } from "./selection.js";

export const rowOf = ({ start, end, label, severity }) => [start, end, label, severity];
export const isSame = (one, other) => JSON.stringify(rowOf(one)) === JSON.stringify(rowOf(other));

export class Draft {
  /** The menus of labels that have been opened, the innermost last. None once a label is chosen. */
  #menus;
  #labels;
  #severities;

  /** `labels` is a menu: entries of a key, a title, and a label or another menu. `severities` maps names to titles. */
  constructor(labels, severities, { selection = null, original = null }) {
    this.#labels = labels;
    this.#severities = severities;
    /** Null for an error that has no place. */
    this.selection = original && original.start !== null ? select(original) : selection;
    /** The saved error that it will replace. */
    this.original = original;
    this.label = original?.label ?? "";
    this.severity = original?.severity ?? "";
    this.#menus = labels.length && !original ? [{ title: "", entries: labels }] : [];
  }

  get span() {
    const { start = null, end = null } = this.selection ?? {};
    return { start, end, label: this.label, severity: this.severity };
  }

  get asksLabel() {
    return this.#menus.length > 0;
  }

  get isUnsaved() {
    return !this.original || !isSame(this.original, this.span);
  }

  /** The label, or the group within which it is being chosen. */
  get kind() {
    return this.#menus.at(-1)?.title ?? this.label;
  }

  /** What is on offer now, as a menu's entries. */
  get choices() {
    return this.#menus.at(-1)?.entries ?? [...this.#severities].map(([name, title], at) => [String(at + 1), title, name]);
  }

  /** Take one of the choices, and return whether that completes the error. */
  choose([_key, title, leadsTo]) {
    if (!this.asksLabel) {
      this.severity = leadsTo;
    } else if (Array.isArray(leadsTo)) {
      this.#menus.push({ title, entries: leadsTo });
    } else {
      [this.label, this.#menus] = [leadsTo, []];
      if (this.#severities.size === 1) [this.severity] = this.#severities.keys();
    }
    return !this.asksLabel && Boolean(this.severity);
  }

  get canRelabel() {
    return this.#labels.length > 0 && this.#menus.length !== 1;
  }

  /** Go back to the labels, or out of a group of them. */
  relabel() {
    if (this.canRelabel) this.#menus = this.asksLabel ? this.#menus.slice(0, -1) : [{ title: "", entries: this.#labels }];
  }
}
