// Lists builders' changes to the selected object, each with a diff and an undo button.
import { createButton, createElement } from "../dom.js";

/** @import { BuilderContext } from "./context.js" */
/** @import { Change } from "./rpc_client.js" */

const TIME_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
/** The maximum number of changes in one reply. This must equal the server's page size. */
const PAGE_SIZE = 50;

/** @param {string} line */
function renderDiffLine(line) {
  return createElement(line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "div", {}, line);
}

export class HistoryPanel {
  element = createElement("div", { id: "history", className: "panel" });
  #context;

  /** @param {BuilderContext} context */
  constructor(context) {
    this.#context = context;
  }

  async showObject() {
    const entries = await this.#loadPage(0);
    this.element.replaceChildren(
      ...(entries.length ? entries : [createElement("p", { className: "muted" }, "No builder has changed this.")]),
    );
    this.element.querySelector("details")?.setAttribute("open", "");
  }

  /**
   * @param {number} beforeNumber Only changes with a lower number are loaded. 0 loads the newest changes.
   * @returns {Promise<HTMLElement[]>} An element for each change and, after a full page, a button for the next page.
   */
  async #loadPage(beforeNumber) {
    const { rpc, selectedReference } = this.#context;
    const changes = (await rpc.sendQuery("history", { object: selectedReference, number: beforeNumber })) ?? [];
    const nextPageButton = createButton("Older changes", async () =>
      nextPageButton.replaceWith(...(await this.#loadPage(changes[PAGE_SIZE - 1].number))),
    );
    const entries = changes.map((change) => this.#renderChange(change));
    return changes.length === PAGE_SIZE ? [...entries, nextPageButton] : entries;
  }

  /**
   * Returns a collapsible element that fetches the change's diffs when it is expanded.
   * @param {Change} change
   */
  #renderChange({ number, author, time, summary, undone }) {
    const { rpc } = this.#context;
    const metadata = `${number} · ${author} · ${TIME_FORMAT.format(time)}${undone ? " · undone" : ""}`;
    const heading = createElement("summary", {}, summary, createElement("small", {}, metadata));
    const entry = createElement("details", {}, heading);
    entry.ontoggle = async () => {
      const steps = (entry.open && (await rpc.sendQuery("change", { number }))?.steps) || [];
      const diffs = steps.flatMap(({ object, name, diff }) => [
        createElement("small", {}, `${object} ${name}`),
        createElement("pre", {}, ...diff.trimEnd().split("\n").map(renderDiffLine)),
      ]);
      const undoButton = undone ? "" : createButton("Undo this", () => rpc.sendMutation("undo", { number }));
      entry.replaceChildren(heading, ...diffs, undoButton);
    };
    return entry;
  }
}
