// Formats the editor's translated strings, which come from seqlab/ui/editor_strings.py.

import { fillTemplate } from "./words.js";

const MAX_QUOTED_LENGTH = 16; // code points of a sentence in a message

/**
 * Returns the string `name` with `fields` filled in. `fields.count` selects a plural form.
 * @param {Pick<EditorData, "language" | "strings" | "plurals">} data
 * @param {string} name
 * @param {Record<string, unknown>} fields
 */
export function formatMessage({ language, strings, plurals }, name, fields = {}) {
  const forms = plurals[name];
  if (!forms) return fillTemplate(strings[name], fields);
  const category = new Intl.PluralRules(language).select(Number(fields.count));
  return fillTemplate(forms[category] ?? forms.other ?? "", fields);
}

/**
 * Returns what `step` covers, such as "the save of “你好。”".
 * @param {Pick<EditorData, "language" | "strings" | "plurals">} data
 * @param {Step} step
 */
export function describeUndoStep(data, { kind, sentenceCount, text }) {
  const codePoints = [...text];
  const ellipsis = codePoints.length > MAX_QUOTED_LENGTH ? "…" : "";
  const quotedText = codePoints.slice(0, MAX_QUOTED_LENGTH).join("") + ellipsis;
  return formatMessage(data, `${kind}Step`, { text: quotedText, count: sentenceCount });
}
