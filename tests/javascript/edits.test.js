import assert from "node:assert/strict";
import { describe, test } from "node:test";

import {
  findTagChoices,
  getConstraints,
  isEdited,
  isRetagged,
  mergeDecodedWords,
  resizeWord,
  retagWord,
  sortIndicesByConfidence,
  toAnnotation,
  toWords,
} from "../../seqlab/ui/static/edits.js";

/** Returns a frozen word, so that a function that mutates its input throws. */
function createWord(start, end, tag, fields = {}) {
  const defaults = { form: null, confidence: 1, ranking: [], fixed: null, stored: true };
  return Object.freeze({ start, end, tag, ...defaults, ...fields });
}

/** Returns the words' spans as text, such as "0-1 1-3". */
function formatSpans(words) {
  return words.map(({ start, end }) => `${start}-${end}`).join(" ");
}

// 他 研究 生命
const WORDS = Object.freeze([
  createWord(0, 1, "PRON"),
  createWord(1, 3, "VERB"),
  createWord(3, 5, "NOUN"),
]);
const GRAPHEMES = [0, 1, 2, 3, 4].map((start) => [start, start + 1]);

describe("toAnnotation and toWords", () => {
  test("round-trip an annotation with a multiword token", () => {
    const annotation = [
      [0, 2, "VERB"],
      [3, 5, "ADP", "de"],
      [3, 5, "DET", "le"],
    ];
    assert.deepEqual(toAnnotation(toWords(annotation, "_")), annotation);
  });

  test("constrain only the span of a word without a tag", () => {
    const [untagged] = toWords([[0, 1, null]], "?");
    const [tagged] = toWords([[0, 1, "X"]], "?");
    assert.deepEqual([untagged.tag, untagged.fixed, tagged.fixed], ["?", "span", "tag"]);
  });
});

describe("retagWord", () => {
  test("constrains the tag of one word", () => {
    const words = retagWord(WORDS, 1, "NOUN");
    assert.deepEqual(toAnnotation(words)[1], [1, 3, "NOUN"]);
    assert.deepEqual(words.map(isRetagged), [false, true, false]);
  });
});

describe("resizeWord", () => {
  for (const [behavior, index, end, expected] of [
    ["splits a word", 1, 2, "0-1 1-2 2-3 3-5"],
    ["takes a part of the next word", 1, 4, "0-1 1-4 4-5"],
    ["merges several words", 0, 5, "0-5"],
  ]) {
    test(behavior, () => {
      assert.equal(formatSpans(resizeWord(WORDS, index, end, GRAPHEMES)), expected);
    });
  }

  test("constrains the resized span, and releases the constraint of a truncated word", () => {
    const words = resizeWord(retagWord(WORDS, 2, "X"), 1, 4, GRAPHEMES);
    assert.deepEqual(words.map(isEdited), [false, true, false]);
    assert.equal(words[1].fixed, "span");
  });

  test("starts the remainder after white space", () => {
    const graphemesAroundSpace = [
      [0, 1],
      [2, 3],
    ];
    const words = resizeWord([createWord(0, 3, "X")], 0, 1, graphemesAroundSpace);
    assert.equal(formatSpans(words), "0-1 2-3");
  });
});

describe("getConstraints", () => {
  test("keeps earlier words with their tags, and only the span of a resized word", () => {
    assert.deepEqual(getConstraints(resizeWord(WORDS, 1, 4, GRAPHEMES), 1), [
      [0, 1, "PRON"],
      [1, 4, null],
    ]);
  });

  test("keeps a retagged word after the edited word", () => {
    assert.deepEqual(getConstraints(retagWord(WORDS, 2, "X"), 0), [[3, 5, "X"]]);
  });
});

describe("mergeDecodedWords", () => {
  test("keeps the user's constraints, and marks only the model's changes", () => {
    const editedWords = resizeWord(WORDS, 1, 4, GRAPHEMES);
    const decodedWords = [WORDS[0], createWord(1, 4, "NOUN"), createWord(4, 5, "NOUN")];
    const words = mergeDecodedWords(decodedWords, editedWords, WORDS);
    assert.deepEqual(words.map(isEdited), [false, true, false]);
    assert.deepEqual(
      words.map((word) => word.changed),
      [false, false, true],
    );
  });

  test("distinguishes the parts of a multiword token", () => {
    const parts = ["de", "le"].map((form) => createWord(0, 2, "X", { form }));
    const words = mergeDecodedWords(parts, retagWord(parts, 1, "DET"), parts);
    assert.deepEqual(words.map(isRetagged), [false, true]);
  });
});

describe("sortIndicesByConfidence", () => {
  const words = [0.9, null, 0.2, 0.5].map((confidence, start) =>
    createWord(start, start + 1, "X", { confidence, fixed: "tag" }),
  );

  test("puts a word without a confidence last", () => {
    assert.deepEqual(sortIndicesByConfidence(words), [2, 3, 0, 1]);
  });

  test("omits a word that was retagged since the sentence was opened", () => {
    assert.deepEqual(sortIndicesByConfidence(retagWord(words, 2, "NOUN")), [3, 0, 1]);
  });
});

describe("findTagChoices", () => {
  const guide = { ADJ: { family: "modifier", meaning: "adjective" } };
  const ranking = Object.entries({ PROPN: 0.5, NNS: 0.3, NN: 0.2 });
  const words = [createWord(0, 1, "PROPN", { ranking }), createWord(1, 2, "量词")];
  const findTags = (query) =>
    findTagChoices(words, 0, query, guide).map(({ tag, isNew }) => (isNew ? `new:${tag}` : tag));

  for (const [behavior, query, expected] of [
    ["lists every tag for an empty query", " ", ["PROPN", "NNS", "NN", "量词", "ADJ"]],
    ["puts an exact match first, and offers no new tag", "nn", ["NN", "NNS"]],
    ["puts prefix matches before substring matches", "n", ["NNS", "NN", "PROPN", "new:n"]],
    ["searches the meanings", "ject", ["ADJ", "new:ject"]],
    ["trims a new tag, and keeps its case", " Foo ", ["new:Foo"]],
  ]) {
    test(behavior, () => assert.deepEqual(findTags(query), expected));
  }

  test("accepts a tag with the name of an inherited property", () => {
    const choices = findTagChoices([createWord(0, 1, "constructor")], 0, "undefined", {});
    assert.deepEqual(choices, [{ tag: "undefined", probability: 0, isNew: true }]);
  });
});
