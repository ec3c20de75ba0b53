// Pure functions on a list of words. An edit returns a new list, so undo restores the old list.

import { getTagInfo } from "./words.js";

/** @import { Span, WordSpan } from "./api.js" */

// How well a tag matches a query. Lower ranks are listed first.
const MATCH_RANK = Object.freeze({ exact: 0, prefix: 1, substring: 2, none: 3 });

/**
 * @param {EditorWord} word
 * @param {string | null} tag
 * @returns {WordSpan}
 */
function createSpan({ start, end, form }, tag) {
  return form ? [start, end, tag, form] : [start, end, tag];
}

/**
 * Returns a string that identifies `word` in its sentence, whatever its length and tag.
 * @param {EditorWord} word
 */
export function getWordId({ start, form }) {
  // The parts of a multiword token have the same start, and differ in their forms.
  return `${start} ${form ?? ""}`;
}

/**
 * Returns the spans and tags of `words`, in the format of the API.
 * @param {EditorWord[]} words
 */
export function toAnnotation(words) {
  return words.map((word) => createSpan(word, word.tag));
}

/**
 * Returns constrained words for `annotation`, which may lack some words or tags.
 * @param {Span[]} annotation
 * @param {string} noTag the tag to display for a word without one
 * @returns {EditorWord[]}
 */
export function toWords(annotation, noTag) {
  return annotation.map(([start, end, tag, form]) => ({
    start,
    end,
    tag: tag ?? noTag,
    form: form ?? null,
    confidence: null,
    ranking: [],
    fixed: tag ? "tag" : "span",
    stored: false,
  }));
}

/**
 * Returns whether the user has edited `word` since the sentence was opened.
 * @param {EditorWord} word
 */
export function isEdited(word) {
  return Boolean(word.fixed) && !word.stored;
}

/**
 * Returns whether the user has chosen the tag of `word` since the sentence was opened.
 * @param {EditorWord} word
 */
export function isRetagged(word) {
  return isEdited(word) && word.fixed === "tag";
}

/**
 * Returns `words` with the word at `index` constrained to `tag`.
 * @param {EditorWord[]} words
 * @param {number} index
 * @param {string} tag
 * @returns {EditorWord[]}
 */
export function retagWord(words, index, tag) {
  return words.with(index, { ...words[index], tag, fixed: "tag", stored: false });
}

/**
 * Returns `words` with the word at `index` ending at the offset `end`.
 * That splits the word, or merges it with all or part of the following words.
 * @param {EditorWord[]} words
 * @param {number} index
 * @param {number} end
 * @param {[number, number][]} graphemes the sentence's spans that cannot be split
 * @returns {EditorWord[]}
 */
export function resizeWord(words, index, end, graphemes) {
  // The remainder of a split word starts after any white space.
  const remainderStart = graphemes.find(([start]) => start >= end)?.[0] ?? end;
  const followingWords = words
    .slice(index)
    .filter((word) => word.end > end)
    .map((word) => (word.start < end ? { ...word, start: remainderStart, fixed: null } : word));
  return [
    ...words.slice(0, index),
    { ...words[index], end, fixed: "span", stored: false },
    ...followingWords,
  ];
}

/**
 * Returns what decoding must keep after an edit at `editedIndex`: every earlier word with its
 * tag, and every constrained word.
 * @param {EditorWord[]} words
 * @param {number} editedIndex
 */
export function getConstraints(words, editedIndex) {
  return words.flatMap((word, index) => {
    if (index < editedIndex || word.fixed === "tag") return [createSpan(word, word.tag)];
    return word.fixed ? [createSpan(word, null)] : [];
  });
}

/**
 * Returns `decodedWords` with the constraints of `editedWords`. An unconstrained word that is not
 * in `previousWords` is marked as changed.
 * @param {EditorWord[]} decodedWords
 * @param {EditorWord[]} editedWords
 * @param {EditorWord[]} previousWords the words before the edit
 * @returns {EditorWord[]}
 */
export function mergeDecodedWords(decodedWords, editedWords, previousWords) {
  const editedWordsById = new Map(editedWords.map((word) => [getWordId(word), word]));
  const previousSpans = new Set(toAnnotation(previousWords).map(String));
  return decodedWords.map((word) => {
    const { fixed = null, stored = false } = editedWordsById.get(getWordId(word)) ?? {};
    const changed = !fixed && !previousSpans.has(String(createSpan(word, word.tag)));
    return { ...word, fixed, stored, changed };
  });
}

/**
 * Returns the indices of `words` in ascending order of confidence, without the retagged words.
 * @param {EditorWord[]} words
 */
export function sortIndicesByConfidence(words) {
  return [...words.keys()]
    .filter((index) => !isRetagged(words[index]))
    .sort((i, j) => (words[i].confidence ?? 1) - (words[j].confidence ?? 1));
}

/**
 * @param {string} tag
 * @param {string} query in lower case
 * @param {TagGuide} guide
 */
function getMatchRank(tag, query, guide) {
  const name = tag.toLowerCase();
  if (name === query) return MATCH_RANK.exact;
  if (name.startsWith(query)) return MATCH_RANK.prefix;
  if (`${name} ${getTagInfo(guide, tag).meaning}`.includes(query)) return MATCH_RANK.substring;
  return MATCH_RANK.none;
}

/**
 * Returns the tags that match `query`, for the word at `index`.
 *
 * An exact match comes first, then prefix matches, then matches anywhere in the tag or its
 * meaning. Ties are in descending order of probability. Without an exact match, the last choice
 * is `query` as a new tag.
 * @param {EditorWord[]} words
 * @param {number} index
 * @param {string} query
 * @param {TagGuide} guide
 * @returns {TagChoice[]}
 */
export function findTagChoices(words, index, query, guide) {
  const probabilities = new Map(words[index].ranking);
  for (const tag of [...words.map((word) => word.tag), ...Object.keys(guide)]) {
    if (!probabilities.has(tag)) probabilities.set(tag, 0);
  }
  const trimmedQuery = query.trim();
  /** @param {TagChoice} choice */
  const getRank = ({ tag }) => getMatchRank(tag, trimmedQuery.toLowerCase(), guide);
  const choices = [...probabilities]
    .map(([tag, probability]) => ({ tag, probability }))
    .filter((choice) => getRank(choice) !== MATCH_RANK.none)
    .sort((first, second) => getRank(first) - getRank(second));
  const hasExactMatch = choices.some((choice) => getRank(choice) === MATCH_RANK.exact);
  if (!trimmedQuery || hasExactMatch) return choices;
  return [...choices, { tag: trimmedQuery, probability: 0, isNew: true }];
}
