// Runs the session's tasks one at a time, and reports their errors.

import { NetworkError, RejectedRequestError, RetryableRequestError } from "./api-client.js";
import { RepeatGuard } from "./repeat-guard.js";

/** @import { Session } from "./session.js" */

const RETRY_MILLISECONDS = 1000;

export class CommandQueue {
  taskCount = 0;
  repeatGuard = new RepeatGuard();
  #lastTask = Promise.resolve();
  #retryTimer = 0;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * Runs `task` after all earlier tasks, so that the result does not depend on typing speed.
   * @param {() => unknown} task
   */
  enqueueTask(task) {
    this.taskCount += 1;
    this.#lastTask = this.#lastTask.then(async () => {
      try {
        await task();
      } catch (error) {
        this.handleError(error);
      }
      this.taskCount -= 1;
      this.#session.render();
    });
  }

  /**
   * Enqueues the `command` of a user's `event`. When its turn comes, the command is dropped if a
   * save is pending, or if the event is an accidental repeat.
   * @param {() => unknown} command
   * @param {Event} event
   */
  enqueueCommand(command, event) {
    const session = this.#session;
    this.enqueueTask(() => {
      if (session.pendingSave || !session.state || !this.repeatGuard.acceptInput(event)) return;
      session.notice = null;
      return command();
    });
  }

  /**
   * Displays `error`, and schedules a retry if the editor cannot continue without one.
   * @param {unknown} error
   */
  handleError(error) {
    const session = this.#session;
    if (error instanceof RetryableRequestError) {
      this.#handleRetryableError(error);
      return;
    }
    session.pendingSave = null;
    if (error instanceof RejectedRequestError) {
      session.notice = { name: "rejected", detail: error.message };
    } else {
      session.notice = { name: "scriptError", detail: String(error) };
      reportError(error); // The browser's console shows the stack trace.
    }
  }

  /** @param {RetryableRequestError} error */
  #handleRetryableError(error) {
    const session = this.#session;
    const failureName = error instanceof NetworkError ? "offline" : "requestFailed";
    session.notice = {
      name: session.storage.listPendingSaves().length ? "savePending" : failureName,
      detail: error.message,
    };
    clearTimeout(this.#retryTimer);
    if (session.pendingSave || !session.state) {
      const enqueueRetry = () => this.enqueueTask(() => session.restoreState());
      this.#retryTimer = setTimeout(enqueueRetry, RETRY_MILLISECONDS);
    }
  }
}
