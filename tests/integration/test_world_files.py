"""Loading world directories: encodings, line endings, non-ASCII paths and non-terminating files."""

from harness import ServerTest

HALL_SOURCE = """return Def.Room {
  Name = "salle", Title = "Café",
  Description = [[One.
Two.]],
  LoadActor("lib/été chaud.lua"),
}
"""
CUP_SOURCE = 'return Def.Thing { Brief = "a cup", ["lua:react:take"] = function() return false end }\n'
METRICS_INI = "[Refusals]\nStopped\u00a0= Not today.\n"


class WorldFiles(ServerTest):
    def run_session(self, directory_name, encode):
        """Writes a world whose files are encoded by `encode`, serves it, and returns one player's output."""
        self.world, self.database = self.directory / directory_name, self.directory / f"{directory_name}.db"
        (self.world / "vieille ville é/lib").mkdir(parents=True)
        (self.world / "vieille ville é/salle.lua").write_bytes(encode(HALL_SOURCE))
        (self.world / "vieille ville é/lib/été chaud.lua").write_bytes(encode(CUP_SOURCE))
        (self.world / "metrics.ini").write_bytes(encode(METRICS_INI))
        server = self.start_server()
        output = server.connect_player("Ann").run_commands("look", "take cup")
        server.stop()
        return output

    def test_bom_and_crlf_in_world_files_do_not_change_output(self):
        expected = self.run_session("clean", str.encode)
        self.assertIn("One.\r\nTwo.\r\n", expected)
        self.assertIn("Not today.\r\n", expected)
        self.assertEqual(
            self.run_session("My Wörld", lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")), expected
        )

    def test_non_utf8_world_file_is_reported_with_line(self):
        (self.world / "keep/hall.lua").write_bytes(HALL_SOURCE.encode("cp1252"))
        self.assertIn(
            "keep/hall.lua:2: this line is not valid UTF-8", self.run_expecting_failure(self.build_serve_arguments())
        )

    def test_game_directory_is_rejected_as_world_directory(self):
        game_directory = self.directory / "made"
        self.run_expecting_success("init", game_directory)
        self.assertIn('Specify its subdirectory "world"', self.run_expecting_failure(["check", game_directory]))
        self.assertIn("No errors", self.run_expecting_success("check", game_directory / "world"))

    def test_non_terminating_world_file_fails_reload_and_game_continues(self):
        ann = self.start_server({"file.milliseconds": 1000, "file.steps": 10**9}).connect_admin("Ann")
        self.write_world_file("keep/loop.lua", "\nlocal s = ('x'):rep(1e6) while s <= s .. '' do end\n")
        self.assertRegex(
            ann.run_commands("@reload"), r"(?s)keep/loop\.lua:2: .*file exceeded file.milliseconds.*Nothing has changed"
        )
        self.assertIn("The Hall", ann.run_commands("look"))
