// The searchable tree of the builder's zones and their objects. A node's children are fetched when it is expanded.
import { createButton, createElement } from "../dom.js";

/** @import { BuilderContext } from "./context.js" */
/** @import { ObjectDetails, ObjectSummary } from "./rpc_client.js" */

/** The maximum number of objects in one reply. This must equal the server's limit. */
const MAX_RESULT_COUNT = 500;
const SEARCH_DEBOUNCE_MS = 250;
const KIND_ORDER = ["room", "being", "thing", "detail", "entity", "exit", "template"];

/** @type {(a: ObjectSummary, b: ObjectSummary) => number} */
const compareObjects = (a, b) =>
  KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || a.name.localeCompare(b.name);

export class ObjectTree {
  /** @type {Map<number, ObjectSummary[]>} The children of each expanded node, by object id. */
  #expandedNodes = new Map();
  /** @type {ObjectSummary[]} */
  #zones = [];
  /** @type {ObjectSummary[] | undefined} Shown in place of the zones while a search is active. */
  #searchResults;
  #list = createElement("ul");
  #searchInput = createElement("input", { type: "search", placeholder: "Find an object", ariaLabel: "Find an object" });
  element = createElement("nav", { id: "object-tree", ariaLabel: "Zones and objects" }, this.#searchInput, this.#list);
  #context;

  /** @param {BuilderContext} context */
  constructor(context) {
    this.#context = context;
    let debounceTimer = 0;
    this.#searchInput.oninput = () => {
      clearTimeout(debounceTimer);
      debounceTimer = setTimeout(() => this.#searchObjects(this.#searchInput.value.trim()), SEARCH_DEBOUNCE_MS);
    };
  }

  /** Fetches the zones, and the children of every expanded node. */
  async reloadNodes() {
    const zones = (await this.#context.rpc.sendQuery("zones")) ?? [];
    this.#zones = zones
      .filter(({ granted }) => granted)
      .map(({ id, name, objects }) => ({ id, name, label: String(objects), kind: "zone", holds: true }));
    await Promise.all([...this.#expandedNodes.keys()].map((id) => this.#fetchChildren(id)));
    this.#renderTree();
  }

  /**
   * Expands the selected object and its ancestors, and scrolls the object into view.
   * @param {ObjectDetails} object
   */
  async revealObject(object) {
    const collapsedIds = [...object.within, object.id].filter((id) => !this.#expandedNodes.has(id));
    await Promise.all(collapsedIds.map((id) => this.#fetchChildren(id)));
    this.#renderTree();
    this.#list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text The search text, or "" to end the search. */
  async #searchObjects(text) {
    this.#searchResults = text ? await this.#context.rpc.sendQuery("search", { text }) : undefined;
    this.#renderTree();
  }

  /**
   * Marks the node `id` as expanded, or as collapsed if the request fails.
   * @param {number} id
   */
  async #fetchChildren(id) {
    const children = await this.#context.rpc.sendQuery("contents", { object: `#${id}` });
    if (children) this.#expandedNodes.set(id, children.sort(compareObjects));
    else this.#expandedNodes.delete(id);
  }

  /** @param {number} id */
  async #toggleNode(id) {
    if (!this.#expandedNodes.delete(id)) await this.#fetchChildren(id);
    this.#renderTree();
  }

  #renderTree() {
    const focusedId = this.#list.contains(document.activeElement) && document.activeElement?.id;
    const items = this.#renderItems(this.#searchResults?.map((object) => ({ ...object, holds: false })) ?? this.#zones);
    const emptyMessage = this.#searchResults
      ? "Nothing has that name."
      : "You have no zone yet. An admin can @grant you one.";
    this.#list.replaceChildren(...(items.length ? items : [createElement("li", { className: "muted" }, emptyMessage)]));
    if (focusedId) document.getElementById(focusedId)?.focus();
  }

  /**
   * @param {ObjectSummary[]} objects
   * @returns {HTMLElement[]} A list item for each object, with a nested list if the object is expanded.
   */
  #renderItems(objects) {
    const items = objects.map(({ id, name, label, kind, holds: hasChildren }) => {
      const children = hasChildren ? this.#expandedNodes.get(id) : undefined;
      const expandButton = createButton("", () => this.#toggleNode(id), "expander plain");
      Object.assign(expandButton, {
        id: `expander-${id}`,
        disabled: !hasChildren,
        ariaExpanded: String(!!children),
        ariaLabel: `Contents of ${name || label}`,
      });
      const selectButton = createButton(name || label, () => this.#context.selectObject(`#${id}`), `entry ${kind}`);
      Object.assign(selectButton, {
        id: `entry-${id}`,
        title: kind,
        ariaCurrent: id === this.#context.selectedObject?.id ? "true" : null,
      });
      if (name && label !== name) selectButton.append(" ", createElement("small", {}, label));
      const childList = children ? createElement("ul", {}, ...this.#renderItems(children)) : "";
      return createElement("li", {}, createElement("div", {}, expandButton, selectButton), childList);
    });
    return objects.length < MAX_RESULT_COUNT
      ? items
      : [...items, createElement("li", { className: "muted" }, "Search to find the rest.")];
  }
}
