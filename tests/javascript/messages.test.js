import assert from "node:assert/strict";
import { test } from "node:test";

import { formatMessage } from "../../seqlab/ui/static/messages.js";

const strings = { history: "History ({count})" };
const plurals = { words: { one: "{count} word", other: "{count} words" } };

test("formatMessage fills the fields of a string", () => {
  const data = { language: "en", strings, plurals };
  assert.equal(formatMessage(data, "history", { count: 1 }), "History (1)");
});

test("formatMessage selects the plural form by the language's rules", () => {
  const formatCounts = (language) =>
    [0, 1, 2].map((count) => formatMessage({ language, strings, plurals }, "words", { count }));
  assert.deepEqual(formatCounts("en"), ["0 words", "1 word", "2 words"]);
  assert.deepEqual(formatCounts("zh"), ["0 words", "1 words", "2 words"]);
});
