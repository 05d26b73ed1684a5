import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { TelnetClient } from "../../server/web/telnet.js";

const [EOR, SE, NOP, GA, SB, WILL, WONT, DO, DONT, IAC] = [239, 240, 241, 249, 250, 251, 252, 253, 254, 255];
const [ECHO, SGA, TTYPE, END_OF_RECORD, NAWS, MSSP, MCCP2, GMCP] = [1, 3, 24, 25, 31, 70, 86, 201];

/** Concatenates bytes, arrays of bytes and strings (as UTF-8) into one array of bytes. */
const encodeBytes = (...parts) => parts.flatMap((part) => (typeof part === "string" ? [...Buffer.from(part)] : part));
const encodeSubnegotiation = (option, payload) => encodeBytes(IAC, SB, option, payload, IAC, SE);

/** A TelnetClient that records the events that it emits and the bytes that it writes. */
class TelnetFixture {
  events = [];
  sentBytes = [];
  client = new TelnetClient(
    (bytes) => this.sentBytes.push(...bytes),
    (name, data) => this.events.push([name, data]),
  );
  /** The bytes that the constructor wrote, which `sentBytes` excludes. */
  initialBytes = this.sentBytes.splice(0);

  receiveBytes(...parts) {
    this.client.receiveBytes(Uint8Array.from(encodeBytes(...parts)));
    return this;
  }
}

const runClient = (...parts) => new TelnetFixture().receiveBytes(...parts);

describe("sending", () => {
  test("a new client refuses SGA", () => {
    assert.deepEqual(new TelnetFixture().initialBytes, [IAC, DONT, SGA]);
  });

  test("sendLine writes UTF-8 followed by CR LF", () => {
    const { client, sentBytes } = new TelnetFixture();
    client.sendLine("aÿ");
    assert.deepEqual(sentBytes, [0x61, 0xc3, 0xbf, 13, 10]);
  });

  for (const [data, expectedPayload] of [
    [undefined, "Test.Message"],
    [0, "Test.Message 0"],
    [{ text: "é\n" }, 'Test.Message {"text":"é\\n"}'],
  ]) {
    test(`sendGmcp writes the subnegotiation ${expectedPayload}`, () => {
      const { client, sentBytes } = new TelnetFixture();
      client.sendGmcp("Test.Message", data);
      assert.deepEqual(sentBytes, encodeSubnegotiation(GMCP, expectedPayload));
    });
  }
});

describe("lines and prompts", () => {
  test("CR LF and LF each end a line, and unterminated text is not emitted", () => {
    assert.deepEqual(runClient("one\r\n\r\nt\rwo\nthree").events, [
      ["line", "one"],
      ["line", ""],
      ["line", "t\rwo"],
    ]);
  });

  for (const [name, code] of Object.entries({ GA, EOR })) {
    test(`${name} emits the buffered text as a prompt`, () => {
      assert.deepEqual(runClient("Name: ", IAC, code, "next\n").events, [
        ["prompt", "Name: "],
        ["line", "next"],
      ]);
    });
  }

  test("commands inside a line are removed from its text", () => {
    const { events } = runClient("a", IAC, NOP, "b", IAC, DO, NAWS, "c", encodeSubnegotiation(NAWS, "x\n"), "d\n");
    assert.deepEqual(events, [["line", "abcd"]]);
  });
});

