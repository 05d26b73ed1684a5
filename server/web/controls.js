// Sends gamepad input, and keyboard input in key mode, as Belfry.Control messages. The server's input map assigns a
// meaning to each control name.
import { getElement } from "./dom.js";

/** @import { Connection } from "./connection.js" */

/** @typedef {(name: string, value: number) => void} SendControl `value` runs from 0 (released) to MAX_CONTROL_VALUE. */

const MAX_CONTROL_VALUE = 1000;
/** Analog values are quantised to this many non-zero levels, so that jitter sends no messages. */
const ANALOG_LEVEL_COUNT = 4;
const GAMEPAD_POLL_INTERVAL_MS = 50;
/** @type {Record<string, string>} Control names by KeyboardEvent.code or KeyboardEvent.key. */
const CONTROL_NAMES_BY_KEY = { " ": "space", NumpadEnter: "kpenter", NumpadAdd: "kpplus", NumpadSubtract: "kpminus" };
const SPECIAL_KEY_PATTERN =
  /^(?:Arrow(\w+)|(Home|End|PageUp|PageDown|Insert|Delete|Enter|Backspace|Escape|F[1-4]|F[6-9]))$/;
/** Indexed by button number in the W3C standard gamepad layout. "-" marks an unused button. */
const BUTTON_NAMES = "a b x y lb rb lt rt back start - - up down left right".split(" ");
/** The control names of each axis's negative and positive directions. */
const AXIS_NAMES = [
  ["lstick_left", "lstick_right"],
  ["lstick_up", "lstick_down"],
  ["rstick_left", "rstick_right"],
  ["rstick_up", "rstick_down"],
];

/**
 * @param {KeyboardEvent} event
 * @returns {string | undefined} Undefined for a key that the browser should handle, such as Tab, F5 or a shortcut.
 */
function getControlName({ key, code, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  if (/^Numpad\d$/.test(code)) return `kp${code.at(-1)}`;
  const match = SPECIAL_KEY_PATTERN.exec(key);
  return (
    CONTROL_NAMES_BY_KEY[code] ??
    CONTROL_NAMES_BY_KEY[key] ??
    (match ? (match[1] ?? match[2]).toLowerCase() : [...key].length === 1 ? key : undefined)
  );
}

/** @returns {Map<string, number>} The non-zero control values by name, each the maximum over all gamepads. */
function readGamepads() {
  const values = new Map();
  /** @type {(name: string, fraction: number) => void} */
  const recordValue = (name, fraction) => {
    const value = (Math.floor(fraction * ANALOG_LEVEL_COUNT + 0.2) * MAX_CONTROL_VALUE) / ANALOG_LEVEL_COUNT;
    if (value > 0) values.set(name, Math.max(value, values.get(name) ?? 0));
  };
  for (const gamepad of document.hasFocus() ? navigator.getGamepads() : []) {
    for (const [index, name] of BUTTON_NAMES.entries())
      if (name !== "-") recordValue(`pad_${name}`, gamepad?.buttons[index]?.value ?? 0);
    for (const [index, [negativeName, positiveName]] of AXIS_NAMES.entries()) {
      const deflection = gamepad?.axes[index] ?? 0;
      recordValue(deflection < 0 ? negativeName : positiveName, Math.abs(deflection));
    }
  }
  return values;
}

/**
 * Starts polling when the first gamepad connects, and calls `sendControl` for each value that changes.
 * @param {SendControl} sendControl
 */
function watchGamepads(sendControl) {
  /** @type {Map<string, number>} */
  let previousValues = new Map();
  const pollGamepads = () => {
    const values = readGamepads();
    for (const name of new Set([...previousValues.keys(), ...values.keys()]))
      if (previousValues.get(name) !== values.get(name)) sendControl(name, values.get(name) ?? 0);
    previousValues = values;
  };
  addEventListener("gamepadconnected", () => setInterval(pollGamepads, GAMEPAD_POLL_INTERVAL_MS), { once: true });
}

/** @param {Connection} connection */
export function setUpControls(connection) {
  /** @type {SendControl} */
  const sendControl = (name, value) => connection.sendGmcp("Belfry.Control", { name, value });
  /**
   * The control names of the pressed keys. The map is keyed by KeyboardEvent.code, because Shift can change
   * KeyboardEvent.key between keydown and keyup.
   * @type {Map<string, string>}
   */
  const pressedKeys = new Map();
  /** @param {string} code */
  const releaseKey = (code) => {
    const name = pressedKeys.get(code);
    if (name) sendControl(name, 0);
    pressedKeys.delete(code);
  };
  getElement("command").addEventListener("keydown", (event) => {
    const name = connection.lastEvents.mode === "key" && getControlName(event);
    if (name || pressedKeys.has(event.code)) event.preventDefault();
    if (!name || pressedKeys.has(event.code)) return;
    pressedKeys.set(event.code, name);
    sendControl(name, MAX_CONTROL_VALUE);
  });
  addEventListener("keyup", (event) => releaseKey(event.code));
  addEventListener("blur", () => [...pressedKeys.keys()].forEach(releaseKey));
  connection.on("mode", (mode) => {
    getElement("key-mode-toggle").ariaPressed = String(mode === "key");
  });
  getElement("key-mode-toggle").onclick = () => {
    connection.submitCommand(connection.lastEvents.mode === "key" ? "keys off" : "keys on");
    getElement("command").focus();
  };
  watchGamepads(sendControl);
}
