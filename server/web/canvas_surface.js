// A canvas whose bitmap matches the device's pixel ratio, and which is redrawn when its size or the theme changes.

export class CanvasSurface {
  #isRedrawPending = false;
  #canvas;
  #onDraw;

  /**
   * @param {HTMLElement} canvas
   * @param {(context: CanvasRenderingContext2D, width: number, height: number) => void} onDraw Draws on the cleared
   *   canvas. The context's units, `width` and `height` are CSS pixels.
   */
  constructor(canvas, onDraw) {
    this.#canvas = /** @type {HTMLCanvasElement} */ (canvas);
    this.#onDraw = onDraw;
    new ResizeObserver(() => this.requestRedraw()).observe(canvas);
    new MutationObserver(() => this.requestRedraw()).observe(document.documentElement, { attributes: true });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.requestRedraw());
  }

  /** Schedules one redraw for the next animation frame. */
  requestRedraw() {
    if (this.#isRedrawPending) return;
    this.#isRedrawPending = true;
    requestAnimationFrame(() => {
      this.#isRedrawPending = false;
      const { clientWidth, clientHeight } = this.#canvas;
      const context = this.#canvas.getContext("2d");
      if (!context || !clientWidth) return;
      this.#canvas.width = clientWidth * devicePixelRatio;
      this.#canvas.height = clientHeight * devicePixelRatio;
      context.scale(devicePixelRatio, devicePixelRatio);
      context.textAlign = "center";
      context.textBaseline = "middle";
      this.#onDraw(context, clientWidth, clientHeight);
    });
  }

  /**
   * Returns the computed values of theme colours, because a canvas context cannot evaluate var() or light-dark().
   * @param {string[]} names CSS custom properties from base.css, without the leading "--".
   */
  resolveColours(names) {
    return names.map((name) => {
      this.#canvas.style.color = `var(--${name})`;
      return getComputedStyle(this.#canvas).color;
    });
  }
}
