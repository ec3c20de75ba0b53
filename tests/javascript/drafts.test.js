import assert from "node:assert/strict";
import { test } from "node:test";

import { rebaseDraft } from "../../seqlab/ui/static/drafts.js";

const EDITED = { fixed: "tag", stored: false };
const STORED = { fixed: "tag", stored: true };

function createWord(start, end, tag, fields = { fixed: null, stored: false }) {
  return { start, end, tag, ...fields };
}

function createSentence(kind, words) {
  return { parentUid: "new", history: [{ uid: "new", kind, state: "current" }], words };
}

const DRAFT = {
  words: [createWord(0, 1, "X", EDITED), createWord(1, 2, "NUM"), createWord(2, 3, "SYM")],
  cursor: 2,
  parent: null,
};

test("a draft takes a bulk fix of words that the user has not edited", () => {
  const fixedWord = createWord(1, 3, "PROPN", STORED);
  const draft = rebaseDraft(DRAFT, createSentence("applied", [createWord(0, 1, "NUM"), fixedWord]));
  assert.deepEqual(draft, { words: [DRAFT.words[0], fixedWord], cursor: 1, parent: "new" });
});

test("the user's edit has priority over a bulk fix that overlaps it", () => {
  const words = [createWord(0, 2, "PROPN", STORED), createWord(2, 3, "NOUN")];
  assert.deepEqual(rebaseDraft(DRAFT, createSentence("applied", words)).words, DRAFT.words);
});

test("a draft keeps its parent after another tab's save", () => {
  const sentence = createSentence("saved", [createWord(0, 3, "PROPN", STORED)]);
  assert.equal(rebaseDraft(DRAFT, sentence), DRAFT);
});
