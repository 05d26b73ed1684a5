"""`belfry import circle`, run on the sample worlds in tests/circle and tests/circle_mobiles."""

import random
import shutil

from harness import TEST_DIRECTORY, ServerTest

EXPECTED_SUMMARY = "Imported 2 zones, 4 rooms, 6 exits, 2 doors, 8 objects and 2 mobiles."


class Import(ServerTest):
    def setUp(self):
        super().setUp()
        self.source, self.target = self.directory / "old game/lib/world", self.directory / "new world"
        shutil.copytree(TEST_DIRECTORY.parent / "circle", self.source)

    def run_import(self, *options, source=None):
        """Imports `source` into an empty target directory, and returns the generated files by relative path."""
        shutil.rmtree(self.target, ignore_errors=True)
        self.run_expecting_success("import", "circle", *options, source or self.source, self.target)
        return {str(path.relative_to(self.target)): path.read_text() for path in self.target.rglob("*.*")}

    def reencode_source_files(self, encode):
        for path in self.source.glob("*/*"):
            path.write_bytes(encode(path.read_text()))

    def test_imported_world_passes_check_and_scenario(self):
        self.assertIn(EXPECTED_SUMMARY, self.run_expecting_success("import", "circle", self.source, self.target))
        self.run_expecting_success("check", self.target)
        self.run_expecting_success("test", "--world", self.target, self.source / "play.scenario")

    def test_unsupported_data_is_reported_with_file_and_line(self):
        report = self.run_import()["import-report.txt"]
        for line in [
            "wld/1.wld:21: the exit west of room 100 leads to room 555, which does not exist",
            "wld/1.wld:34: trigger 100 on room 100",
            "wld/1.wld:46: its key, object 777, does not exist",
            'wld/1.wld:50: an extension that begins "X 1 2 3"',
            "wld/1.wld:57: room 100 is already at wld/1.wld:1",
            "wld/1.wld:62: room 102 is left out",
            "zon/1.zon:17: there is no object 999",
            "obj/1.obj:17: a statistic of object 101",
            "mob/2.mob:8: one string too many",
            "shp/1.shp:2: shop 100",
            "trg/1.trg:1: trigger 100",
        ]:
            self.assertIn(line, report)

    def test_import_preserves_credits_and_colours(self):
        (self.source / "README").write_text("Thanks to all who built it.\n")
        files = self.run_import(source=self.directory / "old game")
        self.assertIn("-- Built by: The Harbour Guild\n", files["1_salt_quay/zone.lua"])
        self.assertIn("-- Share this zone freely.\n", files["1_salt_quay/zone.lua"])
        self.assertIn("Thanks to all who built it.", files["credits.txt"])
        self.assertIn('Title = "{bold}{red}Salt{/} Quay"', files["1_salt_quay/rooms.lua"])

    def test_bom_and_crlf_do_not_change_import(self):
        expected = self.run_import()
        self.reencode_source_files(lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.run_import(), expected)

    def test_non_utf8_source_is_converted_and_reported(self):
        self.reencode_source_files(lambda text: text.encode("cp850"))
        files = self.run_import("--encoding=CP850")
        self.assertIn("à perte de vue", files["2_marais_sale/rooms.lua"])
        self.assertIn("wld/2.wld:2: this is not UTF-8, so the file is read as CP850", files["import-report.txt"])

    def test_every_file_is_read_when_index_is_missing(self):
        (self.source / "wld/index").unlink()
        self.assertIn("Not in the index", self.run_import()["3/rooms.lua"])

    def test_import_rejects_existing_target_and_invalid_source(self):
        self.assertIn("already exists", self.run_expecting_failure(["import", "circle", self.source, self.world]))
        self.assertEqual([path.name for path in self.world.rglob("*.*")], ["hall.lua"])
        self.assertIn(
            "holds no Circle world", self.run_expecting_failure(["import", "circle", self.world, self.target])
        )
        (self.source / "wld/index").write_text("missing.wld\n../wld/1.wld\n$\n")
        stderr = self.run_expecting_failure(["import", "circle", self.source, self.target])
        self.assertIn("wld/missing.wld:1: there is no such file", stderr)
        self.assertIn("wld/index:2: an index can list only files of its own directory", stderr)
        self.assertFalse(self.target.exists())

    def test_corrupt_source_files_still_produce_loadable_world(self):
        rng = random.Random(1)
        fragments = ["~\n", "\n", "#100\n", *'"\\{}@\0\ufdd0', "@[f5", "\x1b[", "-1", "9" * 30, "]]"]
        texts = {path: path.read_text() for path in sorted(self.source.glob("*/1.*"))}
        for _ in range(8):
            for path, text in texts.items():
                for _ in range(6):
                    offset = rng.randrange(len(text))
                    text = text[:offset] + rng.choice(fragments) + text[offset + rng.randrange(4) :]
                path.write_text(text)
            self.run_import()
            self.run_expecting_success("check", self.target)

    def test_imported_mobiles_wander_and_fight_according_to_flags(self):
        source = TEST_DIRECTORY.parent / "circle_mobiles"
        self.run_import(source=source)
        self.run_expecting_success("test", "--world", self.target, source / "play.scenario")
