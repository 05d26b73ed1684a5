// The pane that shows the game's output and echoes the player's commands.
import { addLinks } from "./actions.js";
import { AnsiParser, stripEscapeSequences } from "./ansi.js";
import { createElement, getElement } from "./dom.js";
import { Scrollback } from "./scrollback.js";

/** @import { TextSegment } from "./ansi.js" */
/** @import { Connection } from "./connection.js" */

/** Matches Unicode's box-drawing and block characters. A line that contains any of them is not wrapped. */
const BOX_DRAWING_PATTERN = /[\u2500-\u259f]/;

/** @param {TextSegment} segment */
function createSpan({ text, styles, colourName, rgb }) {
  const span = createElement("span", { className: [...styles, rgb ? "rgb" : ""].join(" ").trim() }, text);
  if (colourName) span.style.color = `var(--${colourName})`;
  if (rgb) span.style.setProperty("--rgb", `rgb(${rgb})`);
  return span;
}

export class OutputPane {
  /**
   * Receives each line without its escape sequences. If the function returns true, this pane omits the line.
   * @type {(line: string) => boolean}
   */
  interceptLine = () => false;
  #scrollback = new Scrollback(getElement("scrollback"), getElement("scroll-to-end"));
  #ansiParser = new AnsiParser();
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.on("command", (line) => {
      if (connection.lastEvents.mode !== "password")
        this.#scrollback.appendLine(createElement("div", { className: "input-echo", ariaHidden: "true" }, line));
      this.#scrollback.scrollToEnd();
    });
  }

  /** @param {string} text One line of output, which may contain ANSI escape sequences. */
  appendLine(text) {
    const spans = this.#ansiParser.parseLine(text).map(createSpan);
    const line = createElement("div", { className: BOX_DRAWING_PATTERN.test(text) ? "box-drawing" : "" }, ...spans);
    const plainText = stripEscapeSequences(text);
    if (this.interceptLine(plainText)) return;
    // A room's title is a heading, so that a screen reader can navigate from room to room.
    if (text && plainText === this.#connection.lastEvents["Room.Info"]?.name)
      Object.assign(line, { role: "heading", ariaLevel: "2" });
    // Links are deferred, because Belfry.Scene follows the room's description in the same WebSocket message.
    queueMicrotask(() => addLinks(this.#connection, line));
    this.#scrollback.appendLine(line);
  }
}
