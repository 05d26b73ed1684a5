// The connection to the server, as an event emitter. Listeners persist when a new WebSocket replaces a closed socket.
import { TelnetClient } from "./telnet.js";

/** @import { EmitEvent, Events } from "./protocol.js" */

const CLOSE_CODE_NORMAL = 1000;
/** Reverse proxies commonly close a connection that is idle for 60 seconds. */
const PING_INTERVAL_MS = 40_000;

export class Connection {
  /** @type {Partial<Events>} The most recent data of each event. */
  lastEvents = {};
  /** @type {TelnetClient | undefined} Set only while the socket is open. */
  #telnet;
  /** @type {Map<string, ((data: never) => unknown)[]>} */
  #listeners = new Map();
  /** Whether a socket is connecting or open. */
  #hasSocket = false;

  constructor() {
    setInterval(() => this.sendGmcp("Core.Ping"), PING_INTERVAL_MS);
  }

  /**
   * Adds a listener for the event `name`. `lastEvents` is updated before the listeners run.
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(data: Events[Name]) => unknown} listener
   */
  on(name, listener) {
    this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
  }

  /** @type {EmitEvent} */
  #emitEvent = (name, data) => {
    this.lastEvents[name] = data;
    for (const listener of this.#listeners.get(name) ?? []) listener(/** @type {never} */ (data));
  };

  /** Whether the socket is open. While this is false, the methods that send do nothing. */
  get isOpen() {
    return this.#telnet !== undefined;
  }

  /** Opens a socket, unless a socket is already connecting or open. */
  connect() {
    if (this.#hasSocket) return;
    this.#hasSocket = true;
    const socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")), "telnet.mudstandards.org");
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#telnet = new TelnetClient((bytes) => socket.send(bytes), this.#emitEvent);
    };
    socket.onmessage = (event) => this.#telnet?.receiveBytes(new Uint8Array(event.data));
    socket.onclose = (event) => {
      this.#telnet = undefined;
      this.#hasSocket = false;
      this.#emitEvent("mode", "line");
      this.#emitEvent("closed", { isNormalClosure: event.code === CLOSE_CODE_NORMAL });
    };
  }

  /**
   * Sends `line` without emitting the "command" event, so the output pane does not echo the line.
   * @param {string} line
   */
  sendLine(line) {
    this.#telnet?.sendLine(line);
  }

  /**
   * Sends `line` as the player's input, and emits the "command" event.
   * @param {string} line
   */
  submitCommand(line) {
    if (!this.isOpen) return;
    this.#emitEvent("command", line);
    this.sendLine(line);
  }

  /**
   * @param {string} packageName
   * @param {unknown} [data]
   */
  sendGmcp(packageName, data) {
    this.#telnet?.sendGmcp(packageName, data);
  }
}
