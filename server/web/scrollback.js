// A bounded list of lines that scrolls to each new line, unless the user has scrolled up.

const MAX_LINE_COUNT = 3000;
/** A scroll position within this distance of the bottom counts as the end. */
const END_TOLERANCE_PIXELS = 40;

export class Scrollback {
  /** @type {HTMLElement[]} */
  #pendingLines = [];
  #isAutoScrolling = true;
  #container;
  #scrollToEndButton;

  /**
   * @param {HTMLElement} container The scrollable element that holds the lines.
   * @param {HTMLElement} [scrollToEndButton] Shown while there are new lines below the visible region.
   */
  constructor(container, scrollToEndButton) {
    this.#container = container;
    this.#scrollToEndButton = scrollToEndButton;
    let previousScrollTop = 0;
    container.addEventListener("scroll", () => {
      const isAtEnd = container.scrollHeight - container.scrollTop - container.clientHeight < END_TOLERANCE_PIXELS;
      if (isAtEnd || container.scrollTop < previousScrollTop) this.#isAutoScrolling = isAtEnd;
      previousScrollTop = container.scrollTop;
      if (scrollToEndButton && isAtEnd) scrollToEndButton.hidden = true;
    });
    scrollToEndButton?.addEventListener("click", () => this.scrollToEnd());
    new ResizeObserver(() => this.#isAutoScrolling && this.scrollToEnd()).observe(container);
  }

  /**
   * Appends `line` in a microtask, so that all lines from one WebSocket message cause a single layout.
   * @param {HTMLElement} line
   */
  appendLine(line) {
    if (this.#pendingLines.push(line) === 1) queueMicrotask(() => this.#flushPendingLines());
  }

  /** Scrolls to the last line, and resumes automatic scrolling. */
  scrollToEnd() {
    this.#isAutoScrolling = true;
    this.#container.scrollTop = this.#container.scrollHeight;
  }

  #flushPendingLines() {
    this.#container.append(...this.#pendingLines.splice(0).slice(-MAX_LINE_COUNT));
    for (let excessCount = this.#container.childElementCount - MAX_LINE_COUNT; excessCount > 0; excessCount--)
      this.#container.firstChild?.remove();
    if (this.#isAutoScrolling) this.scrollToEnd();
    else if (this.#scrollToEndButton) this.#scrollToEndButton.hidden = false;
  }
}
