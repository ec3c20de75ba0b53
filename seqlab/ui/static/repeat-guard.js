// Detects the second half of a double click, a double tap or a double Enter. It would otherwise
// act on the next sentence, which the user has not seen.

const MIN_VIEW_MILLISECONDS = 500;
const MAX_CLICK_DISTANCE_PIXELS = 24;

/** @typedef {{ timeStamp: number, key?: string, clientX?: number, clientY?: number }} UserInput */

/**
 * Returns whether two inputs are the same key, or clicks at the same position. The elements are
 * not compared, because the first click may have changed the layout.
 * @param {UserInput} first
 * @param {UserInput} second
 */
function isSameInput(first, second) {
  const distance = Math.hypot(
    (first.clientX ?? 0) - (second.clientX ?? 0),
    (first.clientY ?? 0) - (second.clientY ?? 0),
  );
  return first.key === second.key && distance <= MAX_CLICK_DISTANCE_PIXELS;
}

export class RepeatGuard {
  /** @type {UserInput | null} */
  #lastInput = null;
  #isArmed = false;
  #displayTime = 0;

  /** Guards against a repeat of the input whose command is running. */
  arm() {
    this.#isArmed = true;
  }

  /** @param {number} time when a sentence was displayed, from `performance.now` */
  recordDisplay(time) {
    this.#displayTime = time;
  }

  /**
   * Returns false if `input` repeats the guarded input before its result could be read.
   * @param {UserInput} input
   */
  acceptInput(input) {
    if (this.#isArmed && this.#lastInput && isSameInput(this.#lastInput, input)) {
      const resultTime = Math.max(this.#lastInput.timeStamp, this.#displayTime);
      if (input.timeStamp < resultTime + MIN_VIEW_MILLISECONDS) return false;
    }
    this.#lastInput = input;
    this.#isArmed = false;
    return true;
  }
}
