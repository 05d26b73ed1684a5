// The command input, with history and Tab completion.
import { getRoomContents } from "./actions.js";
import { stripEscapeSequences } from "./ansi.js";
import { addSubmitListener, getElement, getInput } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { InputMode } from "./protocol.js" */

const MAX_HISTORY_COUNT = 200;
const PLACEHOLDERS = {
  line: "Type a command, or help",
  password: "",
  key: "Key mode: ? lists the keys, Escape ends it",
};

export class CommandLine {
  #input = getInput("command");
  /** @type {string[]} Submitted lines, oldest first. */
  #history = [];
  /** The displayed entry, counted from the end of `#history`. At 0 the input shows the unsubmitted line. */
  #historyOffset = 0;
  /** The unsubmitted line, saved while the input shows a history entry. */
  #draft = "";
  /** @type {string[]} The completed lines that Tab cycles through, next first. */
  #completions = [];
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    addSubmitListener(getElement("command-form"), () => this.#submitLine());
    this.#input.addEventListener("keydown", (event) => connection.lastEvents.mode !== "key" && this.#onKeyDown(event));
    this.#input.addEventListener("input", () => this.#clearCompletions());
    this.#input.addEventListener("paste", (event) => this.#onPaste(event));
    getElement("previous-command").onclick = () => this.#navigateHistory(1);
    getElement("scrollback").onclick = (event) => {
      const isBackgroundClick = getSelection()?.isCollapsed && !getElement("action-menu").matches(":popover-open");
      if (isBackgroundClick && event.pointerType === "mouse") this.#input.focus();
    };
    connection.on("mode", (mode) => this.#setMode(mode));
    connection.on("prompt", (text) => this.#setPrompt(stripEscapeSequences(text).trim()));
    connection.on("Belfry.Account", () => this.#setPrompt(""));
    this.#setMode("line");
  }

  /** @param {InputMode} mode */
  #setMode(mode) {
    this.#input.type = mode === "password" ? "password" : "text";
    this.#input.placeholder = PLACEHOLDERS[mode];
  }

  /** @param {string} text The prompt, or "" for the default prompt. */
  #setPrompt(text) {
    getElement("prompt").textContent = text || "›";
    this.#input.ariaLabel = text || "Command";
  }

  #submitLine() {
    const line = this.#input.value;
    if (!this.#connection.isOpen) return;
    if (line.trim() && line !== this.#history.at(-1) && this.#connection.lastEvents.mode !== "password") {
      this.#history = [...this.#history, line].slice(-MAX_HISTORY_COUNT);
    }
    this.#connection.submitCommand(line);
    this.#input.value = "";
    this.#historyOffset = 0;
    this.#setPrompt("");
    this.#clearCompletions();
  }

  /**
   * Submits each pasted line that ends with a newline, as a terminal does.
   * @param {ClipboardEvent} event
   */
  #onPaste(event) {
    const lines = (event.clipboardData?.getData("text/plain") ?? "").split(/\r\n?|\n/);
    if (lines.length === 1) return;
    event.preventDefault();
    for (const [index, line] of lines.entries()) {
      if (index) this.#submitLine();
      this.#input.setRangeText(line, this.#input.selectionStart ?? 0, this.#input.selectionEnd ?? 0, "end");
    }
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const scrollback = getElement("scrollback");
    if (event.isComposing) return;
    if (event.key === "ArrowUp") this.#navigateHistory(1);
    else if (event.key === "ArrowDown") this.#navigateHistory(-1);
    else if (event.key === "PageUp") scrollback.scrollBy(0, -0.9 * scrollback.clientHeight);
    else if (event.key === "PageDown") scrollback.scrollBy(0, 0.9 * scrollback.clientHeight);
    else if (event.key !== "Tab" || event.shiftKey || !this.#completeWord()) return;
    event.preventDefault();
  }

  /** @param {number} delta The number of entries to move by. A positive value moves to older entries. */
  #navigateHistory(delta) {
    if (!this.#historyOffset) this.#draft = this.#input.value;
    this.#historyOffset = Math.max(0, Math.min(this.#historyOffset + delta, this.#history.length));
    this.#input.value = this.#history[this.#history.length - this.#historyOffset] ?? this.#draft;
    this.#clearCompletions();
  }

  #clearCompletions() {
    this.#completions = [];
    getElement("completions").textContent = "";
  }

  /** @param {boolean} isFirstWord Whether the word to complete starts the line. */
  #getCompletionCandidates(isFirstWord) {
    const { lastEvents } = this.#connection;
    const directions = lastEvents["Belfry.Scene"]?.exits.map(({ direction }) => direction) ?? [];
    if (isFirstWord) return [...directions, ...(lastEvents["Belfry.Words"] ?? [])];
    const things = [...getRoomContents(this.#connection), ...(lastEvents["Belfry.Carried"] ?? [])];
    return [...things.flatMap(({ noun }) => noun.split(" ")), ...directions];
  }

  /**
   * Replaces the input's last word with its next completion.
   * @returns {boolean} False if there is no completion, in which case Tab should move the focus as usual.
   */
  #completeWord() {
    if (!this.#completions.length) {
      const [, prefix, word] = /^(.*?)(\S*)$/.exec(this.#input.value) ?? [];
      const candidates = new Set(this.#getCompletionCandidates(!prefix.trim()));
      const matches = [...candidates]
        .filter((candidate) => word && candidate.toLowerCase().startsWith(word.toLowerCase()))
        .sort((a, b) => a.length - b.length);
      this.#completions = matches.map((match) => `${prefix}${match} `);
      getElement("completions").textContent = matches.length > 1 ? matches.join(" · ") : "";
    }
    const completion = this.#completions.shift();
    if (completion === undefined) return false;
    if (this.#completions.length) this.#completions.push(completion);
    this.#input.value = completion;
    return true;
  }
}
