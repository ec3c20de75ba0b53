// Updates a draft whose sentence a bulk fix or an undo has changed since the draft was made.

import { isEdited } from "./edits.js";

/** @import { EditorSentence } from "./api.js" */

/**
 * Returns `draft` as a revision of the stored annotation of `sentence`.
 *
 * If the sentence has a save that the draft's author has not seen, `draft` is returned unchanged,
 * so that the server reports the conflict.
 * @param {Draft} draft
 * @param {EditorSentence} sentence
 * @returns {Draft}
 */
export function rebaseDraft(draft, { parentUid, history, words: storedWords }) {
  if (draft.parent === parentUid) return draft;
  const parentIndex = history.findIndex(({ uid }) => uid === draft.parent);
  const newerEntries = parentIndex < 0 ? history : history.slice(0, parentIndex);
  if (newerEntries.some(({ kind, state }) => kind !== "applied" && state !== "reverted")) {
    return draft;
  }
  const words = mergeWords(draft.words, storedWords);
  const selectedStart = draft.words[draft.cursor].start;
  return { words, cursor: words.findIndex(({ end }) => end > selectedStart), parent: parentUid };
}

/**
 * Merges two annotations, range by range between the boundaries that both have. The user's edits
 * have priority over stored words, and stored words over the model's predictions.
 * @param {EditorWord[]} draftWords
 * @param {EditorWord[]} storedWords
 */
function mergeWords(draftWords, storedWords) {
  const storedEnds = new Set(storedWords.map(({ end }) => end));
  const commonEnds = [...new Set(draftWords.map(({ end }) => end))].filter((end) =>
    storedEnds.has(end),
  );
  return commonEnds.flatMap((rangeEnd, index) => {
    /** @param {EditorWord} word */
    const isInRange = ({ end }) => end > (commonEnds[index - 1] ?? 0) && end <= rangeEnd;
    const draftRange = draftWords.filter(isInRange);
    const storedRange = storedWords.filter(isInRange);
    if (draftRange.some(isEdited)) return draftRange;
    const isStored = [...draftRange, ...storedRange].some(({ fixed }) => fixed);
    return isStored ? storedRange : draftRange;
  });
}
