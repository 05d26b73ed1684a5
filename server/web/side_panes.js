// The panes around the output pane: exits, room contents, inventory, vitals and chat.
import { getRoomContents, showActionMenu } from "./actions.js";
import { addSubmitListener, createButton, createElement, getElement, getInput, setUpTabs } from "./dom.js";
import { Scrollback } from "./scrollback.js";

/** @import { Connection } from "./connection.js" */
/** @import { Thing } from "./protocol.js" */

const DIRECTION_ORDER = "north northeast east southeast south southwest west northwest up down in out".split(" ");

/**
 * Replaces the buttons in a container. If the container had the focus, its first new button receives the focus, so that
 * keyboard navigation continues after a move.
 * @param {string} containerId
 * @param {HTMLElement[]} buttons
 */
function replaceButtons(containerId, buttons) {
  const container = getElement(containerId);
  const hadFocus = container.contains(document.activeElement);
  container.replaceChildren(...buttons);
  if (hadFocus && !matchMedia("(pointer: coarse)").matches) (buttons[0] ?? getElement("command")).focus();
}

/**
 * Returns the index of `direction` in DIRECTION_ORDER. Any other direction sorts last.
 * @param {string} direction
 */
function getDirectionSortKey(direction) {
  return DIRECTION_ORDER.includes(direction) ? DIRECTION_ORDER.indexOf(direction) : DIRECTION_ORDER.length;
}

/** @param {Connection} connection */
function setUpRoomPane(connection) {
  /** @param {Thing} thing */
  const createThingButton = (thing) => {
    const onClick = () => showActionMenu(connection, thing, button.getBoundingClientRect());
    const button = createButton(thing.name, onClick, thing.being ? "being" : "");
    return button;
  };
  /** @param {{ direction: string, closed: boolean }} exit */
  const createExitButton = ({ direction, closed: isClosed }) => {
    const label = isClosed ? `${direction} (closed)` : direction;
    return createButton(label, () => connection.submitCommand(direction), isClosed ? "closed" : "");
  };
  connection.on("Belfry.Scene", ({ exits }) => {
    const sortedExits = exits.toSorted((a, b) => getDirectionSortKey(a.direction) - getDirectionSortKey(b.direction));
    replaceButtons("exits", sortedExits.map(createExitButton));
    replaceButtons("room-contents", getRoomContents(connection).map(createThingButton));
  });
  connection.on("Belfry.Carried", (things) => replaceButtons("inventory", things.map(createThingButton)));
  connection.on("Room.Info", ({ name }) => getElement("room-name").replaceChildren(name));
}

/**
 * Shows a gauge for each pair of fields in `vitals` that are named NAME and maxNAME, such as hp and maxhp.
 * @param {Record<string, number>} vitals
 */
function showVitals(vitals) {
  const gauges = Object.entries(vitals).flatMap(([name, value]) => {
    const maxValue = vitals[`max${name}`];
    if (!maxValue) return [];
    const gauge = createElement("span", { className: "gauge" }, `${Math.round(value)}/${maxValue} ${name}`);
    gauge.style.setProperty("--fill-percent", `${(100 * value) / maxValue}%`);
    gauge.style.setProperty("--fill-colour", value > maxValue / 3 ? "var(--green)" : "var(--red)");
    return [gauge];
  });
  getElement("vitals").replaceChildren(...gauges);
}

/** @param {Connection} connection */
export function setUpSidePanes(connection) {
  const chatLog = new Scrollback(getElement("chat-log"));
  const chatTab = getElement("pane-tabs").querySelector("[value=chat]");
  const selectPane = setUpTabs(getElement("pane-tabs"), (pane) => {
    document.body.dataset.pane = pane;
    if (pane === "chat") chatTab?.classList.remove("unread");
  });
  setUpRoomPane(connection);
  connection.on("Char.Vitals", showVitals);
  connection.on("Comm.Channel.Text", ({ channel, text }) => {
    chatLog.appendLine(createElement("div", { className: channel === "tell" ? "tell" : "" }, text));
    if (document.body.dataset.pane !== "chat") chatTab?.classList.add("unread");
  });
  getElement("action-menu").addEventListener("click", () => selectPane("output"));
  addSubmitListener(getElement("chat-form"), () => {
    const input = getInput("chat-input");
    if (!connection.isOpen || !input.value.trim()) return;
    connection.submitCommand(`chat ${input.value}`);
    input.value = "";
  });
}
