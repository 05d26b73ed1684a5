// Draws the explored rooms around the player. A click on a room submits the movement commands that lead to that room.
import { CanvasSurface } from "./canvas_surface.js";

/** @import { Connection } from "./connection.js" */
/** @import { MapRoom } from "./protocol.js" */

const CELL_SIZE_PIXELS = 46;
const ROOM_SIZE_PIXELS = 22;
/** The offset per floor: up and right for floors above the player's floor, and down and left for floors below. */
const FLOOR_OFFSET_PIXELS = 7;

export class MapRenderer {
  /** @type {MapRoom[]} The player's room is first. */
  #rooms = [];
  /** The canvas position of the centre of the player's room, in CSS pixels. */
  #origin = [0, 0];
  #surface;

  /**
   * @param {HTMLElement} canvas
   * @param {Connection} connection
   */
  constructor(canvas, connection) {
    this.#surface = new CanvasSurface(canvas, (context, width, height) => this.#drawMap(context, width, height));
    connection.on("Belfry.Map", (rooms) => {
      this.#rooms = rooms;
      this.#surface.requestRedraw();
    });
    canvas.onpointermove = (event) => {
      canvas.title = this.#findRoomAt(event)?.title ?? "";
      canvas.style.cursor = canvas.title ? "pointer" : "";
    };
    canvas.onclick = (event) => {
      for (const direction of this.#getRoute(this.#findRoomAt(event))) connection.submitCommand(direction);
    };
  }

  /**
   * Returns the room under the pointer, among the rooms on the player's floor.
   * @param {MouseEvent} event
   */
  #findRoomAt({ offsetX, offsetY }) {
    const east = Math.round((offsetX - this.#origin[0]) / CELL_SIZE_PIXELS);
    const south = Math.round((offsetY - this.#origin[1]) / CELL_SIZE_PIXELS);
    return this.#rooms.find(({ cell: [x, y, z] }) => x === east && y === 0 && z === south);
  }

  /**
   * @param {MapRoom | undefined} room
   * @returns {string[]} The directions that lead from the player's room to `room`.
   */
  #getRoute(room) {
    if (!room?.routeDirection) return [];
    return [...this.#getRoute(this.#rooms[room.parentIndex]), room.routeDirection];
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {number} height
   */
  #drawMap(context, width, height) {
    const colourNames = ["border", "muted", "raised-background", "accent", "background", "red"];
    const [border, muted, raisedBackground, accent, background, red] = this.#surface.resolveColours(colourNames);
    const centres = this.#rooms.map(getRoomCentre);
    this.#origin = [width, height].map((size, axis) =>
      computeOrigin(
        size,
        centres.map((centre) => centre[axis]),
      ),
    );
    context.translate(this.#origin[0], this.#origin[1]);
    context.fillStyle = border;
    for (let x = -16.5; x < 17; x++)
      for (let z = -6.5; z < 7; z++) context.fillRect(x * CELL_SIZE_PIXELS - 1, z * CELL_SIZE_PIXELS - 1, 2, 2);
    context.lineCap = "round";
    context.font = "9px system-ui, sans-serif";
    // Other floors are drawn first and in faint colours, behind the player's floor.
    for (const isPlayerFloor of [false, true]) {
      const rooms = this.#rooms.filter(({ cell }) => (cell[1] === 0) === isPlayerFloor);
      const roomColours = isPlayerFloor ? [raisedBackground, muted, muted] : [background, border, border];
      for (const room of rooms) drawEdges(context, room, isPlayerFloor ? muted : border, isPlayerFloor ? red : border);
      for (const room of rooms)
        drawRoom(context, room, room === this.#rooms[0] ? [accent, accent, background] : roomColours);
    }
  }
}

/**
 * Returns the canvas coordinate of the player's room along one axis. The result centres the rooms, but keeps the
 * player's room away from the canvas edges.
 * @param {number} canvasSize In CSS pixels.
 * @param {number[]} roomOffsets The coordinate of each room relative to the player's room, in CSS pixels.
 */
function computeOrigin(canvasSize, roomOffsets) {
  const maxShift = Math.max(canvasSize / 2 - CELL_SIZE_PIXELS * 1.4, 0);
  const midpoint = (Math.min(0, ...roomOffsets) + Math.max(0, ...roomOffsets)) / 2;
  return Math.round(canvasSize / 2 - Math.max(-maxShift, Math.min(midpoint, maxShift)));
}

/**
 * Returns the centre of `room` relative to the player's room, in CSS pixels.
 * @param {MapRoom} room
 */
function getRoomCentre({ cell: [x, y, z] }) {
  return [x * CELL_SIZE_PIXELS + y * FLOOR_OFFSET_PIXELS, z * CELL_SIZE_PIXELS - y * FLOOR_OFFSET_PIXELS];
}

/**
 * Draws the half of each horizontal edge that is nearest to `room`. An unexplored edge is dotted, an off-grid edge is
 * bent, a one-way edge has an arrowhead, and a closed door is a crossbar.
 * @param {CanvasRenderingContext2D} context
 * @param {MapRoom} room
 * @param {string} colour
 * @param {string} doorColour
 */
function drawEdges(context, room, colour, doorColour) {
  const [x, y] = getRoomCentre(room);
  for (const { heading, kind, isClosed, isOneWay } of room.edges) {
    const [east, , south] = heading;
    if (!east && !south) continue;
    const length = kind === "unexplored" || isOneWay ? CELL_SIZE_PIXELS * 0.68 : CELL_SIZE_PIXELS / 2;
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + east * length, y + south * length);
    if (kind === "off-grid") context.lineTo(x + east * length - south * 6, y + south * length + east * 6);
    for (const side of isOneWay ? [-4, 4] : []) {
      context.moveTo(x + east * length, y + south * length);
      context.lineTo(x + east * (length - 5) + south * side, y + south * (length - 5) - east * side);
    }
    Object.assign(context, { strokeStyle: colour, lineWidth: 2 }).setLineDash(kind === "unexplored" ? [0.5, 4.5] : []);
    context.stroke();
    context.setLineDash([]);
    if (!isClosed) continue;
    const [doorX, doorY] = [x + (east * CELL_SIZE_PIXELS) / 2, y + (south * CELL_SIZE_PIXELS) / 2];
    context.beginPath();
    for (const side of [-5, 5]) context.lineTo(doorX + south * side, doorY - east * side);
    Object.assign(context, { strokeStyle: doorColour, lineWidth: 3 }).stroke();
  }
}

/**
 * Draws `room` as a square, with symbols for exits that lead up, lead down or have no heading.
 * @param {CanvasRenderingContext2D} context
 * @param {MapRoom} room
 * @param {string[]} colours The fill, outline and symbol colours.
 */
function drawRoom(context, room, [fillStyle, strokeStyle, symbolColour]) {
  const [x, y] = getRoomCentre(room);
  Object.assign(context, { fillStyle, strokeStyle, lineWidth: 1.5 }).beginPath();
  context.roundRect(x - ROOM_SIZE_PIXELS / 2, y - ROOM_SIZE_PIXELS / 2, ROOM_SIZE_PIXELS, ROOM_SIZE_PIXELS, 5);
  context.fill();
  context.stroke();
  const symbols = room.edges.map(({ heading: [east, up, south] }) =>
    up > 0 ? "▲" : up < 0 ? "▼" : east || south ? "" : "◆",
  );
  context.fillStyle = symbolColour;
  context.fillText([...new Set(symbols)].join(""), x, y + 0.5, ROOM_SIZE_PIXELS - 3);
}
