// The client side of telnet, which the WebSocket carries. This module performs no I/O and does not use the DOM.
import { parseGmcpPayload, SUPPORTED_GMCP_PACKAGES } from "./protocol.js";

/** @import { EmitEvent, Events } from "./protocol.js" */

// Command codes (RFC 854 and RFC 885).
const [EOR, SE, GA, SB, WILL, WONT, DO, DONT, IAC] = [239, 240, 249, 250, 251, 252, 253, 254, 255];
// Option codes.
const [ECHO, SGA, TTYPE, END_OF_RECORD, MSSP, GMCP] = [1, 3, 24, 25, 70, 201];
const ACCEPTED_OPTIONS = [ECHO, END_OF_RECORD, MSSP, GMCP];
/** The replies to successive TTYPE requests, in MTTS order. 269 declares ANSI, UTF-8, 256 colours and true colour. */
const TERMINAL_TYPES = ["BELFRY-WEB", "ANSI-TRUECOLOR", "MTTS 269"];
const [TTYPE_IS, MSSP_VAR, MSSP_VAL] = ["\0", "\x01", "\x02"];
const LINE_FEED = 10;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** @param {number[]} bytes */
const decodeUtf8 = (bytes) => decoder.decode(Uint8Array.from(bytes));

export class TelnetClient {
  /** @type {number[]} The text received since the last line or prompt. */
  #textBytes = [];
  /** @type {number[]} The incomplete command, starting with its IAC. Empty between commands. */
  #commandBytes = [];
  /** @type {Set<number>} The options for which the server's last command was WILL, including refused options. */
  #offeredOptions = new Set();
  #terminalTypeIndex = 0;
  #writeBytes;
  #emitEvent;

  /**
   * @param {(bytes: Uint8Array<ArrayBuffer>) => void} writeBytes Sends bytes to the server.
   * @param {EmitEvent} emitEvent Receives the "line", "prompt", "mode" and "status" events, and GMCP messages.
   */
  constructor(writeBytes, emitEvent) {
    this.#writeBytes = writeBytes;
    this.#emitEvent = emitEvent;
    // Refusing SGA keeps the input line-based in key mode, because this client sends keys as GMCP messages.
    writeBytes(Uint8Array.of(IAC, DONT, SGA));
  }

  /** @param {string} line The text, without a line terminator. */
  sendLine(line) {
    this.#writeBytes(encoder.encode(`${line}\r\n`));
  }

  /**
   * @param {string} packageName
   * @param {unknown} [data] The payload, which is sent as JSON.
   */
  sendGmcp(packageName, data) {
    this.#sendSubnegotiation(GMCP, data === undefined ? packageName : `${packageName} ${JSON.stringify(data)}`);
  }

  /**
   * Parses `bytes`, which may start or end inside a character, line or command. Throws SyntaxError on a GMCP message
   * with malformed JSON, and then discards the rest of `bytes`.
   * @param {Uint8Array} bytes
   */
  receiveBytes(bytes) {
    for (const byte of bytes) {
      if (this.#commandBytes.length || byte === IAC) this.#receiveCommandByte(byte);
      else if (byte === LINE_FEED) this.#emitEvent("line", this.#drainText());
      else this.#textBytes.push(byte);
    }
  }

  /** Empties the text buffer, and returns its text without a trailing carriage return. */
  #drainText() {
    return decodeUtf8(this.#textBytes.splice(0)).replace(/\r$/, "");
  }

  /**
   * @param {number} option
   * @param {string} payload
   */
  #sendSubnegotiation(option, payload) {
    this.#writeBytes(Uint8Array.from([IAC, SB, option, ...encoder.encode(payload), IAC, SE]));
  }

  /**
   * Appends `byte` to the current command, and handles the command if it is complete. An escaped IAC needs no handling,
   * because the server's data is UTF-8, which never contains the byte 255.
   * @param {number} byte
   */
  #receiveCommandByte(byte) {
    const command = this.#commandBytes;
    command.push(byte);
    const [, code, option] = command;
    const isComplete = code === SB ? byte === SE && command.at(-2) === IAC : command.length === (code >= WILL ? 3 : 2);
    if (!isComplete) return;
    this.#commandBytes = [];
    if (code === SB) this.#handleSubnegotiation(option, decodeUtf8(command.slice(3, -2)));
    else if (code === GA || code === EOR) this.#emitEvent("prompt", this.#drainText());
    else if (code === DO) this.#writeBytes(Uint8Array.of(IAC, option === TTYPE ? WILL : WONT, option));
    else if (code === WILL || code === WONT) this.#handleOptionOffer(option, code === WILL);
  }

  /**
   * Replies to WILL or WONT. A command that does not change the option's state gets no reply, which prevents a loop.
   * @param {number} option
   * @param {boolean} isOffered True for WILL, and false for WONT.
   */
  #handleOptionOffer(option, isOffered) {
    const offeredOptions = this.#offeredOptions;
    if (isOffered === offeredOptions.has(option)) return;
    const isAccepted = isOffered && ACCEPTED_OPTIONS.includes(option);
    offeredOptions[isOffered ? "add" : "delete"](option);
    this.#writeBytes(Uint8Array.of(IAC, isAccepted ? DO : DONT, option));
    if (isAccepted && option === GMCP) this.sendGmcp("Core.Supports.Set", SUPPORTED_GMCP_PACKAGES);
    if (option === ECHO || option === SGA) {
      // The server offers ECHO alone at a password prompt, and ECHO with SGA in key mode.
      this.#emitEvent("mode", !offeredOptions.has(ECHO) ? "line" : offeredOptions.has(SGA) ? "key" : "password");
    }
  }

  /**
   * @param {number} option
   * @param {string} payload
   */
  #handleSubnegotiation(option, payload) {
    if (option === TTYPE) {
      this.#sendSubnegotiation(TTYPE, TTYPE_IS + (TERMINAL_TYPES[this.#terminalTypeIndex++] ?? TERMINAL_TYPES.at(-1)));
    } else if (option === MSSP) {
      const variables = payload.split(MSSP_VAR).slice(1);
      this.#emitEvent("status", Object.fromEntries(variables.map((variable) => variable.split(MSSP_VAL))));
    } else if (option === GMCP) {
      const [packageName] = payload.split(" ", 1);
      // Requiring a dot keeps a GMCP message from being emitted as one of the lowercase events, such as "line".
      if (!packageName.includes(".")) return;
      const data = parseGmcpPayload(packageName, payload.slice(packageName.length));
      this.#emitEvent(/** @type {keyof Events} */ (packageName), data);
    }
  }
}
