// Builder requests (Belfry.Build) and their replies (Belfry.Built). The server validates and authorises each request
// exactly as it does the equivalent @ command.

/** @import { Connection } from "../connection.js" */
/** @import { RpcReply } from "../protocol.js" */

/**
 * @typedef {object} ObjectSummary
 * @property {number} id
 * @property {string} name The object's name in its definition, or "".
 * @property {string} label The object's brief description, or the direction of an exit.
 * @property {string} kind
 * @property {boolean} holds Whether the object has contents.
 */

/**
 * @typedef {object} PropertyRow
 * @property {string} name
 * @property {string} value
 * @property {string} from The definition that the value is inherited from, or "".
 * @property {boolean} script Whether the value is a script.
 * @property {string} source What set the value: "play", "builder", "file" or "stock" (built-in).
 */

/**
 * `within` holds the ids of the object's ancestors, from its zone to its immediate container.
 * @typedef {ObjectSummary & { within: number[], rows: PropertyRow[] }} ObjectDetails
 */

/** @typedef {{ number: number, author: string, time: number, summary: string, undone?: number }} Change */

/**
 * `to` is set if `target` resolves to exactly one object that the builder may edit.
 * @typedef {{ text: string, output: string, target: string, input: string, warning?: string, to?: ObjectSummary }} Wire
 */

/**
 * @typedef {object} QueryResults The result type of each read-only method.
 * @property {{ id: number, name: string, objects: number, granted: boolean }[]} zones
 * @property {ObjectSummary[]} contents
 * @property {ObjectSummary[]} search
 * @property {ObjectDetails} examine
 * @property {{ name: string, text: string, version: string, script: boolean }} read
 * @property {Change[]} history
 * @property {{ steps: { object: string, name: string, diff: string }[] }} change
 * @property {(ObjectSummary & { wires: Wire[] })[]} wires
 */

/**
 * @typedef {{ object?: string, name?: string, text?: string, version?: string, number?: number, x?: number,
 *   y?: number }} RpcParameters
 */

export class RpcClient {
  /** @type {Map<number, (reply: RpcReply) => void>} The resolver of each unanswered request, by request id. */
  #pendingRequests = new Map();
  #lastRequestId = 0;
  #connection;
  #onResult;

  /**
   * @param {Connection} connection
   * @param {(reply: RpcReply) => void} onResult Receives the reply to every mutation and to every failed query.
   */
  constructor(connection, onResult) {
    this.#connection = connection;
    this.#onResult = onResult;
    connection.on("Belfry.Built", (reply) => this.#resolveRequest(reply));
    connection.on("closed", () => {
      for (const id of [...this.#pendingRequests.keys()]) this.#failDisconnectedRequest(id);
    });
  }

  /** @param {RpcReply} reply */
  #resolveRequest(reply) {
    this.#pendingRequests.get(reply.id)?.(reply);
    this.#pendingRequests.delete(reply.id);
  }

  /** @param {number} id */
  #failDisconnectedRequest(id) {
    this.#resolveRequest({
      id,
      ok: false,
      note: "There is no connection to the game.",
      line: 0,
      conflict: false,
      result: null,
    });
  }

  /**
   * @param {string} method
   * @param {RpcParameters} parameters
   * @returns {Promise<RpcReply>} Never rejects: a closed connection produces a reply whose `ok` is false.
   */
  #sendRequest(method, parameters) {
    const id = ++this.#lastRequestId;
    return new Promise((resolve) => {
      this.#pendingRequests.set(id, resolve);
      if (this.#connection.isOpen) this.#connection.sendGmcp("Belfry.Build", { id, call: method, ...parameters });
      else this.#failDisconnectedRequest(id);
    });
  }

  /**
   * @template {keyof QueryResults} Method
   * @param {Method} method
   * @param {RpcParameters} [parameters]
   * @returns {Promise<QueryResults[Method] | undefined>} The result, or undefined if the request fails.
   */
  async sendQuery(method, parameters = {}) {
    const reply = await this.#sendRequest(method, parameters);
    if (!reply.ok) this.#onResult(reply);
    return reply.ok ? /** @type {QueryResults[Method]} */ (reply.result) : undefined;
  }

  /**
   * @param {"set" | "revert" | "undo" | "wire" | "unwire" | "drag"} method
   * @param {RpcParameters} parameters
   */
  async sendMutation(method, parameters) {
    const reply = await this.#sendRequest(method, parameters);
    this.#onResult(reply);
    return reply;
  }
}
