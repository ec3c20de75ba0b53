// Draws the counts, the legend and the notice, above the sentence.

import { isEdited } from "./edits.js";
import { formatMessage } from "./messages.js";
import { createElement } from "./words.js";

/** @import { Session } from "./session.js" */

const WARNING_NOTICES = new Set([
  "savePending",
  "offline",
  "requestFailed",
  "rejected",
  "scriptError",
  "lineBreak",
  "unknownTag",
  "multiwordToken",
  "sentenceDeleted",
  "checkChangedWords",
]);

export class StatusBar {
  root = createElement("div", "status-bar");
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.root.role = "status";
  }

  render() {
    const { data, state, wordEditor } = this.#session;
    const counts = state && formatMessage(data, "counts", { ...state.counts });
    const words = wordEditor?.words ?? [];
    const legend = createElement(
      "span",
      "legend muted",
      words.some(isEdited) && createElement("span", "edited", data.strings.editedLegend),
      words.some((word) => word.changed) &&
        createElement("span", "changed", data.strings.changedLegend),
    );
    this.root.replaceChildren(
      createElement("span", "counts muted", counts),
      legend,
      this.#createNotice(),
    );
  }

  #createNotice() {
    const notice = this.#session.notice ?? this.#getDefaultNotice();
    if (!notice) return createElement("span", "notice");
    return createElement(
      "span",
      WARNING_NOTICES.has(notice.name) ? "notice warning" : "notice muted",
      formatMessage(this.#session.data, notice.name, notice.fields),
      notice.detail && ` ${notice.detail}`,
    );
  }

  /** @returns {Notice | null} */
  #getDefaultNotice() {
    const { wordEditor } = this.#session;
    if (wordEditor?.hasEdits) return { name: "unsavedEdits" };
    return wordEditor?.sentence.isConfirmed ? { name: "alreadySaved" } : null;
  }
}
