// The login form, and automatic login after a lost connection. The password is kept only in this page's memory.
import { stripEscapeSequences } from "./ansi.js";
import { addSubmitListener, getElement, getInput } from "./dom.js";

/** @import { Connection } from "./connection.js" */

const INITIAL_RECONNECT_DELAY_MS = 500;
const MAX_RECONNECT_DELAY_MS = 8000;

export class LoginController {
  /** @type {string | undefined} "NAME PASSWORD", from the form's submission until the form is shown again. */
  #credentials;
  /** @type {string | undefined} The login command to send at the next prompt. */
  #pendingCommand;
  /** @type {string[]} The lines received since the last login prompt. */
  #bufferedLines = [];
  /** Whether the server is waiting for a login command. */
  #isAtPrompt = false;
  #isLoggedIn = false;
  #reconnectCount = 0;
  #connection;
  #onGameLine;

  /**
   * @param {Connection} connection
   * @param {(line: string) => void} onGameLine Receives each line of output that is not part of the login dialogue.
   */
  constructor(connection, onGameLine) {
    this.#connection = connection;
    this.#onGameLine = onGameLine;
    addSubmitListener(getElement("login-form"), (event) =>
      this.#submitForm(event.submitter?.getAttribute("value") ?? "connect"),
    );
    connection.on("line", (line) => (this.#isLoggedIn ? onGameLine(line) : this.#bufferedLines.push(line)));
    connection.on("prompt", () => this.#isLoggedIn || this.#onPrompt());
    connection.on("Belfry.Account", () => this.#isLoggedIn || this.#onLoggedIn());
    connection.on("closed", ({ isNormalClosure }) => this.#onClosed(isNormalClosure));
    addEventListener("online", () => this.#pendingCommand && connection.connect());
    getInput("name").value = localStorage.getItem("name") ?? "";
    getElement(getInput("name").value ? "password" : "name").focus();
  }

  /** @param {string} verb "connect" or "create". */
  #submitForm(verb) {
    const name = getInput("name").value.trim();
    localStorage.setItem("name", name);
    this.#credentials = `${name} ${getInput("password").value}`;
    this.#pendingCommand = `${verb} ${this.#credentials}`;
    getElement("login-error").textContent = "";
    this.#connection.connect();
    if (this.#isAtPrompt) this.#onPrompt();
  }

  /** Sends the pending login command. A prompt that follows a sent command means that the login failed. */
  #onPrompt() {
    this.#isAtPrompt = !this.#pendingCommand;
    if (this.#pendingCommand) this.#connection.sendLine(this.#pendingCommand);
    else if (this.#credentials) this.#showLoginForm(this.#bufferedLines.join("\n"));
    this.#pendingCommand = undefined;
    this.#bufferedLines = [];
  }

  #onLoggedIn() {
    this.#isLoggedIn = true;
    this.#reconnectCount = 0;
    getInput("password").value = "";
    getElement("connection-status").textContent = "";
    if (getElement("game").hidden) {
      getElement("login-screen").hidden = true;
      getElement("game").hidden = false;
      getElement("command").focus();
    }
    for (const line of this.#bufferedLines.splice(0)) this.#onGameLine(line);
  }

  /**
   * Discards the credentials, and shows the form with `errorMessage`.
   * @param {string} errorMessage
   */
  #showLoginForm(errorMessage) {
    this.#credentials = this.#pendingCommand = undefined;
    getElement("game").hidden = true;
    getElement("login-screen").hidden = false;
    getElement("login-error").textContent = stripEscapeSequences(errorMessage).trim();
    getElement("password").focus();
  }

  /**
   * @param {boolean} isNormalClosure Whether the server closed the connection deliberately, as after `quit` or a ban.
   *   The client does not reconnect in that case.
   */
  #onClosed(isNormalClosure) {
    const lastOutput = this.#isLoggedIn ? this.#connection.lastEvents.line : this.#bufferedLines.join("\n");
    this.#isLoggedIn = this.#isAtPrompt = false;
    this.#bufferedLines = [];
    if (!this.#credentials) return;
    if (isNormalClosure || getElement("game").hidden) {
      this.#showLoginForm(lastOutput || "The game cannot be reached just now.");
      return;
    }
    getElement("connection-status").textContent = "The connection was lost. Reconnecting…";
    this.#pendingCommand = `connect ${this.#credentials}`;
    // Exponential backoff with jitter, so that clients do not all reconnect to a restarted server at once.
    const delayMs = Math.min(INITIAL_RECONNECT_DELAY_MS * 2 ** this.#reconnectCount++, MAX_RECONNECT_DELAY_MS);
    setTimeout(() => this.#connection.connect(), delayMs * (0.5 + Math.random()));
  }
}
