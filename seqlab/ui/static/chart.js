// The Vega view of a figure. It is compiled again only when the specification changes.

import { createButtons } from "./figure-buttons.js";
import { assignSlots, joinBySlot } from "./mark-slots.js";
import { createElement } from "./words.js";

const EMBED_OPTIONS = { renderer: "svg", actions: false, defaultStyle: false, tooltip: false };
const MIN_ZOOM = 0.8; // A chart that would have to shrink further scrolls at full size.
const MIN_PHONE_ZOOM = 0.7; // On a phone, a chart scrolls at this size.
const MAX_PHONE_ROOT_WIDTH = 560; // pixels; as in figure.css
const MAX_ZOOM = 1.6;
const MAX_ZOOMED_HEIGHT = 400; // pixels; fills the screen of a projector
const MAX_PRESENTED_ZOOM = 3;
const PRESENTED_MARGIN = 110; // pixels of a full screen's height that the chart leaves free
const LEFT_SCROLL_MARGIN = 200; // pixels; a target closer to an edge than its margin is scrolled to
const RIGHT_SCROLL_MARGIN = 80;
const SCROLL_TARGET_FRACTION = 0.7; // where in the visible width a target is placed
const MIN_SIDE_PANEL_ROOT_WIDTH = 860; // pixels; in a narrower root, the panel is under the chart
const SCROLL_BUTTON_FRACTION = 0.6; // of the visible width
const PNG_SCALE = 2;
const MAX_CANVAS_SIZE = 32_000; // pixels; browsers reject a larger canvas
const MAX_DARK_CHANNEL = 128; // of 255

const vegaModule = import("./vega.js");

export class Chart {
  /** The payload that the view has not received yet. @type {FigurePayload | null} */
  #pendingPayload = null;
  /** @type {VegaView | null} */
  #view = null;
  /** The specification that `#view` was compiled from. @type {string | null} */
  #customSpec = null;
  /** Serializes all work on `#view`. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #size = { width: 1, height: 1 };
  #zoom = 1;
  #panelWidth = 0;
  /** A quiz stays beside the chart, because under it the form would be out of view. */
  #hasQuiz = false;
  #scrollTarget = 0;

  /**
   * @param {HTMLElement} root The component's root element.
   * @param {(key: string) => void} onSelect Receives the key of a clicked cell.
   */
  constructor(root, onSelect) {
    this.root = root;
    this.onSelect = onSelect;
    this.container = createElement("div", "chart");
    this.scrollButtons = createButtons({
      "scroll-left": () => this.#scrollByFraction(-SCROLL_BUTTON_FRACTION),
      "scroll-right": () => this.#scrollByFraction(SCROLL_BUTTON_FRACTION),
    });
    this.frame = createElement("div", "chart-frame", this.container);
    this.frame.append(...Object.values(this.scrollButtons));
    this.container.onscroll = () => {
      this.#updateStickyMarks();
      this.#updateScrollButtons();
    };
    // A theme change alters the inherited color, which starts a transition in figure.css.
    this.container.ontransitionend = () => this.#enqueue(() => this.#renderView());
    // The first render can happen before the page has given the root its width.
    let previousWidth = 0;
    new ResizeObserver(() => {
      this.#updateZoom();
      if (root.clientWidth !== previousWidth) this.#scrollIntoView(this.#scrollTarget);
      previousWidth = root.clientWidth;
    }).observe(root);
  }

  /**
   * Set the figure that the next call of `drawStep` draws.
   * @param {FigurePayload} payload
   */
  setPayload(payload) {
    this.#pendingPayload = payload;
    this.#panelWidth = payload.panel_width;
    this.#hasQuiz = payload.steps.some((step) => step.quiz);
    this.root.style.setProperty("--panel-width", `${payload.panel_width}px`);
    this.scrollButtons["scroll-left"].ariaLabel = payload.strings.scrollLeft;
    this.scrollButtons["scroll-right"].ariaLabel = payload.strings.scrollRight;
  }

