// The figure component: a chart, the controls that step through it, and the selected cell's panel.

import { Chart } from "./chart.js";
import { createButtons, createExportButtons, createPresentButton } from "./figure-buttons.js";
import { renderQuiz } from "./figure-quiz.js";
import { renderPanel } from "./panel.js";
import { createElement } from "./words.js";

const STEP_INTERVAL_MS = 1100;
/** @type {FigureExport[]} */
const PAGE_EXPORT_NAMES = ["svg", "png", "csv", "html", "link"];
/** The only step of a figure that has none. @type {FigureStep} */
const EMPTY_STEP = { caption: "", keys: [], scroll_x: 0, quiz: null };

/** @type {WeakMap<Element, FigurePlayer>} */
const playersByRoot = new WeakMap();

/**
 * Streamlit calls this whenever the component's data changes.
 * @param {FigureComponent} component
 */
export default function renderFigure({ data, parentElement, setTriggerValue }) {
  const root = /** @type {HTMLElement} */ (parentElement.querySelector(".root"));
  const player = playersByRoot.get(root) ?? new FigurePlayer(root, data, PAGE_EXPORT_NAMES);
  playersByRoot.set(root, player);
  player.onPin = (position, label) => setTriggerValue("pin", [position, label]);
  player.setPayload(data);
}

export class FigurePlayer {
  /** Null if no server can redraw the figure. @type {FigurePinHandler | null} */
  onPin = null;
  stepIndex = 0;
  /** The key of the cell that the user selected, or "" for the step's default. */
  selectedKey = "";
  playbackTimer = 0;

  /**
   * @param {HTMLElement} root
   * @param {FigurePayload} payload
   * @param {FigureExport[]} exportNames
   */
  constructor(root, payload, exportNames) {
    this.root = root;
    // The empty identity makes the first call of `setPayload` open the initial step.
    this.payload = { ...payload, identity: "" };
    this.chart = new Chart(root, (key) => this.selectCell(key));
    this.notes = createElement("div", "notes");
    this.warning = createElement("div", "warning");
    this.warning.role = "alert";
    this.caption = createElement("span", "caption");
    this.caption.ariaLive = "polite";
    this.panel = createElement("div", "panel");
    this.panel.tabIndex = 0; // so that the keyboard can scroll it
    this.slider = createElement("input", "");
    this.slider.type = "range";
    this.slider.min = "0";
    this.slider.oninput = () => this.jumpToStep(this.slider.valueAsNumber);
    this.stepButtons = createButtons({
      rewind: () => this.jumpToStep(0),
      previous: () => this.jumpToStep(this.stepIndex - 1),
      play: () => this.togglePlayback(),
      next: () => this.jumpToStep(this.stepIndex + 1),
    });
    this.exportButtons = createExportButtons(this, exportNames);
    this.presentButton = createPresentButton(this, root, () => this.updateControls());
    this.stepControls = createElement("span", "step-controls", ...Object.values(this.stepButtons));
    this.stepControls.append(this.slider);
    const exportControls = createElement(
      "span",
      "export-buttons",
      this.presentButton,
      ...Object.values(this.exportButtons),
    );
    this.toolbar = createElement("div", "toolbar", this.stepControls, this.caption, exportControls);
    const body = createElement("div", "figure-body", this.chart.frame, this.panel);
    root.append(this.toolbar, this.warning, body);
    root.tabIndex = 0;
    root.onkeydown = (event) => this.handleKeyDown(event);
  }

  get lastStepIndex() {
    return Math.max(this.payload.steps.length - 1, 0);
  }

  get currentStep() {
    return this.payload.steps[this.stepIndex] ?? EMPTY_STEP;
  }

