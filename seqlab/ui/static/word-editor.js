// The unsaved words of one sentence, and the commands that edit them.

import { rebaseDraft } from "./drafts.js";
import {
  findTagChoices,
  getConstraints,
  getWordId,
  mergeDecodedWords,
  resizeWord,
  retagWord,
  sortIndicesByConfidence,
  toAnnotation,
  toWords,
} from "./edits.js";
import { assignWordKeys, continuesQuery, listWordKeys } from "./word-keys.js";
import { getTagInfo } from "./words.js";

/** @import { EditorSentence, Span } from "./api.js" */
/** @import { Session } from "./session.js" */

export class WordEditor {
  /** The index of the selected word. */
  cursor = 0;
  /** @type {string | null} The text typed to find a tag, or null if no tag is being chosen. */
  tagQuery = null;
  /** The index of the highlighted tag among the choices for `tagQuery`. */
  choiceIndex = 0;
  /** @type {{ words: EditorWord[], cursor: number }[]} */
  #undoStack = [];
  /** Whether the last command was `selectLeastConfident`. */
  #isCyclingByConfidence = false;
  /** @type {KeyBinding[]} */
  #keyBindings = [];
  #session;
  #codePoints;

  /**
   * Starts from this tab's draft of `sentence`, if there is one.
   * @param {Session} session
   * @param {EditorSentence} sentence
   */
  constructor(session, sentence) {
    this.#session = session;
    this.#codePoints = [...sentence.text];
    this.sentence = sentence;
    /** @type {EditorWord[]} */
    this.words = sentence.words;
    /** The UID of the correction that `words` revise. */
    this.parentUid = sentence.parentUid;

    const storedDraft = session.storage.getDraft(sentence.id);
    if (storedDraft) {
      const draft = rebaseDraft(storedDraft, sentence);
      this.#undoStack.push({ words: this.words, cursor: 0 });
      this.words = draft.words;
      this.cursor = draft.cursor;
      this.parentUid = draft.parent;
    }
  }

  get selectedWord() {
    return this.words[this.cursor];
  }

  get highlightedChoice() {
    return this.getTagChoices()[this.choiceIndex];
  }

  get hasEdits() {
    return this.#undoStack.length > 0;
  }

  /**
   * Returns the sentence's text between two code point offsets.
   * @param {number} start
   * @param {number} end
   */
  getText(start, end) {
    return this.#codePoints.slice(start, end).join("");
  }

  /** @param {EditorWord} word */
  getWordText({ start, end, form }) {
    return form ?? this.getText(start, end);
  }

