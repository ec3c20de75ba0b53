// The key bindings. Letters search for tags or go to words, so every command uses another key.

/** @import { Session } from "./session.js" */
/** @typedef {(session: Session) => unknown} Command */

const IME_KEY_CODE = 229;
export const MAX_LENGTH_KEY = 9; // The keys from 1 to this digit set the word's length.

// Holding one of these down must not act on sentences that the user has not seen.
const UNREPEATABLE_KEYS = new Set(["Enter", "]", "PageDown", "<", "|", "&", "!", "@", "?"]);

/** @type {Record<string, Command>} These keys have no effect while the tag search has focus. */
const COMMANDS = {
  " ": ({ wordEditor }) => wordEditor?.selectWord(wordEditor.cursor + 1),
  Home: ({ wordEditor }) => wordEditor?.selectWord(0),
  End: ({ wordEditor }) => wordEditor?.selectWord(Number.POSITIVE_INFINITY),
  "+": ({ wordEditor }) => wordEditor?.mergeWithNext(),
  "=": ({ wordEditor }) => wordEditor?.mergeWithNext(),
  "/": ({ wordEditor }) => wordEditor?.selectLeastConfident(),
  "?": (session) => session.toggleKeyHelp(),
  "@": (session) => session.addToWordList(),
  "*": (session) => session.bulkFixes.openList(),
  "!": (session) => session.toggleFlag(),
  "|": (session) => session.changeSentenceBoundary("split"),
  "&": (session) => session.changeSentenceBoundary("join"),
  "<": (session) => session.undoStep(),
  "[": (session) => session.openPrevious(),
  PageUp: (session) => session.openPrevious(),
  "]": (session) => session.skipSentence(),
  PageDown: (session) => session.skipSentence(),
  Backspace: ({ wordEditor }) => {
    const shorterQuery = [...(wordEditor?.tagQuery ?? "")].slice(0, -1).join("");
    wordEditor?.setTagQuery(shorterQuery || null);
  },
};

/** @type {Record<string, Command>} These replace all commands while occurrences are listed. */
const OCCURRENCE_LIST_COMMANDS = {
  ArrowDown: ({ bulkFixes }) => bulkFixes.moveCursor(1),
  ArrowUp: ({ bulkFixes }) => bulkFixes.moveCursor(-1),
  " ": ({ bulkFixes }) => bulkFixes.toggleOccurrence(),
  "*": ({ bulkFixes }) => bulkFixes.selectAll(),
  Enter: ({ bulkFixes }) => bulkFixes.applyFix(),
  Escape: ({ bulkFixes }) => bulkFixes.closeList(),
};

/**
 * Returns whether an input method is handling `event`.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  // Safari ends a composition before its last key event, which has only this key code.
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/**
 * Returns the command for `event`, or null if the browser should handle the key.
 * A command reads the session only when it runs, after the commands of all earlier keys.
 * @param {KeyboardEvent} event
 * @param {boolean} isInTagSearch whether the tag search box has focus
 * @returns {Command | null}
 */
export function findCommand(event, isInTagSearch) {
  if (isComposing(event)) return null;
  const editingCommand = findEditingCommand(event, isInTagSearch);
  if (!editingCommand) return null;
  if (event.repeat && UNREPEATABLE_KEYS.has(event.key)) return () => {};
  return (session) => {
    const isListOpen = session.bulkFixes.activeSuggestion !== null;
    const command = isListOpen ? OCCURRENCE_LIST_COMMANDS[event.key] : editingCommand;
    return command?.(session);
  };
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isInTagSearch
 * @returns {Command | null}
 */
function findEditingCommand(event, isInTagSearch) {
  const { key } = event;
  if (key === "ArrowDown") return ({ wordEditor }) => wordEditor?.moveTagChoice(1);
  if (key === "ArrowUp") return ({ wordEditor }) => wordEditor?.moveTagChoice(-1);
  if (key === "Escape") return ({ wordEditor }) => wordEditor?.setTagQuery(null);
  if (key === "Enter") return findEnterCommand(event, isInTagSearch);
  if (isInTagSearch) return null;

  // Windows reports AltGr as Ctrl+Alt, and some keyboard layouts need AltGr for "[" and "|".
  if ((event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph")) {
    return key.toLowerCase() === "z" ? ({ wordEditor }) => wordEditor?.undoEdit() : null;
  }
  if (key === "ArrowLeft") return findHorizontalArrowCommand(event, -1);
  if (key === "ArrowRight") return findHorizontalArrowCommand(event, 1);
  if (Object.hasOwn(COMMANDS, key)) return COMMANDS[key];

  const isCharacter = [...key].length === 1;
  if (!isCharacter) return null;
  const digit = Number(key);
  const isLengthKey = digit >= 1 && digit <= MAX_LENGTH_KEY;
  return ({ wordEditor }) => {
    // While a tag is being typed, a digit is part of it, as in "N1".
    if (isLengthKey && wordEditor?.tagQuery === null) return wordEditor.setWordLength(digit);
    return wordEditor?.typeCharacter(key);
  };
}

/**
 * @param {KeyboardEvent} event
 * @param {number} step
 * @returns {Command | null}
 */
function findHorizontalArrowCommand(event, step) {
  if (event.altKey) return null; // the browser's Back and Forward
  if (event.shiftKey) {
    return ({ wordEditor }) => wordEditor?.setWordLength(wordEditor.getWordLength() + step);
  }
  return ({ wordEditor }) => wordEditor?.selectWord(wordEditor.cursor + step);
}

/**
 * @param {KeyboardEvent} event
 * @param {boolean} isInTagSearch
 * @returns {Command}
 */
function findEnterCommand(event, isInTagSearch) {
  if (event.shiftKey || isInTagSearch) {
    return ({ wordEditor }) => wordEditor?.commitTagQuery({ allowNewTag: true });
  }
  return (session) => session.commitTagAndSave({ allowNewTag: true });
}
