// Parses the ANSI escape sequences that the server sends: SGR (colour and style), and the keypad modes, which are
// discarded. Any other sequence is left in the text.

const ESCAPE = "\x1b";
const ESCAPE_SEQUENCE = new RegExp(`${ESCAPE}(?:\\[([0-9;]*)m|[=>])`, "g");
const SGR_RESET = 0;
const SGR_EXTENDED_FOREGROUND = 38;
const COLOUR_MODE_RGB = 2;
/** Indexed by SGR code. */
const STYLE_NAMES = ["", "bold", "dim", "italic", "underline"];
/** Indexed by the last digit of an SGR code from 30 to 37 or from 90 to 97. */
const COLOUR_NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/**
 * @typedef {object} TextAttributes At most one of `colourName` and `rgb` is set.
 * @property {string[]} styles Elements of STYLE_NAMES.
 * @property {string} [colourName] An element of COLOUR_NAMES.
 * @property {number[]} [rgb] Red, green and blue, from 0 to 255.
 */

/** @typedef {TextAttributes & { text: string }} TextSegment */

/** @param {string} text */
export function stripEscapeSequences(text) {
  return text.replace(ESCAPE_SEQUENCE, "");
}

/**
 * Converts an entry of xterm's 256-colour palette to red, green and blue.
 * @param {number} index From 16 to 231 (the 6x6x6 colour cube), or from 232 to 255 (the grey ramp).
 * @returns {number[]}
 */
function getPaletteColour(index) {
  if (index >= 232) return Array(3).fill(8 + 10 * (index - 232));
  return [36, 6, 1].map((divisor) => Math.floor((index - 16) / divisor) % 6).map((level) => level && 55 + 40 * level);
}

/** Attributes persist from one line to the next, so each stream of lines needs its own parser. */
export class AnsiParser {
  /** @type {TextAttributes} */
  #attributes = { styles: [] };

  /**
   * Splits `line` at its escape sequences.
   * @param {string} line
   * @returns {TextSegment[]} The non-empty runs of text, each with its attributes.
   */
  parseLine(line) {
    // split() puts text at the even indexes, and SGR parameters (undefined for a keypad mode) at the odd indexes.
    return line.split(ESCAPE_SEQUENCE).flatMap((part, index) => {
      if (index % 2 === 0) return part ? [{ text: part, ...this.#attributes }] : [];
      if (part !== undefined) this.#applySgr(part.split(";").map(Number));
      return [];
    });
  }

  /** @param {number[]} parameters The parameters of one SGR sequence. The server sends one attribute per sequence. */
  #applySgr([code, colourMode, ...colourValues]) {
    const { styles } = this.#attributes;
    if (code === SGR_RESET) {
      this.#attributes = { styles: [] };
    } else if (code < STYLE_NAMES.length) {
      this.#attributes.styles = [...new Set([...styles, STYLE_NAMES[code]])];
    } else if (code === SGR_EXTENDED_FOREGROUND) {
      const rgb = colourMode === COLOUR_MODE_RGB ? colourValues : getPaletteColour(colourValues[0]);
      this.#attributes = { styles, rgb };
    } else {
      this.#attributes = { styles, colourName: COLOUR_NAMES[code % 10] };
    }
  }
}
