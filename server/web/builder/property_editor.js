// Edits the selected object's properties. Values use the syntax of @set, and are saved on Enter or on loss of focus.
import { addSubmitListener, createButton, createElement } from "../dom.js";

/** @import { BuilderContext } from "./context.js" */
/** @import { ObjectDetails, PropertyRow } from "./rpc_client.js" */

/** @param {PropertyRow} property */
function formatOrigin({ from, source }) {
  return { play: "set in play", builder: "edited", stock: from || "stock" }[source] ?? from.split("/").at(-1) ?? "";
}

export class PropertyEditor {
  #tableBody = createElement("tbody");
  #nameInput = createElement("input", { placeholder: "New property", ariaLabel: "New property", required: true });
  #valueInput = createElement("input", {
    placeholder: "Value",
    ariaLabel: "Its value",
    required: true,
    className: "grow",
  });
  #addForm = createElement(
    "form",
    { className: "row" },
    this.#nameInput,
    this.#valueInput,
    createElement("button", {}, "Add"),
  );
  element = createElement(
    "div",
    { id: "property-editor", className: "panel" },
    createElement("table", {}, this.#tableBody),
    this.#addForm,
  );
  /** The object whose properties are in the table, as "#ID". */
  #displayedReference = "";
  #context;

  /** @param {BuilderContext} context */
  constructor(context) {
    this.#context = context;
    addSubmitListener(this.#addForm, async () => {
      const parameters = {
        object: context.selectedReference,
        name: this.#nameInput.value,
        text: this.#valueInput.value,
      };
      if ((await context.rpc.sendMutation("set", parameters)).ok) this.#addForm.reset();
    });
  }

  /**
   * Rebuilds the table, with built-in values last.
   * @param {ObjectDetails} details
   */
  showObject({ rows }) {
    const object = this.#context.selectedReference;
    const properties = rows
      .filter(({ script }) => !script)
      .toSorted((a, b) => Number(a.source === "stock") - Number(b.source === "stock"));
    /** @type {HTMLTextAreaElement | null} */
    const focusedField = this.#displayedReference === object ? this.#tableBody.querySelector("textarea:focus") : null;
    this.#displayedReference = object;
    // Saving one row rebuilds the table while the user may be editing another row. That row is never detached, so it
    // keeps its text and the focus.
    const isEditing = focusedField && focusedField.value !== focusedField.defaultValue;
    const editedRow = isEditing ? focusedField.closest("tr") : null;
    const newRows = properties.map((property) =>
      editedRow && property.name === focusedField?.name ? editedRow : this.#renderRow(object, property),
    );
    for (const oldRow of [...this.#tableBody.children]) if (oldRow !== editedRow) oldRow.remove();
    const editedIndex = editedRow ? newRows.indexOf(editedRow) : newRows.length;
    this.#tableBody.prepend(...newRows.slice(0, editedIndex));
    this.#tableBody.append(...newRows.slice(editedIndex + 1));
    if (focusedField && !editedRow) document.getElementById(focusedField.id)?.focus();
  }

  /**
   * @param {string} object The property's object, as "#ID".
   * @param {PropertyRow} property
   */
  #renderRow(object, property) {
    const { name, value, source } = property;
    const { rpc } = this.#context;
    const field = createElement("textarea", {
      id: `property-${name}`,
      name,
      defaultValue: value,
      rows: 1,
      spellcheck: false,
    });
    /**
     * The property as read at the start of the edit. A save sends its version, so that the server detects a conflict.
     * @type {Promise<{ version: string } | undefined> | undefined}
     */
    let baseRevision;
    field.oninput = () => {
      field.ariaInvalid = "false";
      baseRevision ??= rpc.sendQuery("read", { object, name });
    };
    field.onkeydown = (event) => {
      if (event.key === "Escape") field.value = field.defaultValue;
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      saveValue();
    };
    const saveValue = async () => {
      const text = field.value;
      if (text === field.defaultValue) return;
      field.defaultValue = text;
      const { ok } = await rpc.sendMutation("set", { object, name, text, version: (await baseRevision)?.version });
      baseRevision = undefined;
      field.ariaInvalid = String(!ok);
      if (!ok) field.defaultValue = value;
    };
    // Loss of focus does not resend a value that the server rejected. Enter does.
    field.onblur = () => field.ariaInvalid === "true" || saveValue();
    const revertButton =
      source === "play" || source === "builder"
        ? createButton("↺", () => rpc.sendMutation("revert", { object, name }), "plain")
        : "";
    if (revertButton) revertButton.title = revertButton.ariaLabel = `Revert ${name}`;
    const origin = createElement("small", { title: property.from }, formatOrigin(property));
    return createElement(
      "tr",
      { className: source },
      createElement("th", { scope: "row" }, createElement("label", { htmlFor: field.id }, name)),
      ...[field, origin, revertButton].map((content) => createElement("td", {}, content)),
    );
  }
}
