// Shows the output of @trace. While this pane is visible, trace lines are omitted from the output pane.
import { createButton, createElement } from "../dom.js";
import { Scrollback } from "../scrollback.js";

/** @import { Connection } from "../connection.js" */
/** @import { OutputPane } from "../output_pane.js" */
/** @import { BuilderContext } from "./context.js" */

const TRACE_PREFIX = "[trace] ";

export class TracePane {
  #log = createElement("div", { id: "trace-log", role: "log", ariaLive: "off", tabIndex: 0, ariaLabel: "Trace" });

  /**
   * @param {BuilderContext} context
   * @param {Connection} connection
   * @param {OutputPane} outputPane
   */
  constructor(context, connection, outputPane) {
    const scrollback = new Scrollback(this.#log);
    const toolbar = createElement(
      "div",
      { className: "row" },
      createElement("h2", { className: "grow" }, "Trace"),
      createButton("Everything", () => connection.submitCommand("@trace on"), "plain"),
      createButton("This", () => connection.submitCommand(`@trace ${context.selectedReference} on`), "plain"),
      createButton("Stop", () => connection.submitCommand("@trace off"), "plain"),
      createButton("Clear", () => this.#log.replaceChildren(), "plain"),
    );
    this.element = createElement("aside", { id: "trace-pane", ariaLabel: "Trace" }, toolbar, this.#log);
    outputPane.interceptLine = (line) => {
      if (!line.startsWith(TRACE_PREFIX) || !this.element.checkVisibility()) return false;
      scrollback.appendLine(createElement("div", {}, line.slice(TRACE_PREFIX.length)));
      return true;
    };
  }
}
