// The types of the server's messages, and the decoding of GMCP payloads. docs/clients.md describes each GMCP package.

/** @typedef {{ id: number, name: string, noun: string, being: boolean }} Thing */
/** @typedef {{ exits: { direction: string, closed: boolean }[], things: Thing[] }} Scene */
/** @typedef {[east: number, up: number, south: number]} GridVector */
/** @typedef {[x: number, y: number, width: number, height: number]} Rectangle In view units, with y running down. */

/**
 * @typedef {object} MapEdge An exit of a room on the map.
 * @property {GridVector} heading One step along each axis, or all zeros for an exit such as "in".
 * @property {string} kind An element of EDGE_KINDS.
 * @property {boolean} isClosed
 * @property {boolean} isOneWay
 */

/**
 * @typedef {object} MapRoom
 * @property {string} title
 * @property {GridVector} cell The room's position relative to the player's room.
 * @property {MapEdge[]} edges
 * @property {number} parentIndex The index of the previous room on the shortest route from the player's room.
 * @property {string} routeDirection The exit that leads here from the previous room, or "" for the player's room.
 */

/**
 * @typedef {object} Sprite One box of a body.
 * @property {number} id The id of the body's object.
 * @property {string} kind An element of BODY_KINDS.
 * @property {string} noun
 * @property {Rectangle} bounds The top face, and the front face below the top face.
 * @property {number} topFaceHeight In view units.
 * @property {number} elevation The distance from the floor to the bottom of the box, in centimetres.
 * @property {string} glyph
 * @property {string} colour
 * @property {boolean} occludesPlayer Whether the sprite would hide the player's character.
 */

/**
 * @typedef {object} View The draw list of the player's room.
 * @property {Rectangle} floor
 * @property {number} wallHeight The height of the north wall, in view units.
 * @property {Rectangle} cutaway The region around the player in which occluding sprites are translucent.
 * @property {Sprite[]} sprites In drawing order.
 */

// Belfry.Map and Belfry.View are sent as positional arrays, which parseGmcpPayload converts to MapRoom and View.
/** @typedef {[...GridVector, parentIndex: number, routeDirection: string, title: string, ...number[][]]} PackedRoom */
/**
 * @typedef {[id: number, kind: number, topFaceHeight: number, elevation: number, rgb: number, codePoint: number,
 *   occludesPlayer: number, bounds: Rectangle, noun: string]} PackedSprite
 */

/**
 * @typedef {object} RpcReply The reply to a Belfry.Build request.
 * @property {number} id The id of the request.
 * @property {boolean} ok
 * @property {string} note The result or error message.
 * @property {number} line The 1-based line of a script error, or 0.
 * @property {boolean} conflict Whether the request failed because its `version` was out of date.
 * @property {unknown} result
 */

/** @typedef {"line" | "password" | "key"} InputMode */

/**
 * The data of each event that Connection emits. Capitalised names are GMCP packages. Lowercase names come from the
 * telnet layer (`status` holds the MSSP variables) or from Connection (`command` is a line that the player submitted).
 * @typedef {{
 *   "Room.Info": { num: number, name: string, area: string },
 *   "Char.Vitals": Record<string, number>,
 *   "Comm.Channel.Text": { channel: string, talker: string, text: string },
 *   "Belfry.Account": { id: number, builder: boolean },
 *   "Belfry.Scene": Scene,
 *   "Belfry.Carried": Thing[],
 *   "Belfry.Words": string[],
 *   "Belfry.Map": MapRoom[],
 *   "Belfry.View": View | undefined,
 *   "Belfry.Built": RpcReply,
 *   line: string,
 *   prompt: string,
 *   mode: InputMode,
 *   status: Record<string, string>,
 *   command: string,
 *   closed: { isNormalClosure: boolean },
 * }} Events
 */

/** @typedef {<Name extends keyof Events>(name: Name, data: Events[Name]) => void} EmitEvent */

/** The length of a tile in view units, which are the unit of lengths in Belfry.View. */
export const TILE_SIZE = 100;

/** The payload of Core.Supports.Set: each package that the client subscribes to, with its version. */
export const SUPPORTED_GMCP_PACKAGES = ["Char.Vitals 1", "Room.Info 1", "Comm.Channel 1", "Belfry 1"];

// Both arrays are indexed by the values of the server's enums.
const EDGE_KINDS = ["on-grid", "unexplored", "off-grid"];
const BODY_KINDS = ["terrain", "rigid", "being", "loose", "fixture", "volume", "hole"];

/** @type {(packed: PackedRoom) => MapRoom} */
const unpackRoom = ([east, up, south, parentIndex, routeDirection, title, ...edges]) => ({
  cell: [east, up, south],
  parentIndex,
  routeDirection,
  title,
  edges: edges.map(([east, up, south, kind, isClosed, isOneWay]) => ({
    heading: [east, up, south],
    kind: EDGE_KINDS[kind],
    isClosed: !!isClosed,
    isOneWay: !!isOneWay,
  })),
});

/** @type {(packed: PackedSprite) => Sprite} */
const unpackSprite = ([id, kind, topFaceHeight, elevation, rgb, codePoint, occludesPlayer, bounds, noun]) => ({
  id,
  kind: BODY_KINDS[kind],
  topFaceHeight,
  elevation,
  colour: `#${rgb.toString(16).padStart(6, "0")}`,
  glyph: String.fromCodePoint(codePoint),
  occludesPlayer: !!occludesPlayer,
  bounds,
  noun,
});

/**
 * Returns the event data for a GMCP message. The data is undefined if the message has no payload, and for a
 * Belfry.View of a room that has no draw list. Throws SyntaxError if `json` is malformed.
 * @param {string} packageName
 * @param {string} json The payload, or "".
 */
export function parseGmcpPayload(packageName, json) {
  const data = json ? JSON.parse(json) : undefined;
  if (packageName === "Belfry.Map") return data.map(unpackRoom);
  if (packageName !== "Belfry.View") return data;
  const [floor, cutaway, wallHeight, ...sprites] = data;
  return floor && { floor, cutaway, wallHeight, sprites: sprites.map(unpackSprite) };
}
