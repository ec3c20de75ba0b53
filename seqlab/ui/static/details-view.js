// Draws the tools for a whole sentence, its comment and its history, in the "editor" mode.

import { isComposing } from "./keyboard.js";
import { describeUndoStep, formatMessage } from "./messages.js";
import { createAnnotationChips } from "./sentence-view.js";
import { createElement } from "./words.js";

/** @import { EditorSentence, HistoryEntry } from "./api.js" */
/** @import { Editor } from "./editor.js" */
/** @import { WordEditor } from "./word-editor.js" */

/** @type {Record<string, string>} The kind of step for each kind of entry that can be undone. */
const STEP_KINDS = { saved: "save", applied: "fix", carried: "splitOrJoin" };

export class DetailsView {
  commentInput = createElement("input", "text-input comment-input");
  #buttonBar = createElement("div", "buttons");
  #historyList = createElement("div", "compact");
  #isHistoryOpen = false;
  /** @type {EditorSentence | null} The sentence whose comment is in `commentInput`. */
  #sentence = null;
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    const toolbar = createElement("div", "tools", this.#buttonBar, this.commentInput);
    this.root = createElement("div", "", toolbar, this.#historyList);

    this.commentInput.maxLength = editor.session.data.constants.maxCommentLength;
    this.commentInput.oninput = () => {
      // A reload fires no change event.
      const { storage } = editor.session;
      if (this.#sentence) storage.setCommentDraft(this.#sentence.id, this.commentInput.value);
    };
    this.commentInput.onchange = () => this.#saveComment();
    this.commentInput.onkeydown = (event) => {
      // Losing the focus fires the change event.
      if (!isComposing(event) && ["Enter", "Escape"].includes(event.key)) editor.focus();
    };
  }

  render() {
    const { session } = this.#editor;
    const wordEditor = session.isProjectMode ? session.wordEditor : null;
    const sentence = wordEditor?.sentence ?? null;
    const isOtherSentence = sentence?.id !== this.#sentence?.id;
    this.#sentence = sentence;
    if (sentence && isOtherSentence) this.#loadComment(sentence);
    this.root.hidden = !wordEditor;
    if (!wordEditor) return;

    this.commentInput.placeholder = session.data.strings.comment;
    this.commentInput.ariaLabel = session.data.strings.comment;
    this.#renderButtonBar(wordEditor);
    const entries = this.#isHistoryOpen ? wordEditor.sentence.history : [];
    this.#historyList.replaceChildren(
      ...entries.map((entry) => this.#createHistoryEntry(entry, wordEditor)),
    );
  }

  /** @param {EditorSentence} sentence */
  #loadComment(sentence) {
    const draft = this.#editor.session.storage.getCommentDraft(sentence.id);
    this.commentInput.value = draft ?? sentence.comment;
    if (draft !== null) this.#saveComment();
  }

  #saveComment() {
    const { session } = this.#editor;
    const sentence = this.#sentence;
    const comment = this.commentInput.value;
    if (sentence) session.queue.enqueueTask(() => session.saveComment(sentence, comment));
  }

  /** @param {WordEditor} wordEditor */
  #renderButtonBar({ sentence, cursor }) {
    const editor = this.#editor;
    const { session } = editor;
    const { strings } = session.data;
    const flagLabel = sentence.isFlagged ? strings.unflag : strings.flag;
    const alwaysButton = editor.createButton(strings.always, () => session.addToWordList(), {
      shortcut: "@",
    });
    alwaysButton.title = strings.alwaysHelp;
    this.#buttonBar.replaceChildren(
      alwaysButton,
      editor.createButton(
        strings.leastConfident,
        () => session.wordEditor?.selectLeastConfident(),
        {
          shortcut: "/",
        },
      ),
      editor.createButton(flagLabel, () => session.toggleFlag(), {
        shortcut: "!",
        className: sentence.isFlagged ? "flagged" : "",
      }),
      editor.createButton(strings.split, () => session.changeSentenceBoundary("split"), {
        shortcut: "|",
        isEnabled: cursor > 0,
        ignoresRepeat: true,
      }),
      editor.createButton(strings.join, () => session.changeSentenceBoundary("join"), {
        shortcut: "&",
        ignoresRepeat: true,
      }),
      this.#createHistoryButton(sentence.history.length),
    );
  }

  /** @param {number} entryCount */
  #createHistoryButton(entryCount) {
    const label = formatMessage(this.#editor.session.data, "history", { count: entryCount });
    const button = createElement("button", "", label);
    button.disabled = entryCount === 0;
    button.ariaExpanded = String(this.#isHistoryOpen);
    return this.#editor.bindClick(button, () => {
      this.#isHistoryOpen = !this.#isHistoryOpen;
    });
  }

  /**
   * @param {HistoryEntry} entry
   * @param {WordEditor} wordEditor
   */
  #createHistoryEntry(entry, wordEditor) {
    const { data } = this.#editor.session;
    const captionParts = [
      new Date(entry.createdAt).toLocaleString(),
      entry.author,
      data.strings[`${entry.kind}Kind`],
      data.strings[`${entry.state}State`], // A superseded entry has no label.
    ];
    const caption = createElement("span", "muted", captionParts.filter(Boolean).join(" · "));
    return createElement(
      "div",
      entry.state === "reverted" ? "history-entry reverted" : "history-entry",
      createElement("div", "header", caption, this.#createHistoryAction(entry, wordEditor)),
      createAnnotationChips(entry.annotation, wordEditor, data),
    );
  }

  /**
   * @param {HistoryEntry} entry
   * @param {WordEditor} wordEditor
   */
  #createHistoryAction({ uid, kind, state, isUndoable, annotation, sentenceCount }, { sentence }) {
    const editor = this.#editor;
    const { session } = editor;
    const { data } = session;
    const { strings } = data;
    if (isUndoable) {
      const step = { uid, kind: STEP_KINDS[kind], sentenceCount, text: sentence.text };
      const label = formatMessage(data, "undoStep", { step: describeUndoStep(data, step) });
      return editor.createButton(label, () => session.undoStep(step), { ignoresRepeat: true });
    }
    return editor.createButton(strings.revert, () => session.restoreAnnotation(annotation), {
      isEnabled: state !== "current",
      ignoresRepeat: true,
    });
  }
}
