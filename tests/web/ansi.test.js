import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { AnsiParser, stripEscapeSequences } from "../../server/web/ansi.js";

const encodeSgr = (...parameters) => `\x1b[${parameters.join(";")}m`;
const parseLine = (line) => new AnsiParser().parseLine(line);

describe("stripEscapeSequences", () => {
  test("removes SGR and keypad mode sequences", () => {
    const line = `\x1b=${encodeSgr(1)}a${encodeSgr(38, 2, 1, 2, 3)}b${encodeSgr()}\x1b>c`;
    assert.equal(stripEscapeSequences(line), "abc");
  });

  test("keeps text that only resembles a sequence", () => {
    assert.equal(stripEscapeSequences("[1m = >"), "[1m = >");
  });
});

describe("AnsiParser", () => {
  test("returns one unstyled segment for plain text", () => {
    assert.deepEqual(parseLine("<b>é</b>"), [{ text: "<b>é</b>", styles: [] }]);
  });

  test("returns no segment for a line without text", () => {
    assert.deepEqual(parseLine(""), []);
    assert.deepEqual(parseLine(encodeSgr(1) + encodeSgr(0)), []);
  });

  for (const [code, style] of Object.entries({ 1: "bold", 2: "dim", 3: "italic", 4: "underline" })) {
    test(`SGR ${code} sets the ${style} style`, () => {
      assert.deepEqual(parseLine(`${encodeSgr(code)}a`), [{ text: "a", styles: [style] }]);
    });
  }

  test("accumulates styles without duplicates, and leaves earlier segments unchanged", () => {
    assert.deepEqual(parseLine(`a${encodeSgr(1)}b${encodeSgr(4)}${encodeSgr(1)}c`), [
      { text: "a", styles: [] },
      { text: "b", styles: ["bold"] },
      { text: "c", styles: ["bold", "underline"] },
    ]);
  });

  test("maps normal and bright foreground codes to the same colour names", () => {
    const expectedNames = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
    for (const firstCode of [30, 90]) {
      const line = expectedNames.map((_, index) => `${encodeSgr(firstCode + index)}a`).join("");
      const names = parseLine(line).map(({ colourName }) => colourName);
      assert.deepEqual(names, expectedNames);
    }
  });

  test("SGR 38;2 sets an RGB colour", () => {
    assert.deepEqual(parseLine(`${encodeSgr(38, 2, 255, 0, 17)}a`), [{ text: "a", styles: [], rgb: [255, 0, 17] }]);
  });

  for (const [index, rgb] of [
    [16, [0, 0, 0]],
    [67, [95, 135, 175]],
    [231, [255, 255, 255]],
    [232, [8, 8, 8]],
    [255, [238, 238, 238]],
  ]) {
    test(`SGR 38;5;${index} sets xterm's palette colour ${rgb}`, () => {
      assert.deepEqual(parseLine(`${encodeSgr(38, 5, index)}a`), [{ text: "a", styles: [], rgb }]);
    });
  }

  test("a colour replaces the previous colour and keeps the styles", () => {
    assert.deepEqual(parseLine(`${encodeSgr(31)}${encodeSgr(1)}a${encodeSgr(38, 2, 1, 2, 3)}b${encodeSgr(32)}c`), [
      { text: "a", styles: ["bold"], colourName: "red" },
      { text: "b", styles: ["bold"], rgb: [1, 2, 3] },
      { text: "c", styles: ["bold"], colourName: "green" },
    ]);
  });

  test("SGR 39 clears the colour and keeps the styles", () => {
    const [{ styles, colourName }] = parseLine(`${encodeSgr(1)}${encodeSgr(31)}${encodeSgr(39)}a`);
    assert.deepEqual([styles, colourName], [["bold"], undefined]);
  });

  test("SGR 0 and an empty SGR reset every attribute", () => {
    for (const reset of [encodeSgr(0), encodeSgr()])
      assert.deepEqual(parseLine(`${encodeSgr(1)}${encodeSgr(31)}${reset}a`), [{ text: "a", styles: [] }]);
  });

  test("keypad mode sequences are discarded and keep the attributes", () => {
    assert.deepEqual(parseLine(`${encodeSgr(1)}\x1b=a\x1b>b`), [
      { text: "a", styles: ["bold"] },
      { text: "b", styles: ["bold"] },
    ]);
  });

  test("attributes persist across lines, and are not shared between parsers", () => {
    const parser = new AnsiParser();
    parser.parseLine(`${encodeSgr(1)}${encodeSgr(31)}first`);
    assert.deepEqual(parser.parseLine("second"), [{ text: "second", styles: ["bold"], colourName: "red" }]);
    assert.deepEqual(parseLine("other"), [{ text: "other", styles: [] }]);
  });

  test("truncated and unsupported sequences stay in the text", () => {
    for (const text of ["a\x1b", "a\x1b[", "a\x1b[31", "\x1b[2Ja", "\x1b[3xma"]) {
      assert.deepEqual(parseLine(text), [{ text, styles: [] }]);
      assert.equal(stripEscapeSequences(text), text);
    }
  });
});
