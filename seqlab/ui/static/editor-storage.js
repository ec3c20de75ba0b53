// What the editor keeps in the browser. The keys must not change between releases.
//
// sessionStorage has the state of one tab, and survives a reload. localStorage has the outbox,
// where a save stays until the server has stored it, even if the tab is closed. Sending a save
// twice is harmless, because the server stores each UID once.

export class EditorStorage {
  #prefix;

  /** @param {string} targetUid identifies the project or the assignment */
  constructor(targetUid) {
    this.#prefix = `seqlab/${targetUid}/`;
  }

  /** @returns {number | null} the ID of the sentence that this tab displayed last */
  getSentenceId() {
    return this.#readTabValue("at");
  }

  /** @param {number | null} sentenceId */
  setSentenceId(sentenceId) {
    this.#writeTabValue("at", sentenceId);
  }

  /** @returns {string | null} the token of the last `EditorData.start` that this tab followed */
  getStartToken() {
    return this.#readTabValue("once");
  }

  /** @param {string} token */
  setStartToken(token) {
    this.#writeTabValue("once", token);
  }

  /**
   * @param {number} sentenceId
   * @returns {Draft | null}
   */
  getDraft(sentenceId) {
    return this.#readTabValue(`draft/${sentenceId}`);
  }

  /**
   * @param {number} sentenceId
   * @param {Draft | null} draft null deletes the sentence's draft
   */
  setDraft(sentenceId, draft) {
    this.#writeTabValue(`draft/${sentenceId}`, draft);
  }

  /**
   * @param {number} sentenceId
   * @returns {string | null} the typed comment, if the server has not stored it yet
   */
  getCommentDraft(sentenceId) {
    return this.#readTabValue(`comment/${sentenceId}`);
  }

  /**
   * @param {number} sentenceId
   * @param {string | null} comment null deletes the draft of the sentence's comment
   */
  setCommentDraft(sentenceId, comment) {
    this.#writeTabValue(`comment/${sentenceId}`, comment);
  }

  /** @returns {PendingSave[]} the outbox, oldest save first */
  listPendingSaves() {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(this.#getOutboxKey("")))
      .map(([, value]) => JSON.parse(value))
      .sort((first, second) => first.time - second.time);
  }

  /** @param {PendingSave} save */
  addPendingSave(save) {
    localStorage.setItem(this.#getOutboxKey(save.uid), JSON.stringify(save));
  }

  /** @param {PendingSave} save */
  removePendingSave(save) {
    localStorage.removeItem(this.#getOutboxKey(save.uid));
  }

  /** @param {string} uid */
  #getOutboxKey(uid) {
    return `${this.#prefix}outbox/${uid}`;
  }

  /** @param {string} name */
  #readTabValue(name) {
    return JSON.parse(sessionStorage.getItem(this.#prefix + name) ?? "null");
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #writeTabValue(name, value) {
    if (value === null) sessionStorage.removeItem(this.#prefix + name);
    else sessionStorage.setItem(this.#prefix + name, JSON.stringify(value));
  }
}
