// Draws the bodies in the player's room, from the draw list that the `view` command also uses.
import { CanvasSurface } from "./canvas_surface.js";
import { TILE_SIZE } from "./protocol.js";

/** @import { Connection } from "./connection.js" */
/** @import { Sprite, View } from "./protocol.js" */

/** @typedef {{ id: number, x: number, y: number }} DragOffset The displacement of the object `id`, in view units. */

const MARGIN_PIXELS = 10;
const MAX_TILE_PIXELS = 64;

export class ViewRenderer {
  /** @type {View | undefined} */
  #view;
  /** Converts view units to the canvas's CSS pixels. */
  #transform = new DOMMatrix();
  /** @type {DragOffset | undefined} */
  #dragOffset;
  #surface;

  /**
   * @param {HTMLElement} canvas
   * @param {Connection} connection
   */
  constructor(canvas, connection) {
    this.#view = connection.lastEvents["Belfry.View"];
    this.#surface = new CanvasSurface(
      canvas,
      (context, width, height) => this.#view && this.#drawView(context, this.#view, width, height),
    );
    connection.on("Belfry.View", (view) => {
      this.#view = view;
      this.#surface.requestRedraw();
    });
    canvas.addEventListener("pointermove", (event) => {
      canvas.title = this.findSpriteAt(event)?.noun ?? "";
    });
  }

  /**
   * Returns the pointer's position in view units.
   * @param {MouseEvent} event
   */
  getViewPoint({ offsetX, offsetY }) {
    return this.#transform.inverse().transformPoint({ x: offsetX, y: offsetY });
  }

  /**
   * Returns the frontmost sprite under the pointer.
   * @param {MouseEvent} event
   */
  findSpriteAt(event) {
    const { x, y } = this.getViewPoint(event);
    return this.#view?.sprites.findLast((sprite) => {
      const [left, top, width, height] = getDrawnBounds(sprite);
      return x >= left && x < left + width && y >= top && y < top + height;
    });
  }

  /**
   * Draws one body away from its actual position, as the preview of a drag.
   * @param {DragOffset | undefined} dragOffset Undefined ends the preview.
   */
  setDragOffset(dragOffset) {
    this.#dragOffset = dragOffset;
    this.#surface.requestRedraw();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {number} canvasWidth
   * @param {number} canvasHeight
   */
  #drawView(context, view, canvasWidth, canvasHeight) {
    const [left, top, floorWidth, floorDepth] = view.floor;
    const wallTop = top - Math.min(view.wallHeight, TILE_SIZE * 2);
    const viewTop = Math.min(wallTop, ...view.sprites.map(({ bounds }) => bounds[1]));
    const viewHeight = top + floorDepth - viewTop;
    const scale = Math.min(
      (canvasWidth - 2 * MARGIN_PIXELS) / floorWidth,
      (canvasHeight - 2 * MARGIN_PIXELS) / viewHeight,
      MAX_TILE_PIXELS / TILE_SIZE,
    );
    this.#transform = new DOMMatrix()
      .translate(canvasWidth / 2, canvasHeight / 2)
      .scale(scale)
      .translate(-left - floorWidth / 2, -viewTop - viewHeight / 2);
    context.setTransform(context.getTransform().multiply(this.#transform));
    context.lineWidth = 1 / scale;
    const [border, panelBackground] = this.#surface.resolveColours(["border", "panel-background"]);
    Object.assign(context, { fillStyle: border }).fillRect(left, viewTop, floorWidth, top - viewTop);
    Object.assign(context, { fillStyle: panelBackground, strokeStyle: border }).fillRect(...view.floor);
    for (let x = 0; x < floorWidth; x += TILE_SIZE) context.strokeRect(left + x, top, floorWidth - x, floorDepth);
    for (let y = 0; y < floorDepth; y += TILE_SIZE) context.strokeRect(left, top + y, floorWidth, floorDepth - y);
    // A body above the floor casts a shadow.
    context.fillStyle = "#00000040";
    for (const { bounds, topFaceHeight, elevation } of view.sprites) {
      const [x, y, width, height] = bounds;
      if (elevation > 0) context.fillRect(x, y + height + elevation - topFaceHeight, width, topFaceHeight);
    }
    for (const sprite of view.sprites) {
      context.save();
      if (sprite.id === this.#dragOffset?.id) context.translate(this.#dragOffset.x, this.#dragOffset.y);
      if (sprite.occludesPlayer) applyCutaway(context, sprite, view);
      drawSprite(context, sprite);
      context.restore();
    }
  }
}

/**
 * Draws `sprite` translucently, and then clips `view.cutaway` out of `context`, so that the caller's opaque drawing of
 * the sprite leaves the player visible.
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite} sprite
 * @param {View} view
 */
function applyCutaway(context, sprite, view) {
  context.globalAlpha = 0.2;
  drawSprite(context, sprite);
  context.globalAlpha = 1;
  context.beginPath();
  context.rect(...sprite.bounds);
  context.roundRect(...view.cutaway, TILE_SIZE);
  context.clip("evenodd");
}

/**
 * Draws `sprite`, labelled with its head noun if the word fits, and otherwise with one character.
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite} sprite
 */
function drawSprite(context, sprite) {
  const { kind, topFaceHeight, colour, glyph, noun } = sprite;
  const [x, y, width, height] = getDrawnBounds(sprite);
  const isRound = kind === "being" || kind === "loose" || (kind === "hole" && width !== sprite.bounds[2]);
  Object.assign(context, { fillStyle: kind === "hole" ? "#08090c" : colour, strokeStyle: "#0008" }).beginPath();
  context.roundRect(x, y, width, height, isRound ? TILE_SIZE : TILE_SIZE / 16);
  if (kind === "volume") context.globalAlpha *= 0.45;
  context.fill();
  context.stroke();
  context.fillStyle = "#0000003a";
  if (!isRound) context.fillRect(x, y + topFaceHeight, width, height - topFaceHeight);
  context.fillStyle = kind === "hole" ? colour : "#000c";
  const labelHeight = isRound ? width : topFaceHeight;
  const scale = context.getTransform().a / devicePixelRatio;
  const headNoun = noun.split(" of ")[0].split(" ").at(-1) ?? "";
  context.font = `${Math.min(12, Math.max(9, (TILE_SIZE * scale) / 3)) / scale}px system-ui, sans-serif`;
  const canFitNoun = !isRound && context.measureText(headNoun).width < width - 2 / scale && topFaceHeight * scale > 10;
  if (!canFitNoun) context.font = `700 ${Math.min(width, labelHeight, TILE_SIZE) * 0.75}px system-ui, sans-serif`;
  const label = canFitNoun ? headNoun : kind === "terrain" ? headNoun.charAt(0) : glyph;
  context.fillText(label, x + width / 2, y + labelHeight / 2);
}

/**
 * Returns the rectangle in which `sprite` is drawn. A small loose object or hole is enlarged so that it can be seen
 * and clicked.
 * @param {Sprite} sprite
 */
function getDrawnBounds({ kind, bounds }) {
  const [x, y, width, height] = bounds;
  const minSize = TILE_SIZE * 0.6;
  return (kind === "loose" || kind === "hole") && width < minSize
    ? [x + (width - minSize) / 2, y + height - minSize, minSize, minSize]
    : bounds;
}
