// Shows all wires in the selected object's zone as a graph, and the object's own wires as an editable list.
import { addSubmitListener, createButton, createElement } from "../dom.js";
import { renderGraph } from "./wire_graph.js";

/** @import { BuilderContext } from "./context.js" */
/** @import { ObjectDetails, ObjectSummary, QueryResults } from "./rpc_client.js" */
/** @import { GraphNode } from "./wire_graph.js" */

export class WireEditor {
  #graphContainer = createElement("div", { id: "wire-graph" });
  #wireList = createElement("div");
  #wireInput = createElement("input", {
    placeholder: "pull -> gate open delay 2s",
    ariaLabel: "New wire",
    required: true,
    className: "grow",
  });
  #addForm = createElement("form", { className: "row" }, this.#wireInput, createElement("button", {}, "Wire"));
  element = createElement(
    "div",
    { id: "wire-editor", className: "panel" },
    this.#graphContainer,
    this.#wireList,
    this.#addForm,
  );
  #context;

  /** @param {BuilderContext} context */
  constructor(context) {
    this.#context = context;
    addSubmitListener(this.#addForm, async () => {
      const parameters = { object: context.selectedReference, text: this.#wireInput.value };
      if ((await context.rpc.sendMutation("wire", parameters)).ok) this.#addForm.reset();
    });
  }

  /** @param {ObjectDetails} details */
  async showObject({ id }) {
    const { rpc, selectedReference: object } = this.#context;
    const sources = (await rpc.sendQuery("wires", { object })) ?? [];
    this.#graphContainer.replaceChildren(
      sources.length
        ? renderGraph(this.#buildEdges(sources))
        : createElement("p", { className: "muted" }, "This zone has no wires."),
    );
    const ownWires = sources.find((source) => source.id === id)?.wires ?? [];
    const rows = ownWires.map(({ text, warning }, index) => {
      const warningLabel = createElement("small", { className: "error" }, ` ${warning ?? ""}`);
      return createElement(
        "div",
        { className: "row" },
        createElement("code", { className: "grow" }, text, warningLabel),
        createButton("Cut", () => rpc.sendMutation("unwire", { object, text: String(index + 1) }), "plain"),
      );
    });
    this.#wireList.replaceChildren(...rows);
    this.#graphContainer.querySelector(".node.selected")?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  /** @param {QueryResults["wires"]} sources The objects that have wires. */
  #buildEdges(sources) {
    /** @type {Map<number | string, GraphNode>} Keyed by object id, or by its text for an unresolved target. */
    const nodes = new Map();
    /** @type {(object: ObjectSummary | undefined, targetText?: string) => GraphNode} */
    const getOrCreateNode = (object, targetText = "") => {
      const key = object?.id ?? targetText;
      const node = nodes.get(key) ?? {
        title: object ? object.name || object.label : targetText,
        subtitle: object ? (object.label !== object.name && object.label) || object.kind : "",
        isSelected: object !== undefined && object.id === this.#context.selectedObject?.id,
        onSelect: () => object && this.#context.selectObject(`#${object.id}`),
      };
      nodes.set(key, node);
      return node;
    };
    return sources.flatMap((source) =>
      source.wires.map(({ text, output, target, input, warning, to }) => ({
        from: getOrCreateNode(source),
        to: getOrCreateNode(to, target),
        output,
        input,
        title: [text, warning].filter(Boolean).join(": "),
        hasWarning: !!warning,
      })),
    );
  }
}