describe("option negotiation", () => {
  for (const [name, option] of Object.entries({ ECHO, END_OF_RECORD, MSSP })) {
    test(`WILL ${name} is accepted`, () => {
      assert.deepEqual(runClient(IAC, WILL, option).sentBytes, [IAC, DO, option]);
    });
  }

  for (const [name, option] of Object.entries({ SGA, MCCP2 })) {
    test(`WILL ${name} is refused`, () => {
      assert.deepEqual(runClient(IAC, WILL, option).sentBytes, [IAC, DONT, option]);
    });
  }

  test("WILL GMCP is accepted and subscribes to packages, and WONT GMCP is only acknowledged", () => {
    const subscription = 'Core.Supports.Set ["Char.Vitals 1","Room.Info 1","Comm.Channel 1","Belfry 1"]';
    const expectedBytes = encodeBytes(IAC, DO, GMCP, encodeSubnegotiation(GMCP, subscription), IAC, DONT, GMCP);
    assert.deepEqual(runClient(IAC, WILL, GMCP, IAC, WONT, GMCP).sentBytes, expectedBytes);
  });

  test("a WILL or WONT that does not change the option's state gets no reply", () => {
    const { sentBytes } = runClient(...[WONT, WILL, WILL, WONT, WONT].map((code) => [IAC, code, MSSP]));
    assert.deepEqual(sentBytes, [IAC, DO, MSSP, IAC, DONT, MSSP]);
  });

  test("DO is accepted only for TTYPE, and DONT gets no reply", () => {
    const { sentBytes } = runClient(IAC, DO, TTYPE, IAC, DO, NAWS, IAC, DONT, NAWS);
    assert.deepEqual(sentBytes, [IAC, WILL, TTYPE, IAC, WONT, NAWS]);
  });

  test("ECHO alone selects password mode, ECHO with SGA key mode, and no ECHO line mode", () => {
    for (const [commands, expectedMode] of [
      [[IAC, WILL, ECHO], "password"],
      [[IAC, WILL, ECHO, IAC, WONT, ECHO], "line"],
      [[IAC, WILL, SGA], "line"],
      [[IAC, WILL, SGA, IAC, WILL, ECHO], "key"],
      [[IAC, WILL, ECHO, IAC, WILL, SGA], "key"],
      [[IAC, WILL, ECHO, IAC, WILL, SGA, IAC, WONT, SGA], "password"],
    ])
      assert.deepEqual(runClient(commands).events.at(-1), ["mode", expectedMode], `after ${commands}`);
  });

  test("options other than ECHO and SGA emit no mode event", () => {
    assert.deepEqual(runClient(IAC, WILL, MSSP, IAC, WONT, MSSP).events, []);
  });
});

describe("subnegotiation", () => {
  test("TTYPE requests get the MTTS sequence, and then its last entry again", () => {
    const types = ["BELFRY-WEB", "ANSI-TRUECOLOR", "MTTS 269", "MTTS 269"];
    const { sentBytes } = runClient(...types.map(() => encodeSubnegotiation(TTYPE, "\x01")));
    const expectedBytes = types.flatMap((type) => encodeSubnegotiation(TTYPE, `\0${type}`));
    assert.deepEqual(sentBytes, expectedBytes);
  });

  test("MSSP emits exactly its variables as the status event", () => {
    const { events } = runClient(encodeSubnegotiation(MSSP, "\x01NAME\x02The Keep\x01PLAYERS\x023"));
    assert.deepEqual(events, [["status", { NAME: "The Keep", PLAYERS: "3" }]]);
  });

  test("a GMCP message emits its package name with the parsed payload, or with undefined", () => {
    const { events } = runClient(
      encodeSubnegotiation(GMCP, 'Room.Info {"name": "The Hall"}'),
      encodeSubnegotiation(GMCP, "Core.Ping"),
    );
    assert.deepEqual(events, [
      ["Room.Info", { name: "The Hall" }],
      ["Core.Ping", undefined],
    ]);
  });

  test("a UTF-8 lead byte with the value of SE does not end a subnegotiation", () => {
    assert.equal(encodeBytes("🔔")[0], SE);
    assert.deepEqual(runClient(encodeSubnegotiation(GMCP, 'Test.Message "🔔"')).events, [["Test.Message", "🔔"]]);
  });

  test("Belfry.Map is unpacked into rooms and edges", () => {
    const { events } = runClient(encodeSubnegotiation(GMCP, 'Belfry.Map [[1,2,3,4,"east","Yard",[-1,0,1,2,1,0]]]'));
    const edges = [{ heading: [-1, 0, 1], kind: "off-grid", isClosed: true, isOneWay: false }];
    const room = { cell: [1, 2, 3], parentIndex: 4, routeDirection: "east", title: "Yard", edges };
    assert.deepEqual(events, [["Belfry.Map", [room]]]);
  });

  test("Belfry.View is unpacked into a view, or into undefined if it is empty", () => {
    const { events } = runClient(
      encodeSubnegotiation(GMCP, 'Belfry.View [[0,1,2,3],[4,5,6,7],8,[9,1,10,11,255,35,1,[12,13,14,15],"crate"]]'),
      encodeSubnegotiation(GMCP, "Belfry.View []"),
    );
    const sprite = {
      id: 9,
      kind: "rigid",
      topFaceHeight: 10,
      elevation: 11,
      colour: "#0000ff",
      glyph: "#",
      occludesPlayer: true,
      bounds: [12, 13, 14, 15],
      noun: "crate",
    };
    assert.deepEqual(events, [
      ["Belfry.View", { floor: [0, 1, 2, 3], cutaway: [4, 5, 6, 7], wallHeight: 8, sprites: [sprite] }],
      ["Belfry.View", undefined],
    ]);
  });
});

