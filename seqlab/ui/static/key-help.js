// Draws the list of all keys, and the hints beside the main buttons.

import { createElement } from "./words.js";

/** @import { Session } from "./session.js" */

/**
 * @param {string} keys
 * @param {string} description
 */
export function createKeyHint(keys, description) {
  return createElement("span", "", createElement("kbd", "", keys), " ", description);
}

export class KeyHelp {
  root = createElement("section", "key-help");
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  render() {
    const isOpening = this.#session.isKeyHelpOpen && this.root.hidden;
    this.root.hidden = !this.#session.isKeyHelpOpen;
    if (this.root.hidden) return;
    this.root.replaceChildren(...this.#listKeys().map(([keys, text]) => createKeyHint(keys, text)));
    if (isOpening) this.root.scrollIntoView({ block: "nearest" });
  }

  /** @returns {string[][]} the keys of the session's mode, each with its description */
  #listKeys() {
    const { data, isProjectMode } = this.#session;
    const { strings } = data;
    const wordKeys = [
      [strings.wordKey, strings.wordKeyHelp],
      [strings.alternativeKey, strings.alternativeKeyHelp],
      ["← → Space Home End", strings.moveHelp],
      ["/", strings.leastConfident],
      ["1 … 9", strings.lengthHelp],
      ["Shift ← →", strings.resizeHelp],
      ["+", strings.merge],
      ["a … z ↑ ↓", strings.tagHelp],
      ["A … Z", strings.capitalHelp],
      ["Enter", strings.saveHelp],
      ["Shift Enter", strings.pickHelp],
      ["Esc", strings.cancelHelp],
      ["Ctrl Z", strings.undoEditHelp],
      ["]", strings.skip],
      ["[", strings.previous],
    ];
    const undoKeys = data.mode === "student" ? [] : [["<", strings.undoStepHelp]];
    const projectKeys = [
      ["@", strings.alwaysHelp],
      ["*", strings.occurrencesHelp],
      ["!", strings.flag],
      ["|", strings.split],
      ["&", strings.join],
    ];
    return [...wordKeys, ...undoKeys, ...(isProjectMode ? projectKeys : [])];
  }
}
