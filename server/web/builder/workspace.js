// Build mode: the object tree on the left, the inspector for the selected object in the middle, and the output and
// trace panes on the right.
import { createButton, createElement, getElement, setUpTabs } from "../dom.js";
import { HistoryPanel } from "./history_panel.js";
import { ObjectTree } from "./object_tree.js";
import { PropertyEditor } from "./property_editor.js";
import { RoomEditor } from "./room_editor.js";
import { RpcClient } from "./rpc_client.js";
import { ScriptEditor } from "./script_editor.js";
import { TracePane } from "./trace_pane.js";
import { WireEditor } from "./wire_editor.js";

/** @import { Connection } from "../connection.js" */
/** @import { OutputPane } from "../output_pane.js" */
/** @import { RpcReply } from "../protocol.js" */
/** @import { BuilderContext, Panel } from "./context.js" */
/** @import { ObjectDetails } from "./rpc_client.js" */

const STYLESHEET_URLS = ["codemirror/lib/codemirror.css", "builder/builder.css"];
/** In load order: the mode and the addons need the global that lib/codemirror defines. */
const CODEMIRROR_SCRIPTS = [
  "lib/codemirror",
  "mode/lua/lua",
  "addon/edit/matchbrackets",
  "addon/edit/closebrackets",
  "addon/comment/comment",
];
const REFRESH_DEBOUNCE_MS = 200;

/** @implements {BuilderContext} */
export class Workspace {
  /** @type {ObjectDetails | undefined} */
  selectedObject;
  /** @type {Record<string, Panel>} Keyed by tab label. */
  #panels;
  #activeTab = "Properties";
  #title = createElement("h1");
  #subtitle = createElement("span", { className: "muted" });
  #resultMessage = createElement("p", { id: "result-message", role: "status" });
  #objectTree;

  /**
   * Adds the builder's elements to the page. CodeMirror must already be loaded.
   * @param {Connection} connection
   * @param {OutputPane} outputPane
   */
  constructor(connection, outputPane) {
    this.rpc = new RpcClient(connection, (reply) => this.#onRpcResult(reply));
    this.#objectTree = new ObjectTree(this);
    this.#panels = {
      Properties: new PropertyEditor(this),
      Scripts: new ScriptEditor(this),
      History: new HistoryPanel(this),
      Wires: new WireEditor(this),
      Room: new RoomEditor(this, connection),
    };
    const tabs = createElement("nav", { className: "tabs", ariaLabel: "Tool" });
    tabs.append(...Object.keys(this.#panels).map((value) => createElement("button", { type: "button", value }, value)));
    const goButton = createButton("Go there", () => connection.submitCommand(`@go ${this.selectedReference}`));
    const inspector = createElement(
      "section",
      { id: "inspector", ariaLabel: "Workbench" },
      createElement("div", { className: "row" }, this.#title, this.#subtitle, goButton),
      tabs,
      ...Object.values(this.#panels).map(({ element }) => element),
      this.#resultMessage,
    );
    getElement("output-pane").before(this.#objectTree.element, inspector);
    getElement("output-pane").after(new TracePane(this, connection, outputPane).element);
    const selectTab = setUpTabs(tabs, (tab) => {
      this.#activeTab = tab;
      this.#resultMessage.textContent = "";
      this.#showActivePanel();
    });
    selectTab(this.#activeTab);
    // An @ command can change any object. The refresh is debounced, so that pasting many commands causes only one.
    let debounceTimer = 0;
    connection.on("command", (line) => {
      if (!line.startsWith("@") || document.body.dataset.mode !== "build") return;
      clearTimeout(debounceTimer);
      debounceTimer = setTimeout(() => this.refreshContents(), REFRESH_DEBOUNCE_MS);
    });
  }

  get selectedReference() {
    return `#${this.selectedObject?.id}`;
  }

  /** @param {string} reference */
  async selectObject(reference) {
    const object = await this.rpc.sendQuery("examine", { object: reference });
    if (!object) return false;
    if (object.id !== this.selectedObject?.id) this.#resultMessage.textContent = "";
    this.selectedObject = object;
    this.#title.textContent = object.name || object.label;
    this.#subtitle.textContent = [object.name && object.label, object.kind, `#${object.id}`]
      .filter(Boolean)
      .join(" · ");
    this.#showActivePanel();
    await this.#objectTree.revealObject(object);
    return true;
  }

  /** Reloads the tree and the selected object. Selects the builder's room if there is no valid selection. */
  async refreshContents() {
    await this.#objectTree.reloadNodes();
    if (!(this.selectedObject && (await this.selectObject(this.selectedReference)))) await this.selectObject("here");
  }

  #showActivePanel() {
    for (const [tab, { element }] of Object.entries(this.#panels))
      element.hidden = tab !== this.#activeTab || !this.selectedObject;
    if (this.selectedObject) this.#panels[this.#activeTab].showObject(this.selectedObject);
  }

  /**
   * Shows the reply's message, and reloads the selected object after a successful mutation.
   * @param {RpcReply} reply
   */
  #onRpcResult({ ok, note: message }) {
    this.#resultMessage.textContent = message;
    this.#resultMessage.className = ok ? "" : "error";
    if (ok) this.selectObject(this.selectedReference);
  }
}

/**
 * Downloads CodeMirror and the builder's stylesheets, and then creates the workspace.
 * @param {Connection} connection
 * @param {OutputPane} outputPane
 */
export async function loadWorkspace(connection, outputPane) {
  const stylesheetLoads = STYLESHEET_URLS.map(
    (href) => new Promise((onload) => document.head.append(createElement("link", { rel: "stylesheet", href, onload }))),
  );
  for (const script of CODEMIRROR_SCRIPTS) await import(`../codemirror/${script}.js`);
  await Promise.all(stylesheetLoads);
  return new Workspace(connection, outputPane);
}