describe("split input", () => {
  const gmcpMessage = encodeSubnegotiation(GMCP, 'Room.Info {"name":"é🔔"}');
  const stream = encodeBytes("é🔔\r\n", IAC, WILL, ECHO, gmcpMessage, IAC, DO, TTYPE, "> ", IAC, GA);
  const expectedEvents = [
    ["line", "é🔔"],
    ["mode", "password"],
    ["Room.Info", { name: "é🔔" }],
    ["prompt", "> "],
  ];
  const expectedBytes = [IAC, DO, ECHO, IAC, WILL, TTYPE];

  test("a stream split at any offset produces the same events and replies", () => {
    for (let offset = 0; offset <= stream.length; offset++) {
      const { events, sentBytes } = runClient(stream.slice(0, offset)).receiveBytes(stream.slice(offset));
      assert.deepEqual([events, sentBytes], [expectedEvents, expectedBytes], `split at offset ${offset}`);
    }
  });

  test("a stream received one byte at a time produces the same events and replies", () => {
    const fixture = new TelnetFixture();
    for (const byte of stream) fixture.receiveBytes(byte);
    assert.deepEqual([fixture.events, fixture.sentBytes], [expectedEvents, expectedBytes]);
  });
});

describe("malformed input", () => {
  test("invalid UTF-8 is decoded as U+FFFD", () => {
    assert.deepEqual(runClient("a", 0xc3, "b\n").events, [["line", "a\ufffdb"]]);
  });

  test("an unknown command, a stray SE and an empty subnegotiation are ignored", () => {
    const { events, sentBytes } = runClient(IAC, 0, IAC, SE, IAC, SB, IAC, SE, "text\n");
    assert.deepEqual([events, sentBytes], [[["line", "text"]], []]);
  });

  test("an unterminated subnegotiation is not emitted as text", () => {
    assert.deepEqual(runClient(IAC, SB, GMCP, "Test.Message\ntext\n").events, []);
  });

  test("a GMCP message whose name has no dot is ignored", () => {
    assert.deepEqual(runClient(encodeSubnegotiation(GMCP, 'line "text"'), encodeSubnegotiation(GMCP, "")).events, []);
  });

  test("malformed GMCP JSON throws SyntaxError, and the next call parses normally", () => {
    const fixture = new TelnetFixture();
    assert.throws(() => fixture.receiveBytes(encodeSubnegotiation(GMCP, "Room.Info {"), "discarded\n"), SyntaxError);
    assert.deepEqual(fixture.receiveBytes("next\n").events, [["line", "next"]]);
  });
});
