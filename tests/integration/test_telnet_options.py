"""Telnet option negotiation: terminal type, prompt marks, echo, charset, MSSP, MCCP2 and character mode."""

import re

from harness import NAME_PROMPT, PASSWORD, WELCOME_MESSAGE, ServerTest, wait_until
from protocols import (
    CHARSET,
    DO,
    DONT,
    ECHO,
    END_OF_RECORD,
    EOR,
    GO_AHEAD,
    MCCP2,
    MSSP,
    SB,
    SE,
    SGA,
    TTYPE,
    WILL,
    WONT,
    CompressedClient,
)

TTYPE_REQUEST = SB + TTYPE + b"\x01" + SE


class TelnetOptions(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_server({"game.name": "Tall Tower"})
        self.ann = self.server.connect_admin("ann")

    def connect_with_terminal(self, name, *terminal_types):
        """Connects a player that reports `terminal_types` in order, and asserts that no further request follows."""
        client = self.server.connect_player(name)
        client.send(WILL + TTYPE)
        for terminal_type in terminal_types:
            client.expect(TTYPE_REQUEST)
            client.send(SB + TTYPE + b"\0" + terminal_type + SE)
        self.assertEqual(client.sync(), b"")
        return client

    def test_colour_depth_follows_terminal_type(self):
        cases = [
            ([b"TINTIN++", b"xterm", b"MTTS 271"], "\33[38;2;255;135;0mhot\33[0m"),
            ([b"MUDLET", b"ANSI-TRUECOLOR", b"MTTS 13"], "\33[38;5;208mhot\33[0m"),
            ([b"XTERM-256COLOR", b"XTERM-256COLOR"], "\33[38;5;208mhot\33[0m"),
            ([b"xterm", b"xterm"], "\33[93mhot\33[0m"),
            ([b"ANSI"], "\33[93mhot\33[0m"),
            ([b"a", b"b", b"a", b"b", b"a"], "\33[93mhot\33[0m"),
            ([b"dumb", b"dumb"], "hot"),
        ]
        clients = [
            self.connect_with_terminal(f"user{i}", *terminal_types) for i, (terminal_types, _) in enumerate(cases)
        ]
        self.ann.run_commands('@eval world:emit(markup "{#ff8700}hot")')
        for client, (terminal_types, expected) in zip(clients, cases):
            self.assertEqual(client.sync().decode().splitlines()[-1], expected, terminal_types)
        clients[0].run_commands("colour 256")
        self.ann.run_commands('@eval world:emit(markup "{#ff8700}hot")')
        self.assertEqual(clients[0].sync(), b"\33[38;5;208mhot\33[0m\r\n")

    def test_mtts_enables_screen_reader_mode_and_player_can_override_it(self):
        bob = self.connect_with_terminal("bob", b"TINTIN++", b"xterm", b"MTTS 335")
        bob.send(bytes.fromhex("fffa1f00280018fff0"))
        self.assertEqual(bob.run_commands("think " + "word " * 30).count("\n"), 1)
        self.assertIn("true", self.ann.run_commands("@eval players()[2]:client().screen_reader"))
        bob.run_commands("screenreader off")
        self.assertGreater(bob.run_commands("think " + "word " * 30).count("\n"), 3)

    def test_only_prompts_are_marked_and_each_once(self):
        for negotiation, expected_marks in (b"", [GO_AHEAD]), (DO + EOR, [END_OF_RECORD]), (DO + SGA, []):
            client = self.server.connect()
            client.expect(NAME_PROMPT + GO_AHEAD)
            client.send(negotiation + f"ann\r\n{PASSWORD}\r\n".encode())
            output = client.expect(WELCOME_MESSAGE) + client.sync()
            self.assertEqual(re.findall(b"\xff[\xf9\xef]", output), expected_marks)
            self.assertIn(b"Password: " + b"".join(expected_marks), output)

    def test_echo_is_disabled_at_each_password_prompt_without_client_reply(self):
        client = self.server.connect()
        client.send_lines("ann", "not-the-password", "ann")
        output = client.expect("That is not") + client.expect("Password: ")
        client.send((DONT + ECHO) * 3 + PASSWORD.encode() + b"\r\n")
        output += client.expect(WELCOME_MESSAGE)
        self.assertEqual(re.findall(b"\xff[\xfb\xfc]\x01", output), [WILL + ECHO, WONT + ECHO] * 2)

    def test_charset_negotiation_selects_utf8(self):
        self.ann.send((DO + CHARSET) * 2)
        self.assertEqual(self.ann.sync(), SB + CHARSET + b"\x01;UTF-8" + SE)
        self.ann.send(SB + CHARSET + b"\x01 ISO-8859-1 utf-8" + SE + SB + CHARSET + b"\x01;KOI8-R" + SE)
        self.assertEqual(self.ann.sync(), SB + CHARSET + b"\x02UTF-8" + SE + SB + CHARSET + b"\x03" + SE)

    def test_mssp_reports_name_players_port_and_uptime(self):
        crawler = self.server.connect()
        crawler.send(DO + MSSP)
        crawler.expect(SB + MSSP + b"\x01")
        variables = dict(pair.split("\x02") for pair in crawler.expect(SE).decode().split("\x01"))
        self.assertEqual(
            (variables["NAME"], variables["PLAYERS"], variables["PORT"]), ("Tall Tower", "1", str(self.server.port))
        )
        self.assertGreater(int(variables["UPTIME"]), 1_600_000_000)

    def test_compression_starts_in_one_write_and_can_be_stopped(self):
        self.ann.send(DO + MCCP2)
        self.ann.receive()
        self.assertEqual(self.ann.buffer, SB + MCCP2 + SE)
        ann = CompressedClient(self.ann)
        self.assertEqual(ann.run_commands("think " + "ab " * 5000).count("ab"), 5000)
        self.assertLess(ann.wire_bytes, 1000)
        ann.send(DONT + MCCP2)
        ann.expect(WONT + MCCP2)
        self.assertEqual(ann.run_commands("think plain"), "You think: plain\r\n")
        self.assertTrue(ann.stream.eof)

    def test_compressed_stream_is_finished_before_close(self):
        ann = CompressedClient(self.ann)
        ann.send_lines("quit")
        self.assertIn(b"Goodbye", ann.read_until_closed())
        self.assertTrue(ann.stream.eof)

    def test_script_output_cannot_contain_telnet_command_or_control_code(self):
        self.assertIn("a\ufffd\ufffd\ufffdz", self.ann.run_commands(r'@eval self:tell("a\255\251\250z")'))

    def test_idle_connection_has_tcp_keepalive(self):
        wait_until(lambda: self.ann.get_server_socket_fields()[2].startswith("02:"), "the kernel's keepalive timer")

    def test_http_request_to_telnet_port_runs_no_commands(self):
        browser = self.server.connect()
        browser.send_lines(f"POST /{'x' * 17_000} HTTP/1.1", "Host: localhost", "", f"create bob {PASSWORD}")
        self.assertNotIn(WELCOME_MESSAGE, browser.read_until_closed())
        self.assertIn("still here", self.ann.run_commands("Host: Ann", "think still here"))

    def test_key_mode_uses_character_mode_unless_client_refuses(self):
        self.ann.run_commands("bind g = think pressed")
        self.ann.send_lines("keys")
        self.ann.expect(WILL + SGA + WILL + ECHO)
        self.ann.send(DO + SGA + DO + ECHO + b"g")
        self.ann.expect("You think: pressed")
        self.ann.send(b"\x1b")
        self.ann.expect(WONT + SGA + WONT + ECHO)
        self.ann.send(DONT + SGA + b"keys\r\n")
        self.ann.expect(WILL + SGA + WILL + ECHO)
        self.assertIn("You think: g\r\n", self.ann.run_commands("think g"))
