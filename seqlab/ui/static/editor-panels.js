// Draws the two panels that edit the selected word: one for its boundary, one for its tag.

import { MAX_LENGTH_KEY } from "./keyboard.js";
import {
  createElement,
  createTagLabel,
  formatPercent,
  getLanguageTag,
  getTagInfo,
} from "./words.js";

/** @import { Editor } from "./editor.js" */

const LOOKAHEAD_GRAPHEME_COUNT = 3; // displayed after the end of a long word
const COLLAPSED_BUTTON_COUNT = 8; // including the button that expands the tag list
const MIN_DISPLAYED_PROBABILITY = 0.005; // A lower one would be rounded to 0%.

/**
 * @param {string} title
 * @param {string} hint
 */
function createPanelTitle(title, hint) {
  return [createElement("strong", "", title), createElement("div", "muted panel-hint", hint)];
}

export class BoundaryPanel {
  root = createElement("section", "");
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  render() {
    const { session } = this.#editor;
    const { wordEditor } = session;
    if (!wordEditor) return;
    const { strings } = session.data;
    const wordLength = wordEditor.getWordLength();
    const buttonCount = Math.max(MAX_LENGTH_KEY, wordLength + LOOKAHEAD_GRAPHEME_COUNT);
    const graphemes = wordEditor.getRemainingGraphemes().slice(0, buttonCount);
    const buttons = graphemes.map(([start, end], index) => {
      const length = index + 1;
      const button = createElement(
        "button",
        "grapheme",
        createElement("span", "character", wordEditor.getText(start, end)),
        createElement("span", "muted", length <= MAX_LENGTH_KEY ? String(length) : "·"),
      );
      button.classList.toggle("selected", length <= wordLength);
      button.classList.toggle("after-space", index > 0 && start > graphemes[index - 1][1]);
      button.tabIndex = -1;
      return this.#editor.bindClick(button, () => session.wordEditor?.setWordLength(length));
    });

    const title = createPanelTitle(strings.boundaryTitle, strings.boundaryHint);
    const mergeButton = this.#editor.createButton(
      strings.merge,
      () => session.wordEditor?.mergeWithNext(),
      {
        shortcut: "+",
        className: "merge",
        isEnabled: wordEditor.cursor + 1 < wordEditor.words.length,
      },
    );
    this.root.lang = getLanguageTag(wordEditor.sentence);
    this.root.replaceChildren(
      createElement("div", "header", createElement("div", "", ...title), mergeButton),
      createElement("div", "graphemes", ...buttons),
    );
  }
}

export class TagPanel {
  searchInput = createElement("input", "text-input");
  #title = createElement("div", "");
  #choiceList = createElement("div", "choices");
  #isExpanded = false;
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const header = createElement("div", "header", this.#title, this.searchInput);
    this.root = createElement("section", "", header, this.#choiceList);

    const { session } = editor;
    this.searchInput.maxLength = session.data.constants.maxTagLength;
    this.searchInput.autocapitalize = "off";
    this.searchInput.spellcheck = false;
    this.searchInput.oninput = (event) => {
      const query = this.searchInput.value;
      const setQuery = () => session.wordEditor?.setTagQuery(query.trim() ? query : null);
      session.queue.enqueueCommand(setQuery, event);
    };
  }

  render() {
    const { wordEditor, data } = this.#editor.session;
    if (!wordEditor) return;
    const { strings } = data;
    const { tagQuery, choiceIndex, selectedWord } = wordEditor;
    this.#title.replaceChildren(...createPanelTitle(strings.tagTitle, strings.tagHint));
    this.searchInput.placeholder = strings.searchTag;
    this.searchInput.ariaLabel = strings.searchTag;
    if (!this.searchInput.matches(":focus")) this.searchInput.value = tagQuery ?? "";

    const choices = wordEditor.getTagChoices();
    const isCollapsible = choices.length > COLLAPSED_BUTTON_COUNT;
    const collapsedChoiceCount = COLLAPSED_BUTTON_COUNT - 1;
    const isHighlightHidden = tagQuery !== null && choiceIndex >= collapsedChoiceCount;
    const showsAll = this.#isExpanded || !isCollapsible || isHighlightHidden;
    const visibleChoices = showsAll ? choices : choices.slice(0, collapsedChoiceCount);
    const buttons = visibleChoices.map((choice, index) => {
      const isSelected =
        tagQuery === null ? choice.tag === selectedWord.tag : index === choiceIndex;
      return this.#createChoiceButton(choice, isSelected);
    });
    if (isCollapsible) buttons.push(this.#createExpandButton(showsAll));
    this.#choiceList.replaceChildren(...buttons);
  }

  /**
   * @param {TagChoice} choice
   * @param {boolean} isSelected
   */
  #createChoiceButton({ tag, probability, isNew }, isSelected) {
    const { session } = this.#editor;
    const { guide, strings } = session.data;
    const percent = probability >= MIN_DISPLAYED_PROBABILITY ? formatPercent(probability) : "";
    const button = createElement(
      "button",
      isSelected ? "choice selected" : "choice",
      createTagLabel(guide, tag),
      isNew
        ? createElement("span", "meaning new-tag", strings.addTag)
        : createElement("span", "meaning", getTagInfo(guide, tag).meaning),
      createElement("span", "muted", percent),
    );
    button.tabIndex = -1;
    return this.#editor.bindClick(button, () => session.wordEditor?.setTag(tag));
  }

  /** @param {boolean} showsAll */
  #createExpandButton(showsAll) {
    const { strings } = this.#editor.session.data;
    const label = showsAll ? strings.fewerTags : strings.allTags;
    return this.#editor.bindClick(createElement("button", "choice expand", label), () => {
      this.#isExpanded = !showsAll;
    });
  }
}
