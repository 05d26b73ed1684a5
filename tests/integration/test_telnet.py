"""Telnet input handling: line endings, editing, encodings, window size and unknown options."""

from harness import NAME_PROMPT, PASSWORD, WELCOME_MESSAGE, ServerTest

LONG_THINK_COMMAND = "think " + " ".join(["word"] * 100)


class Telnet(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_server()
        self.ann = self.server.connect_player("ann")

    def get_response(self, data):
        """Sends `data` in one write and then bytewise, asserts that both responses are equal, and returns one."""
        self.ann.send(data)
        response = self.ann.sync()
        self.ann.send_bytewise(data)
        self.assertEqual(self.ann.sync(), response)
        return response

    def measure_line_width(self):
        return max(len(line) for line in self.ann.run_commands(LONG_THINK_COMMAND).splitlines())

    def test_each_line_ending_terminates_exactly_one_line(self):
        for ending in b"\n", b"\r\n", b"\r\0", b"\r", b"\n\r":
            with self.subTest(ending):
                self.assertEqual(self.get_response(b"think a" + ending), b"You think: a\r\n")
                # A blank line at the password prompt would restart the login.
                client = self.server.connect()
                client.send_bytewise(ending.join([b"ann", b"not-the-password", b""]))
                self.assertEqual(client.expect("That is not the password.").count(NAME_PROMPT), 1)

    def test_backspace_erases_whole_utf8_character(self):
        for data in b"lx\x08ook", b"lx\x7fook", "lé\bo世\x7fok".encode(), b"lx\xff\xf7ook", b"l\xa3\x08ook":
            with self.subTest(data):
                self.assertEqual(self.get_response(b"\x08think " + data + b"\r\n"), b"You think: look\r\n")

    def test_utf8_character_split_across_reads_is_reassembled(self):
        self.assertEqual(self.get_response("think café 世界\r\n".encode()), "You think: café 世界\r\n".encode())

    def test_invalid_utf8_is_replaced_and_reported(self):
        for invalid in b"\xe9", b"\xc3", b"\xff\xff", b"\xf8":
            with self.subTest(invalid):
                output = self.get_response(b"think caf" + invalid + b"\r\n").decode()
                self.assertIn("not UTF-8", output)
                self.assertIn("You think: caf\ufffd\r\n", output)

    def test_control_characters_are_stripped_from_input(self):
        bob = self.server.connect_player("bob")
        self.ann.send(b"say {red}a\x1b[2J\x07 100% <b>\r\n")
        bob.expect('Ann says, "{red}a[2J 100% <b>"\r\n')

    def test_overlong_line_is_rejected_and_next_line_runs(self):
        max_length_line = "think ".ljust(16384, "x")
        self.assertEqual(self.ann.run_commands(max_length_line).count("x"), max_length_line.count("x"))
        for line in max_length_line + "x", max_length_line * 200:
            self.assertEqual(self.ann.run_commands(line), "That line was over 16384 bytes long, so it was ignored.\r\n")

    def test_login_does_not_wait_for_negotiation(self):
        client = self.server.connect()
        client.send_lines(f"create bob {PASSWORD}")
        self.assertTrue(client.expect(WELCOME_MESSAGE).startswith(b"\xff\xfd\x1f"))
        client.send(b"\xff\xfb\x1f\xff\xfa\x1f\x00\x28\x00\x18\xff\xf0")
        self.assertNotIn(b"\xff", client.sync())
        self.assertLessEqual(max(len(line) for line in client.run_commands(LONG_THINK_COMMAND).splitlines()), 40)

    def test_output_is_wrapped_to_window_width(self):
        default_width = self.measure_line_width()
        widths_by_naws_payload = {
            "00280018": 40,
            "00ffff0028": 255,
            "00ff0028": 255,
            "003c00ff": 60,
            "00000000": default_width,
        }
        for payload, width in widths_by_naws_payload.items():
            with self.subTest(payload):
                self.assertEqual(self.get_response(bytes.fromhex(f"fffa1f{payload}fff0")), b"")
                self.assertIn(self.measure_line_width(), range(width - 5, width + 1))

    def test_subnegotiation_data_is_not_run_as_commands(self):
        self.assertEqual(self.get_response(b"\xff\xfa\x18\x00MUD\r\nthink no\r\nLET\xff\xf0"), b"")
        self.ann.send(b"\xff\xfa\xc9" + b"think no\r\n" * 100_000 + b"\xff\xf0")
        self.assertEqual(self.ann.sync(), b"")

    def test_option_refusal_gets_no_reply(self):
        self.assertEqual(self.get_response(b"\xff\xfe\x01" * 3 + b"\xff\xfc\x1f" * 3), b"")

    def test_unknown_options_are_refused(self):
        self.assertEqual(self.get_response(b"\xff\xfd\x63\xff\xfb\x63"), b"\xff\xfc\x63\xff\xfe\x63")

    def test_interrupt_discards_line_and_timing_mark_is_always_answered(self):
        self.assertEqual(self.get_response(b"think no\xff\xf4\xff\xfd\x06" * 2), b"\xff\xfc\x06" * 2)