  /** Returns the words' keys, without those that would continue the tag query. */
  getKeyBindings() {
    const { guide } = this.#session.data;
    const tags = findTagChoices(this.words, this.cursor, "", guide).map(({ tag }) => tag);
    const meanings = tags.map((tag) => getTagInfo(guide, tag).meaning);
    this.#keyBindings = assignWordKeys(this.words, listWordKeys(tags), this.#keyBindings);
    return this.#keyBindings.filter(
      ({ key }) => !continuesQuery(this.tagQuery, key, tags, meanings),
    );
  }

  /**
   * Follows the key `character` to its word, or else appends `character` to the tag query.
   * @param {string} character
   */
  async typeCharacter(character) {
    const binding = this.getKeyBindings().find(({ key }) => key === character);
    if (binding) await this.#followBinding(binding);
    else this.setTagQuery((this.tagQuery ?? "") + character);
  }

  /**
   * Selects the word at `index`, which is clamped to the sentence.
   * @param {number} index
   */
  async selectWord(index) {
    if (!(await this.commitTagQuery())) return;
    this.cursor = Math.max(0, Math.min(index, this.words.length - 1));
    this.#isCyclingByConfidence = false;
  }

  /** Selects the least confident word. Repeated calls cycle in ascending order of confidence. */
  async selectLeastConfident() {
    if (!(await this.commitTagQuery())) return;
    const indices = sortIndicesByConfidence(this.words);
    const rank = this.#isCyclingByConfidence ? indices.indexOf(this.cursor) + 1 : 0;
    this.cursor = indices[rank] ?? indices[0] ?? this.cursor;
    this.#isCyclingByConfidence = true;
  }

  /** Returns the graphemes from the start of the selected word to the end of the sentence. */
  getRemainingGraphemes() {
    return this.sentence.graphemes.filter(([start]) => start >= this.selectedWord.start);
  }

  /** Returns the number of graphemes in the selected word. */
  getWordLength() {
    return this.getRemainingGraphemes().filter(([, end]) => end <= this.selectedWord.end).length;
  }

  /**
   * Makes the selected word `graphemeCount` long, if the sentence is long enough.
   * @param {number} graphemeCount
   */
  async setWordLength(graphemeCount) {
    if (!(await this.commitTagQuery())) return;
    const lastGrapheme = this.getRemainingGraphemes()[graphemeCount - 1];
    if (lastGrapheme) await this.#setWordEnd(lastGrapheme[1]);
  }

  /** Merges the selected word with the next word. */
  async mergeWithNext() {
    if (!(await this.commitTagQuery())) return;
    const nextWord = this.words[this.cursor + 1];
    if (nextWord) await this.#setWordEnd(nextWord.end);
  }

  /** @returns {TagChoice[]} the tags that match `tagQuery`, for the selected word */
  getTagChoices() {
    const { guide, mode } = this.#session.data;
    const choices = findTagChoices(this.words, this.cursor, this.tagQuery ?? "", guide);
    if (mode !== "student") return choices;
    // A student cannot add a tag. If no tag matches, the word keeps its current tag.
    const knownChoices = choices.filter(({ isNew }) => !isNew);
    return knownChoices.length ? knownChoices : [{ tag: this.selectedWord.tag, probability: 0 }];
  }

  /** @param {string | null} query null cancels the choice of a tag */
  setTagQuery(query) {
    this.tagQuery = query;
    this.choiceIndex = 0;
  }

  /**
   * Highlights the tag that is `step` choices further on, wrapping around.
   * @param {number} step
   */
  moveTagChoice(step) {
    if (this.tagQuery === null) {
      this.setTagQuery("");
      this.choiceIndex = this.getTagChoices().findIndex(({ tag }) => tag === this.selectedWord.tag);
    }
    const choiceCount = this.getTagChoices().length;
    this.choiceIndex = (this.choiceIndex + step + choiceCount) % choiceCount;
  }

  /**
   * Constrains the selected word to `tag`.
   * @param {string} tag
   */
  async setTag(tag) {
    this.tagQuery = null;
    await this.#applyEdit(retagWord(this.words, this.cursor, tag));
  }

  /**
   * Sets the highlighted tag, if one is being chosen. Returns whether the next command may run.
   *
   * A new tag may be a typing error, so it blocks the next command unless `allowNewTag` is true.
   * A network error does not block it.
   */
  async commitTagQuery({ allowNewTag = false } = {}) {
    if (this.tagQuery === null) return true;
    const { tag, isNew } = this.highlightedChoice;
    if (isNew && !allowNewTag) {
      this.#session.notice = { name: "unknownTag" };
      return false;
    }
    await this.setTag(tag).catch((error) => this.#session.queue.handleError(error));
    return true;
  }

  /**
   * Replaces the words with `annotation`, as an edit.
   * @param {Span[]} annotation
   */
  async loadAnnotation(annotation) {
    this.cursor = 0;
    await this.#applyEdit(toWords(annotation, this.#session.data.constants.noTag));
  }

  /** Cancels the choice of a tag, or else reverts the last edit. */
  undoEdit() {
    if (this.tagQuery === null) Object.assign(this, this.#undoStack.pop());
    else this.tagQuery = null;
    this.#session.bulkFixes.clearSuggestions();
    this.#storeDraft();
  }

  /** @param {KeyBinding} binding has no effect if an edit has removed its word */
  async #followBinding({ wordId, tag }) {
    if (!(await this.commitTagQuery())) return;
    const index = this.words.map(getWordId).indexOf(wordId);
    if (index < 0) return;
    await this.selectWord(index);
    if (tag !== null) await this.setTag(tag);
  }

  /** @param {number} end */
  async #setWordEnd(end) {
    const { start, end: previousEnd } = this.selectedWord;
    const { lineBreaks } = this.#session.data.constants;
    if (this.words.some((word) => word.form && word.start < end && word.end > start)) {
      this.#session.notice = { name: "multiwordToken" };
    } else if (this.#codePoints.slice(start, end).some((code) => lineBreaks.includes(code))) {
      this.#session.notice = { name: "lineBreak" };
    } else if (end !== previousEnd) {
      await this.#applyEdit(resizeWord(this.words, this.cursor, end, this.sentence.graphemes));
    }
  }

  /**
   * Accepts an edit at the cursor, and lets the server decode the words after it again.
   * @param {EditorWord[]} editedWords
   */
  async #applyEdit(editedWords) {
    const previousWords = this.words;
    this.#undoStack.push({ words: previousWords, cursor: this.cursor });
    this.words = editedWords;
    this.#storeDraft(); // The edit must survive if the request fails.
    const response = await this.#session.client.sendRequest("decode", {
      sentence: this.sentence.id,
      constraints: getConstraints(editedWords, this.cursor),
      initialAnnotation: toAnnotation(this.sentence.words),
      offset: this.selectedWord.start,
    });
    this.words = mergeDecodedWords(response.words, editedWords, previousWords);
    this.#isCyclingByConfidence = false;
    this.#storeDraft();
    this.#session.bulkFixes.searchOccurrences(response.fixes);
  }

  #storeDraft() {
    const draft = { words: this.words, cursor: this.cursor, parent: this.parentUid };
    this.#session.storage.setDraft(this.sentence.id, this.hasEdits ? draft : null);
  }
}
