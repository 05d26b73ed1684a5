// The browser client's entry point: creates each component, and connects to the server.
import { getRoomContents, showActionMenu } from "./actions.js";
import { CommandLine } from "./command_line.js";
import { Connection } from "./connection.js";
import { setUpControls } from "./controls.js";
import { getElement, setUpTabs } from "./dom.js";
import { LoginController } from "./login.js";
import { MapRenderer } from "./map_renderer.js";
import { OutputPane } from "./output_pane.js";
import { setUpSidePanes } from "./side_panes.js";
import { ViewRenderer } from "./view_renderer.js";

/** @import { Workspace } from "./builder/workspace.js" */

function setUpThemeToggle() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "";
  getElement("theme-toggle").onclick = () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", dataset.theme);
  };
}

/** @param {Record<string, string>} variables The server's MSSP variables. */
function showServerStatus({ NAME, PLAYERS }) {
  document.title = NAME;
  for (const heading of document.querySelectorAll(".game-name")) heading.textContent = NAME;
  if (PLAYERS === "0") return;
  getElement("player-count").textContent =
    PLAYERS === "1" ? "One person is playing." : `${PLAYERS} people are playing.`;
}

/** @param {Connection} connection */
function setUpRoomView(connection) {
  const renderer = new ViewRenderer(getElement("view"), connection);
  connection.on("Belfry.View", (view) => {
    getElement("view-card").hidden = !view;
  });
  getElement("view").onclick = (event) => {
    const sprite = renderer.findSpriteAt(event);
    const thing = getRoomContents(connection).find(({ id }) => id === sprite?.id);
    if (thing) showActionMenu(connection, thing, { left: event.clientX, bottom: event.clientY });
    else if (sprite) connection.submitCommand(`look at ${sprite.noun}`);
  };
}

/**
 * Sets up the Play and Build tabs. The builder modules and CodeMirror are downloaded when Build is first selected.
 * @param {Connection} connection
 * @param {OutputPane} outputPane
 */
function setUpModeTabs(connection, outputPane) {
  /** @type {Promise<Workspace> | undefined} */
  let workspace;
  const selectMode = setUpTabs(getElement("mode-tabs"), async (mode) => {
    document.body.dataset.mode = mode;
    if (mode !== "build") return;
    workspace ??= import("./builder/workspace.js").then(({ loadWorkspace }) => loadWorkspace(connection, outputPane));
    (await workspace).refreshContents();
  });
  connection.on("Belfry.Account", ({ builder: isBuilder }) => {
    getElement("mode-tabs").hidden = !isBuilder;
    if (!isBuilder) selectMode("play");
  });
}

const connection = new Connection();
const outputPane = new OutputPane(connection);
new LoginController(connection, (line) => outputPane.appendLine(line));
new CommandLine(connection);
new MapRenderer(getElement("map"), connection);
setUpThemeToggle();
setUpSidePanes(connection);
setUpRoomView(connection);
setUpControls(connection);
setUpModeTabs(connection, outputPane);
connection.on("status", showServerStatus);
getElement("enable-screen-reader").onclick = () => connection.submitCommand("screenreader on");
connection.connect();