  /**
   * Display `payload`. If its identity is unchanged, the step and the selected cell are kept.
   * @param {FigurePayload} payload
   */
  async setPayload(payload) {
    const isNewFigure = payload.identity !== this.payload.identity;
    const wasAtLastStep = this.stepIndex >= this.lastStepIndex;
    this.payload = payload;
    if (isNewFigure) {
      this.pausePlayback();
      this.stepIndex = payload.initial_step < 0 ? this.lastStepIndex : payload.initial_step;
      this.selectedKey = payload.initial_key;
    } else if (wasAtLastStep) {
      this.stepIndex = this.lastStepIndex;
    }
    this.stepIndex = Math.min(this.stepIndex, this.lastStepIndex);
    if (!Object.hasOwn(payload.panels, this.selectedKey)) this.selectedKey = "";
    this.updateControls();
    this.panel.hidden = !payload.panel_width;
    this.notes.replaceChildren(...payload.notes.map((note) => createElement("p", "", note)));
    this.warning.textContent = payload.warning && `⚠ ${payload.warning}`;
    this.chart.setPayload(payload);
    await this.renderStep({ shouldScroll: isNewFigure });
  }

  updateControls() {
    const { strings } = this.payload;
    for (const [name, button] of Object.entries({ ...this.stepButtons, ...this.exportButtons })) {
      button.title = strings[name];
      button.ariaLabel = strings[name];
      if (name in this.exportButtons) button.textContent = strings[name];
    }
    const isPresented = this.root.matches(":fullscreen");
    this.presentButton.textContent = isPresented ? strings.stopPresenting : strings.present;
    this.slider.max = String(this.lastStepIndex);
    this.slider.ariaLabel = strings.step;
    this.stepControls.hidden = this.lastStepIndex === 0;
  }

  /**
   * Pause playback, and show the step at `index`.
   * @param {number} index
   */
  jumpToStep(index) {
    this.pausePlayback();
    this.showStep(index);
  }

  /** @param {number} index It is clamped to the range of the steps. */
  showStep(index) {
    this.stepIndex = Math.max(0, Math.min(index, this.lastStepIndex));
    this.selectedKey = "";
    this.renderStep({ shouldScroll: true });
  }

  /**
   * Select the cell with `key`, or deselect it if it is selected.
   * @param {string} key
   */
  selectCell(key) {
    this.pausePlayback();
    const { unit } = this.payload.panels[key];
    if (this.onPin && unit !== undefined) {
      // The page redraws the figure for this unit.
      this.onPin(unit, "");
      return;
    }
    this.selectedKey = key === this.selectedKey ? "" : key;
    this.renderStep({ shouldScroll: Boolean(this.selectedKey) });
  }

  get boxes() {
    return /** @type {FigureBox[]} */ (this.payload.datasets.boxes ?? []);
  }

  /** Return the keys of the current step's cells, then of the visible cells that no step has. */
  listSelectableKeys() {
    const { payload, stepIndex } = this;
    const stepKeys = new Set(payload.steps.flatMap((step) => step.keys));
    const otherKeys = this.boxes
      .filter((box) => (box.first_step ?? 0) <= stepIndex)
      .filter((box) => stepIndex <= (box.last_step ?? Infinity))
      .map((box) => box.key)
      .filter((key) => key && !stepKeys.has(key))
      .filter((key) => payload.panels[key].unit === undefined); // the page has a menu of units
    return [...new Set([...this.currentStep.keys, ...otherKeys])];
  }

  /** @param {KeyboardEvent} event Its arrow selects the previous or next selectable cell. */
  handleCellKey(event) {
    const keys = this.listSelectableKeys();
    if (keys.length < 2) return;
    event.preventDefault();
    const offset = event.key === "ArrowUp" ? -1 : 1;
    const index = Math.max(keys.indexOf(this.selectedKey), 0);
    this.selectCell(keys[(index + offset + keys.length) % keys.length]);
  }

