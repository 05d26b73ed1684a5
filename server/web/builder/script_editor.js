// Edits the selected object's scripts in CodeMirror. Unsaved drafts persist when the selection changes.
import { addSubmitListener, createButton, createElement } from "../dom.js";

/** @import { BuilderContext } from "./context.js" */

/**
 * @typedef {object} Draft
 * @property {string} object The script's object, as "#ID".
 * @property {string} name The script's property name.
 * @property {string} version The server's version of `savedText`, which a save sends to detect a conflict.
 * @property {string} savedText
 * @property {CodeMirror.Doc} document The text being edited.
 */

/** @param {Draft | undefined} draft */
const isUnsaved = (draft) => draft !== undefined && draft.document.getValue() !== draft.savedText;

export class ScriptEditor {
  /** @type {Map<string, Draft>} Keyed by the concatenation of `object` and `name`. */
  #drafts = new Map();
  /** @type {Draft | undefined} */
  #currentDraft;
  /** @type {(() => void) | undefined} Removes the displayed error. Undefined if no error is displayed. */
  #clearError;
  #scriptList = createElement("div", { className: "button-list" });
  #nameInput = createElement("input", {
    placeholder: "New script, such as lua:react:take",
    ariaLabel: "New script",
    required: true,
    className: "grow",
  });
  #addForm = createElement("form", { className: "row" }, this.#nameInput, createElement("button", {}, "Add"));
  #codeContainer = createElement("div", { id: "code" });
  #hint = createElement(
    "small",
    { className: "grow" },
    "Ctrl+S saves. Escape leaves the editor. Saving nothing removes the script.",
  );
  #saveButton = createButton("Save", () => this.#saveDraft(), "primary");
  #discardButton = createButton("Discard", () => this.#discardDraft());
  #toolbar = createElement("div", { className: "row" }, this.#hint, this.#discardButton, this.#saveButton);
  element = createElement(
    "div",
    { id: "script-editor", className: "panel" },
    this.#scriptList,
    this.#addForm,
    this.#codeContainer,
    this.#toolbar,
  );
  #codeMirror = CodeMirror(this.#codeContainer, {
    lineNumbers: true,
    lineWrapping: true,
    matchBrackets: true,
    autoCloseBrackets: true,
    screenReaderLabel: "Script",
    extraKeys: {
      "Ctrl-S": () => void this.#saveDraft(),
      "Cmd-S": () => void this.#saveDraft(),
      "Ctrl-/": "toggleComment",
      "Cmd-/": "toggleComment",
      Tab: "indentMore",
      "Shift-Tab": "indentLess",
      Esc: () => (this.#saveButton.disabled ? this.#nameInput : this.#saveButton).focus(),
    },
  });
  #context;

  /** @param {BuilderContext} context */
  constructor(context) {
    this.#context = context;
    this.#codeMirror.on("changes", () => this.#renderControls());
    addSubmitListener(this.#addForm, async () => {
      const name = this.#nameInput.value.trim();
      await this.#openScript(name.startsWith("lua:") ? name : `lua:${name}`);
      this.#addForm.reset();
      this.#codeMirror.focus();
    });
    addEventListener("beforeunload", (event) => [...this.#drafts.values()].some(isUnsaved) && event.preventDefault());
  }

  /** Reopens the current script if it belongs to the selected object, or else opens that object's first script. */
  async showObject() {
    const draft = this.#currentDraft;
    const name = draft?.object === this.#context.selectedReference ? draft.name : this.#getScriptNames()[0];
    if (name) await this.#openScript(name);
    else this.#showDraft(undefined);
  }

  /** Returns the names of the selected object's scripts (except built-in scripts) and of its unsaved or open drafts. */
  #getScriptNames() {
    const { selectedObject, selectedReference } = this.#context;
    const scripts = selectedObject?.rows.filter(({ script, source }) => script && source !== "stock") ?? [];
    const drafts = [...this.#drafts.values()].filter(
      (draft) => draft.object === selectedReference && (isUnsaved(draft) || draft === this.#currentDraft),
    );
    return [...new Set([...scripts, ...drafts].map(({ name }) => name))];
  }

  /**
   * Fetches a script of the selected object, and shows its draft. A draft with unsaved edits keeps its text.
   * @param {string} requestedName A property name, which the server may normalise.
   */
  async #openScript(requestedName) {
    const { selectedReference: object, rpc } = this.#context;
    const script = await rpc.sendQuery("read", { object, name: requestedName });
    if (!script || object !== this.#context.selectedReference) return;
    const { name, text, version } = script;
    const draft = this.#drafts.get(object + name) ?? {
      object,
      name,
      version,
      savedText: text,
      document: CodeMirror.Doc(text, "lua"),
    };
    if (!isUnsaved(draft)) {
      if (text.trim() !== draft.savedText.trim()) draft.document.setValue(text);
      draft.version = version;
      draft.savedText = draft.document.getValue();
    }
    this.#drafts.set(object + name, draft);
    this.#showDraft(draft);
  }

  /** @param {Draft | undefined} draft Undefined hides CodeMirror and the toolbar. */
  #showDraft(draft) {
    this.#codeContainer.hidden = this.#toolbar.hidden = !draft;
    if (draft && draft.document !== this.#codeMirror.getDoc()) {
      this.#clearError?.();
      this.#codeMirror.swapDoc(draft.document);
    }
    this.#currentDraft = draft;
    this.#codeMirror.refresh();
    this.#renderControls();
  }

  #renderControls() {
    const buttons = this.#getScriptNames().map((name) => {
      const draft = this.#drafts.get(this.#context.selectedReference + name);
      const button = createButton(isUnsaved(draft) ? `${name} •` : name, () => this.#openScript(name));
      button.ariaPressed = String(draft !== undefined && draft === this.#currentDraft);
      return button;
    });
    this.#scriptList.replaceChildren(...buttons);
    this.#saveButton.disabled = this.#discardButton.disabled = !isUnsaved(this.#currentDraft);
  }

  async #discardDraft() {
    this.#clearError?.();
    this.#currentDraft?.document.setValue(this.#currentDraft.savedText);
    await this.showObject();
  }

  /** @param {boolean} [shouldOverwrite] Whether to skip the version check, and so replace another builder's save. */
  async #saveDraft(shouldOverwrite = false) {
    const draft = this.#currentDraft;
    if (!draft || !isUnsaved(draft)) return;
    const { object, name } = draft;
    const text = draft.document.getValue();
    const version = shouldOverwrite ? "" : draft.version;
    const reply = await this.#context.rpc.sendMutation("set", { object, name, text, version });
    this.#clearError?.();
    if (reply.ok) {
      draft.savedText = text;
      draft.version = /** @type {string} */ (reply.result);
    } else if (draft !== this.#currentDraft) {
      return;
    } else if (reply.conflict) {
      const overwriteButton = createButton("Save mine over it", () => this.#saveDraft(true));
      this.#showError(0, reply.note, overwriteButton);
    } else if (reply.line) {
      this.#showError(Math.min(reply.line, draft.document.lineCount()) - 1, reply.note);
    }
    this.#renderControls();
  }

  /**
   * Highlights a line, and shows `message` below that line.
   * @param {number} lineIndex Zero-based.
   * @param {...(string | Node)} message
   */
  #showError(lineIndex, ...message) {
    const line = this.#codeMirror.addLineClass(lineIndex, "wrap", "error-line");
    const messageElement = createElement("div", { className: "error-message" }, ...message);
    const widget = this.#codeMirror.addLineWidget(lineIndex, messageElement);
    this.#codeMirror.scrollIntoView({ line: lineIndex, ch: 0 }, 60);
    this.#clearError = () => {
      this.#codeMirror.removeLineClass(line, "wrap", "error-line");
      widget.clear();
      this.#clearError = undefined;
    };
  }
}
