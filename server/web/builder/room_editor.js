// Shows the room that the builder is in. A click selects a body, and a drag moves the body in the world.
import { createElement } from "../dom.js";
import { TILE_SIZE } from "../protocol.js";
import { ViewRenderer } from "../view_renderer.js";

/** @import { Connection } from "../connection.js" */
/** @import { BuilderContext } from "./context.js" */

const DRAG_HINT =
  "The room that you are in. Drag a body to move it, or click it to choose it. Its position is also a property.";
const NO_VIEW_HINT = "The room that you are in has no size, so it has no picture. Give it one, such as { 8, 4, 6 }.";
/** A drag's displacement is rounded to a multiple of this distance, in view units. */
const SNAP_DISTANCE = TILE_SIZE / 4;

export class RoomEditor {
  #canvas = createElement("canvas", { role: "img", ariaLabel: "A picture of the room" });
  #hint = createElement("small");
  element = createElement("div", { id: "room-editor", className: "panel" }, this.#canvas, this.#hint);
  #renderer;
  #context;
  #connection;

  /**
   * @param {BuilderContext} context
   * @param {Connection} connection
   */
  constructor(context, connection) {
    this.#context = context;
    this.#connection = connection;
    this.#renderer = new ViewRenderer(this.#canvas, connection);
    this.#canvas.onpointerdown = (event) => this.#startDrag(event);
    connection.on("Belfry.View", () => this.showObject());
  }

  /** Shows the builder's current room, whichever object is selected. */
  showObject() {
    this.#canvas.hidden = !this.#connection.lastEvents["Belfry.View"];
    this.#hint.textContent = this.#canvas.hidden ? NO_VIEW_HINT : DRAG_HINT;
  }

  /** @param {PointerEvent} downEvent */
  #startDrag(downEvent) {
    const sprite = this.#renderer.findSpriteAt(downEvent);
    if (!sprite) return;
    const startPoint = this.#renderer.getViewPoint(downEvent);
    const dragOffset = { id: sprite.id, x: 0, y: 0 };
    const listenerController = new AbortController();
    const { signal } = listenerController;
    /** @param {PointerEvent} event */
    const onDragMove = (event) => {
      const point = this.#renderer.getViewPoint(event);
      dragOffset.x = Math.round((point.x - startPoint.x) / SNAP_DISTANCE) * SNAP_DISTANCE;
      dragOffset.y = Math.round((point.y - startPoint.y) / SNAP_DISTANCE) * SNAP_DISTANCE;
      this.#renderer.setDragOffset(dragOffset);
    };
    /** @param {PointerEvent} event */
    const onDragEnd = async (event) => {
      listenerController.abort();
      const { x, y } = dragOffset;
      const object = `#${sprite.id}`;
      if (event.type === "pointerup" && (await this.#context.selectObject(object)) && (x || y))
        await this.#context.rpc.sendMutation("drag", { object, x: x / TILE_SIZE, y: y / TILE_SIZE });
      this.#renderer.setDragOffset(undefined);
    };
    this.#canvas.setPointerCapture(downEvent.pointerId);
    this.#canvas.addEventListener("pointermove", onDragMove, { signal });
    this.#canvas.addEventListener("pointerup", onDragEnd, { signal });
    this.#canvas.addEventListener("pointercancel", onDragEnd, { signal });
  }
}
