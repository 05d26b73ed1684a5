"""Parsing of the config file, its error messages, and its interaction with command line options."""

from harness import Server, ServerTest


class Config(ServerTest):
    def get_settings(self, *options):
        return self.run_expecting_success("settings", *options)

    def test_documented_config_file_round_trips_settings(self):
        overrides = ["--set=limits.rate=off", "--set=game.world=a #b", "--set=telnet.port=off"]
        expected, text = self.get_settings(*overrides), self.get_settings("--documented", *overrides)
        for variant in text, text.replace("\n#", "\n").replace("\n ", "\n# "):
            (self.directory / "belfry.conf").write_text(variant)
            self.assertEqual(self.get_settings(), expected)

    def test_config_file_accepts_bom_crlf_sections_and_mixed_case(self):
        (self.directory / "belfry.conf").write_bytes(
            b"\xef\xbb\xbf; old\r\n\r\n  Limits.Rate\t= OFF  # why\r\n[ limits ]\r\nline_bytes='2kib'\r\n"
            b"chain.depth=\xc2\xa03"
        )
        for line in "limits.rate=off", "limits.line_bytes=2048", "chain.depth=3":
            self.assertIn(line + "\n", self.get_settings())

    def test_each_config_error_is_reported_with_line_number(self):
        lines = ["limits.rat = off", "port = 1", "telnet.port = 70000", "", "hello", "chain.depth=3", "chain.depth=4"]
        (self.directory / "bad.conf").write_text("\n".join(lines))
        stderr = self.run_expecting_failure(["serve", "--config=bad.conf"], 2)
        for expected in (
            'bad.conf:1: There is no setting "limits.rat". Did you mean "limits.rate"?',
            'bad.conf:2: There is no setting "port". Did you mean "telnet.port"?',
            "bad.conf:3: telnet.port must be a port",
            "bad.conf:5: Write a setting as",
            "bad.conf:7: chain.depth is already set on line 6.",
        ):
            self.assertIn(expected, stderr)

    def test_unreadable_config_file_is_rejected_with_cause(self):
        (self.directory / "wide.conf").write_text("chain.depth = 3", encoding="utf-16")
        for name, expected in (
            ("gone", "No such file"),
            ("world", "directory"),
            ("/dev/zero", "KiB"),
            ("wide.conf", "UTF-8"),
        ):
            self.assertIn(expected, self.run_expecting_failure(["serve", "--config", name], 2))

    def test_paths_are_relative_to_config_file_and_options_override_file(self):
        (self.directory / "etc").mkdir()
        (self.directory / "etc" / "a.conf").write_text("game.world = ../world\ngame.database = a.db\ntelnet.port = 1\n")
        server = Server(self, ["serve", "--config=etc/a.conf", "--port=0"])
        self.assertIn("The Hall", server.connect_player("Ann").run_commands("look"))
        self.assertTrue((self.directory / "etc" / "a.db").exists())
