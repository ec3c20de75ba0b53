// The keys that are displayed on the words: those that start no tag. Each key goes to a word,
// and may also set one of the word's alternative tags.

import { getWordId, isRetagged } from "./edits.js";

// The letters that are easiest to reach come first. The punctuation keys are for long sentences.
const KEYS = [..."fjdkslaghrueiwoqptyvmcnxbz;,.-'"];
const MAX_ALTERNATIVE_COUNT = 2; // for each word
const MIN_ALTERNATIVE_PROBABILITY = 0.05;

/**
 * Returns the keys that start none of `tags`. The keys that occur in no tag come first,
 * because they can never be the continuation of a tag that is being typed.
 * @param {string[]} tags
 */
export function listWordKeys(tags) {
  const names = tags.map((tag) => tag.toLowerCase());
  const keys = KEYS.filter((letter) => !names.some((name) => name.startsWith(letter)));
  /** @param {string} letter */
  const isInTag = (letter) => names.some((name) => name.includes(letter));
  return [...keys.filter((key) => !isInTag(key)), ...keys.filter(isInTag)];
}

/**
 * Returns the probable tags of `word` other than its own, each with its probability.
 * @param {EditorWord} word
 */
export function listAlternatives(word) {
  if (isRetagged(word)) return [];
  return word.ranking
    .filter(([tag, probability]) => tag !== word.tag && probability >= MIN_ALTERNATIVE_PROBABILITY)
    .slice(0, MAX_ALTERNATIVE_COUNT);
}

/**
 * Returns `bindings`, plus a key for each of `words` and their alternatives that has none.
 * If there are too few `keys`, those that are most likely to be needed get one.
 *
 * A key is never reassigned, so that a key that is typed ahead does what was displayed.
 * @param {EditorWord[]} words
 * @param {string[]} keys
 * @param {KeyBinding[]} bindings
 * @returns {KeyBinding[]}
 */
export function assignWordKeys(words, keys, bindings) {
  const freeKeys = keys.filter((key) => !bindings.some((binding) => binding.key === key));
  const newBindings = words
    .flatMap((word) => {
      const wordId = getWordId(word);
      return [
        { wordId, tag: null, probability: 1 - (word.confidence ?? 1) },
        ...listAlternatives(word).map(([tag, probability]) => ({ wordId, tag, probability })),
      ];
    })
    .filter(({ wordId, tag }) => !findKey(bindings, wordId, tag))
    .sort((first, second) => second.probability - first.probability)
    .slice(0, freeKeys.length)
    .map(({ wordId, tag }, index) => ({ key: freeKeys[index], wordId, tag }));
  return [...bindings, ...newBindings];
}

/**
 * Returns the key among `bindings` that goes to the word `wordId` and sets `tag`, if there is one.
 * @param {KeyBinding[]} bindings
 * @param {string} wordId
 * @param {string | null} tag
 */
export function findKey(bindings, wordId, tag) {
  return bindings.find((binding) => binding.wordId === wordId && binding.tag === tag)?.key;
}

/**
 * Returns whether `letter` is part of the tag that is being typed, instead of a word's key.
 * @param {string | null} query the text typed so far
 * @param {string} letter
 * @param {string[]} tags
 * @param {string[]} meanings of `tags`
 */
export function continuesQuery(query, letter, tags, meanings) {
  if (query === null) return false;
  // A query with a capital letter starts no tag, so any new tag can be typed that way.
  const startsTag = tags.some((tag) => tag.toLowerCase().startsWith(query));
  const names = [...tags, ...meanings];
  return !startsTag || names.some((name) => name.toLowerCase().startsWith(query + letter));
}