  togglePlayback() {
    if (this.playbackTimer) {
      this.pausePlayback();
      return;
    }
    if (this.stepIndex >= this.lastStepIndex) this.showStep(0);
    this.stepButtons.play.ariaPressed = "true";
    this.playbackTimer = setInterval(() => {
      this.showStep(this.stepIndex + 1);
      if (this.stepIndex >= this.lastStepIndex || !this.root.isConnected) this.pausePlayback();
    }, STEP_INTERVAL_MS);
  }

  pausePlayback() {
    clearInterval(this.playbackTimer);
    this.playbackTimer = 0;
    this.stepButtons.play.ariaPressed = "false";
  }

  /** @param {{ shouldScroll: boolean }} options Whether to scroll the step into view. */
  async renderStep({ shouldScroll }) {
    const { payload, stepIndex, currentStep: step } = this;
    this.caption.replaceChildren(step.caption);
    if (payload.steps.length > 1) {
      this.caption.prepend(
        createElement("span", "muted", `${stepIndex + 1}/${payload.steps.length} `),
      );
    }
    this.slider.value = String(stepIndex);

    // A quiz occupies the panel until the user selects a cell.
    const defaultKey = step.quiz ? "" : step.keys[0];
    const key = this.selectedKey || defaultKey || "";
    this.updatePanel(key);
    this.placeNotes();
    const scrollX = this.findCellX(this.selectedKey) ?? step.scroll_x;
    this.root.ariaBusy = "true";
    await this.chart.drawStep(stepIndex, key, shouldScroll ? scrollX : null);
    if (this.payload === payload) this.root.ariaBusy = "false";
  }

  /** @param {string} key The cell whose panel to show, or "" for the step's quiz. */
  updatePanel(key) {
    const { payload, stepIndex, currentStep: step } = this;
    // Removing the focused control would send later key presses to the page.
    if (this.panel.matches(":focus-within")) this.root.focus({ preventScroll: true });
    this.panel.classList.toggle("quiz", Boolean(step.quiz) && !key);
    if (key) {
      renderPanel(this.panel, payload.panels[key], payload.strings, this.onPin);
    } else if (step.quiz) {
      renderQuiz(this.panel, step.quiz, payload, () => this.jumpToStep(stepIndex + 1));
    }
    if (key && step.quiz) {
      const backButton = createElement("button", "back-to-quiz", payload.strings.backToQuiz);
      backButton.onclick = () => this.selectCell(key);
      this.panel.prepend(backButton);
    }
  }

  /** Show the notes at the last step only. In the panel, they do not displace the chart. */
  placeNotes() {
    if (this.stepIndex < this.lastStepIndex) this.notes.remove();
    else if (this.lastStepIndex > 0 && !this.panel.hidden) this.panel.prepend(this.notes);
    else this.toolbar.after(this.notes);
  }

  /**
   * Return the x coordinate of the center of the cell with `key`, or null if there is none.
   * @param {string} key
   */
  findCellX(key) {
    const box = key ? this.boxes.find((candidate) => candidate.key === key) : null;
    return box ? (box.x + box.x2) / 2 : null;
  }

  /** @param {KeyboardEvent} event */
  handleKeyDown(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("form")) event.stopPropagation(); // Streamlit has its own hotkeys.
    if (target.matches("input, select")) return;
    if (event.key === " " && target.matches("button")) return;
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      if (target !== this.panel) this.handleCellKey(event);
      return;
    }
    if (this.lastStepIndex === 0) return;

    /** A presentation remote sends PageUp and PageDown. @type {Record<string, () => void>} */
    const actionsByKey = {
      ArrowLeft: () => this.jumpToStep(this.stepIndex - 1),
      PageUp: () => this.jumpToStep(this.stepIndex - 1),
      ArrowRight: () => this.jumpToStep(this.stepIndex + 1),
      PageDown: () => this.jumpToStep(this.stepIndex + 1),
      Home: () => this.jumpToStep(0),
      End: () => this.jumpToStep(this.lastStepIndex),
      " ": () => this.togglePlayback(),
    };
    const action = actionsByKey[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
