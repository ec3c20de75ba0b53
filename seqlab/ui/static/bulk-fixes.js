// Bulk fixes: applying an edit to other occurrences of the same string.

import { generateUid } from "./api-client.js";

/** @import { Fix, Occurrence, OccurrencesResponse, WordSpan } from "./api.js" */
/** @import { Session } from "./session.js" */
/** @typedef {Fix & OccurrencesResponse} FixSuggestion */

export class BulkFixes {
  /** @type {FixSuggestion[]} */
  suggestions = [];
  /** @type {FixSuggestion | null} The suggestion whose occurrences are listed. */
  activeSuggestion = null;
  /** @type {Set<Occurrence>} */
  selectedOccurrences = new Set();
  /** The index of the highlighted occurrence. */
  cursor = 0;
  /** @type {Promise<void>} */
  #latestSearch = Promise.resolve();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** Removes the suggestions, and discards the result of any running search. */
  clearSuggestions() {
    this.suggestions = [];
    this.activeSuggestion = null;
    this.#latestSearch = Promise.resolve();
  }

  /**
   * Replaces the suggestions with those of `fixes` that have occurrences.
   * The search runs outside the command queue, so that no key press waits for it.
   * @param {Fix[]} fixes
   */
  searchOccurrences(fixes) {
    this.clearSuggestions();
    if (!fixes.length || !this.#session.isProjectMode) return;
    const search = Promise.all(fixes.map((fix) => this.#fetchSuggestion(fix))).then(
      (suggestions) => {
        if (this.#latestSearch !== search) return;
        this.suggestions = suggestions.filter(({ occurrences }) => occurrences.length);
        this.#session.render();
      },
      () => {}, // Suggestions are optional, and the next command reports a network error.
    );
    this.#latestSearch = search;
  }

  /**
   * Lists the occurrences of `suggestion`, or of the first suggestion.
   * @param {FixSuggestion} [suggestion]
   */
  async openList(suggestion) {
    const { wordEditor } = this.#session;
    if (wordEditor && !(await wordEditor.commitTagQuery())) return;
    await this.#latestSearch;
    this.activeSuggestion = suggestion ?? this.suggestions[0] ?? null;
    this.selectedOccurrences = new Set();
    this.cursor = 0;
    if (!this.activeSuggestion) this.#session.notice = { name: "noOccurrences" };
  }

  closeList() {
    this.activeSuggestion = null;
  }

  /**
   * Highlights the occurrence that is `step` rows further on, wrapping around.
   * @param {number} step
   */
  moveCursor(step) {
    const occurrenceCount = this.#occurrences.length;
    this.cursor = (this.cursor + step + occurrenceCount) % occurrenceCount;
  }

  /**
   * Highlights `occurrence`, and selects or deselects it.
   * @param {Occurrence} occurrence
   */
  toggleOccurrence(occurrence = this.#occurrences[this.cursor]) {
    const index = this.#occurrences.indexOf(occurrence);
    if (index < 0) return; // An earlier command in the queue has closed the list.
    this.cursor = index;
    if (this.selectedOccurrences.has(occurrence)) this.selectedOccurrences.delete(occurrence);
    else this.selectedOccurrences.add(occurrence);
  }

  /** Selects the occurrences without a warning. The others must be selected individually. */
  selectAll() {
    for (const occurrence of this.#occurrences) {
      if (!occurrence.warning) this.selectedOccurrences.add(occurrence);
    }
  }

  /** Applies the active suggestion to the selected occurrences. */
  async applyFix() {
    const session = this.#session;
    const { activeSuggestion } = this;
    if (!activeSuggestion || !this.selectedOccurrences.size) return;
    const occurrences = [...this.selectedOccurrences].map(({ key }) => key);
    const response = await session.client.sendRequest("apply", {
      ...getFixFields(activeSuggestion),
      sentence: session.sentenceId,
      occurrences,
      uid: generateUid(),
    });
    // Opening the sentence again would discard the undo stack of its edits.
    if (session.wordEditor?.hasEdits) session.state = response;
    else session.setState(response);
    session.saveSummary = null;
    session.notice = {
      name: "fixApplied",
      fields: { applied: response.appliedCount, count: occurrences.length },
    };
    // After a whole truncated list is fixed, the same search finds the next occurrences.
    const mayHaveMore =
      activeSuggestion.isTruncated && occurrences.length === activeSuggestion.occurrences.length;
    this.searchOccurrences(
      this.suggestions.filter((suggestion) => suggestion !== activeSuggestion || mayHaveMore),
    );
  }

  get #occurrences() {
    return this.activeSuggestion?.occurrences ?? [];
  }

  /**
   * @param {Fix} fix
   * @returns {Promise<FixSuggestion>}
   */
  async #fetchSuggestion(fix) {
    const { client, wordEditor, sentenceId } = this.#session;
    // The search excludes the current sentence only if the fix comes from an edit of it.
    const sentence = wordEditor?.hasEdits ? sentenceId : null;
    return { ...fix, ...(await client.sendRequest("places", { ...getFixFields(fix), sentence })) };
  }
}

/** @param {Fix} fix */
function getFixFields({ text, annotation }) {
  return { text, annotation: /** @type {WordSpan[]} */ (annotation) };
}
