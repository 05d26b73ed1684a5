// Action menus for objects, and links in the output. A click only submits a command, which is echoed so that the player
// learns its syntax.
import { createButton, createElement, getElement } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { Thing } from "./protocol.js" */

/**
 * @param {Connection} connection
 * @param {Thing} thing
 */
function getMenuVerbs({ lastEvents }, thing) {
  if (thing.being) return ["look at", "wave to", "follow"];
  const bodyKind = lastEvents["Belfry.View"]?.sprites.find(({ id }) => id === thing.id)?.kind;
  if (bodyKind === "terrain") return ["look at", "climb"];
  if (bodyKind === "rigid") return ["look at", "push", "pull", "climb", "take"];
  const isCarried = lastEvents["Belfry.Carried"]?.some(({ id }) => id === thing.id);
  return isCarried ? ["look at", "drop"] : ["look at", "take"];
}

/**
 * Opens a menu of the commands that apply to `thing`.
 * @param {Connection} connection
 * @param {Thing} thing
 * @param {{ left: number, bottom: number }} anchor The point below which the menu opens, in viewport pixels.
 */
export function showActionMenu(connection, thing, anchor) {
  const menu = getElement("action-menu");
  const commands = getMenuVerbs(connection, thing).map((verb) => `${verb} ${thing.noun}`);
  menu.replaceChildren(...commands.map((command) => createButton(command, () => connection.submitCommand(command))));
  menu.onclick = () => menu.hidePopover();
  menu.showPopover();
  menu.style.left = `${Math.max(Math.min(anchor.left, innerWidth - menu.offsetWidth - 8), 0)}px`;
  menu.style.top = `${Math.min(anchor.bottom + 4, innerHeight - menu.offsetHeight - 8)}px`;
  menu.querySelector("button")?.focus();
}

/**
 * Returns the objects in the player's room, without the player's own character.
 * @param {Connection} connection
 */
export function getRoomContents({ lastEvents }) {
  return lastEvents["Belfry.Scene"]?.things.filter(({ id }) => id !== lastEvents["Belfry.Account"]?.id) ?? [];
}

/**
 * Returns a pattern that captures any of `phrases` as whole words, and prefers the longest.
 * @param {string[]} phrases
 */
function buildPhrasePattern(phrases) {
  const escapedPhrases = phrases
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(?<!\\p{L})(${escapedPhrases.join("|")})(?!\\p{L})`, "u");
}

/**
 * Turns names in `line` into links: exit directions in an "Exits:" line, and the room's objects in any other line.
 * @param {Connection} connection
 * @param {HTMLElement} line An output line whose children are spans of text.
 */
export function addLinks(connection, line) {
  /** @type {Map<string, (link: HTMLElement) => void>} */
  const handlersByPhrase = new Map();
  if (line.textContent?.startsWith("Exits: ")) {
    for (const { direction } of connection.lastEvents["Belfry.Scene"]?.exits ?? [])
      handlersByPhrase.set(direction, () => connection.submitCommand(direction));
  } else {
    for (const thing of getRoomContents(connection))
      handlersByPhrase.set(thing.noun, (link) => showActionMenu(connection, thing, link.getBoundingClientRect()));
  }
  handlersByPhrase.delete("");
  if (!handlersByPhrase.size) return;
  const pattern = buildPhrasePattern([...handlersByPhrase.keys()]);
  /** @param {string} phrase */
  const createLink = (phrase) => {
    const link = createElement("span", { className: "link" }, phrase);
    link.onclick = () => handlersByPhrase.get(phrase)?.(link);
    return link;
  };
  for (const span of line.children) {
    // split() puts the captured phrases at the odd indexes.
    const parts = (span.textContent ?? "").split(pattern);
    span.replaceChildren(...parts.map((part, index) => (index % 2 ? createLink(part) : part)));
  }
}