  /**
   * @param {number} step The index of the step.
   * @param {string} selectedKey The key of the selected cell, or "".
   * @param {number | null} scrollX The x coordinate to scroll into view, if any.
   */
  async drawStep(step, selectedKey, scrollX) {
    const payload = this.#pendingPayload;
    this.#pendingPayload = null;
    await this.#enqueue(async () => {
      if (payload) await this.#loadPayload(payload);
      this.#view?.signal("step", step);
      this.#view?.signal("selected_key", selectedKey);
      await this.#renderView();
    });
    if (payload) this.#updateZoom();
    if (scrollX !== null) this.#scrollIntoView(scrollX);
  }

  /**
   * Return the URL of an image of the whole chart at the current step.
   * @param {"svg" | "png"} format
   */
  async createImageUrl(format) {
    const url = await this.#enqueue(async () => {
      this.#view?.signal("scroll_x", 0);
      await this.#renderView();
      const maxScale = MAX_CANVAS_SIZE / Math.max(this.#size.width, this.#size.height);
      const scale = format === "png" ? Math.min(PNG_SCALE, maxScale) : 1;
      return this.#view?.toImageURL(format, scale);
    });
    this.#updateStickyMarks();
    return url;
  }

  /**
   * Run `task` after all earlier tasks, and return its result.
   * @template Result
   * @param {() => Promise<Result>} task
   */
  #enqueue(task) {
    const result = this.#queue.then(task);
    this.#queue = result;
    return result;
  }

  /** @param {FigurePayload} payload */
  async #loadPayload(payload) {
    if (!this.#view || payload.custom_spec !== this.#customSpec) {
      this.#view?.finalize();
      this.#view = await this.#compileView(payload.custom_spec);
      this.#customSpec = payload.custom_spec;
    }
    this.#size = { width: payload.width, height: payload.height };
    this.#view.width(payload.width);
    this.#view.height(payload.height);
    for (const [name, rows] of Object.entries(payload.datasets)) {
      this.#view.data(name, assignSlots(rows));
    }
  }

  /** @param {string | null} customSpec */
  async #compileView(customSpec) {
    const { embed, sharedSpec } = await vegaModule;
    const spec = customSpec ? JSON.parse(customSpec) : joinBySlot(sharedSpec);
    const { view } = await embed(this.container, spec, EMBED_OPTIONS);
    view.addEventListener("click", (_event, item) => {
      if (item?.datum?.key) this.onSelect(item.datum.key);
    });
    return view;
  }

  async #renderView() {
    const { palettes } = await vegaModule;
    this.#view?.signal("palette", this.#isDarkTheme() ? palettes.dark : palettes.light);
    await this.#view?.runAsync();
    // Vega declares a layer without described marks as an image, which would have no name.
    for (const layer of this.container.querySelectorAll(".role-mark[role=graphics-symbol]")) {
      layer.role = "group";
    }
  }

  /** A dark theme is recognized by its light text color. */
  #isDarkTheme() {
    const [redChannel] = getComputedStyle(this.root).color.match(/\d+/) ?? [0];
    return Number(redChannel) > MAX_DARK_CHANNEL;
  }

  #updateStickyMarks() {
    this.#enqueue(() => {
      this.#view?.signal("scroll_x", this.container.scrollLeft / this.#zoom);
      return this.#renderView();
    });
  }

  /** Show a button at each edge behind which the chart continues. */
  #updateScrollButtons() {
    const { scrollLeft, clientWidth, scrollWidth } = this.container;
    this.scrollButtons["scroll-left"].hidden = scrollLeft < 1;
    this.scrollButtons["scroll-right"].hidden = scrollLeft + clientWidth >= scrollWidth - 1;
    if (scrollWidth > clientWidth) this.container.tabIndex = 0;
    else this.container.removeAttribute("tabindex");
  }

  /** @param {number} fraction Of the visible width; a negative fraction scrolls left. */
  #scrollByFraction(fraction) {
    this.root.focus({ preventScroll: true }); // the button is hidden at the end of the chart
    this.container.scrollLeft += fraction * this.container.clientWidth;
  }

  /** @param {number} x A coordinate of the chart, before zooming. */
  #scrollIntoView(x) {
    this.#scrollTarget = x;
    const { scrollLeft, clientWidth } = this.container;
    const visibleX = x * this.#zoom - scrollLeft;
    const leftMargin = Math.min(LEFT_SCROLL_MARGIN, clientWidth / 2);
    if (visibleX < leftMargin || visibleX > clientWidth - RIGHT_SCROLL_MARGIN) {
      this.container.scrollLeft = x * this.#zoom - SCROLL_TARGET_FRACTION * clientWidth;
    }
  }

  /** Enlarge a small chart, and shrink a chart that nearly fits, if need be above its panel. */
  #updateZoom() {
    const { width, height } = this.#size;
    const rootWidth = this.frame.parentElement?.clientWidth ?? 0;
    const minWidth = width * MIN_ZOOM;
    const fitsOnlyAlone = minWidth > rootWidth - this.#panelWidth && minWidth <= rootWidth;
    const isStacked = (fitsOnlyAlone && !this.#hasQuiz) || rootWidth < MIN_SIDE_PANEL_ROOT_WIDTH;
    this.root.classList.toggle("stacked", isStacked);
    const widthZoom = (isStacked ? rootWidth : rootWidth - this.#panelWidth) / width;
    const isPresented = this.root.matches(":fullscreen");
    const maxHeight = isPresented ? this.root.clientHeight - PRESENTED_MARGIN : MAX_ZOOMED_HEIGHT;
    const heightZoom = Math.max(maxHeight / height, 1);
    let maxZoom = isPresented ? MAX_PRESENTED_ZOOM : MAX_ZOOM;
    if (fitsOnlyAlone) maxZoom = 1; // leaves space for the panel
    this.#zoom = Math.min(widthZoom, heightZoom, maxZoom);
    if (rootWidth < MAX_PHONE_ROOT_WIDTH) this.#zoom = Math.max(this.#zoom, MIN_PHONE_ZOOM);
    else if (widthZoom < MIN_ZOOM) this.#zoom = 1;
    this.container.style.setProperty("--chart-width", `${Math.floor(width * this.#zoom)}px`);
    this.#updateScrollButtons();
  }
}
