import assert from "node:assert/strict";
import { test } from "node:test";

import { assignWordKeys, continuesQuery, listWordKeys } from "../../seqlab/ui/static/word-keys.js";

const UPOS_TAGS =
  "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split(" ");

function createWord(start, confidence, ranking = {}) {
  return { start, form: null, tag: "X", confidence, ranking: Object.entries(ranking) };
}

/** Returns each binding as text, such as "f 0 NOUN". */
function formatBindings(bindings) {
  return bindings.map(({ key, wordId, tag }) => `${key} ${wordId}${tag ?? ""}`.trim());
}

test("no word key starts a tag, and the letters that occur in no tag come first", () => {
  assert.equal(listWordKeys(UPOS_TAGS).join(""), "fklghwqz;,.-'jrueotymb");
});

test("if there are too few keys, the least confident words and their alternatives get them", () => {
  const ranking = { X: 0.6, NOUN: 0.39, VERB: 0.01 };
  const words = [createWord(0, 1), createWord(1, 0.6, ranking), createWord(2, 0.995)];
  const bindings = assignWordKeys(words, ["f", "k", "l"], []);
  assert.deepEqual(formatBindings(bindings), ["f 1", "k 1 NOUN", "l 2"]);
});

test("an edit reassigns no key, and a new word gets a free key", () => {
  const keys = ["f", "k", "l"];
  const bindings = assignWordKeys([createWord(0, 0.1), createWord(2, 0.5)], keys, []);
  const newBindings = assignWordKeys([createWord(0, 1), createWord(3, 0.2)], keys, bindings);
  assert.deepEqual(formatBindings(newBindings), ["f 0", "k 2", "l 3"]);
});

test("a letter continues a tag, its meaning, an unknown tag, or a tag in capitals", () => {
  const tags = ["NOUN", "ADV", "X"];
  const meanings = ["noun", "adverb", "other"];
  assert.equal(continuesQuery("o", "w", tags, meanings), true);
  assert.equal(continuesQuery("n", "o", tags, meanings), true);
  assert.equal(continuesQuery("adv", "e", tags, meanings), true);
  assert.equal(continuesQuery("nx", "f", tags, meanings), true);
  assert.equal(continuesQuery("N", "f", tags, meanings), true);
  assert.equal(continuesQuery("n", "f", tags, meanings), false);
  assert.equal(continuesQuery(null, "o", tags, meanings), false);
});
