"""Tests that the checks in scenarios can fail: the `reads` step, and a static analysis of the project's scenarios."""

import re
import unittest
from dataclasses import dataclass, field

from harness import DEFAULT_ROOM_SOURCE, PROJECT_ROOT, ServerTest

SCENARIO_PATHS = sorted(path for name in ("scripts", "tests") for path in (PROJECT_ROOT / name).rglob("*.scenario"))
MIN_SUBSTRING_LENGTH = 4


@dataclass
class Section:
    """The steps of one scenario, or the setup steps before a file's first title. Checks are (line number, text)."""

    supplied_text: list = field(default_factory=list)  # lines of world files, and typed lines
    positive_checks: list = field(default_factory=list)
    substring_checks: list = field(default_factory=list)  # the `sees` steps among positive_checks
    negative_checks: list = field(default_factory=list)


def parse_sections(text):
    """Returns the setup section of the scenario file `text`, followed by one section for each title."""
    sections = [Section()]
    is_in_world_file = False
    for line_number, raw_line in enumerate(text.split("\n"), 1):
        line, section = " ".join(raw_line.split()), sections[-1]
        if is_in_world_file:
            is_in_world_file = line.lower() != "end file"
            if is_in_world_file:
                section.supplied_text.append(line)
        elif line.startswith("#") or re.fullmatch(r"\S+ sees nothing", line, re.I):
            continue
        elif line.startswith("=="):
            sections.append(Section())
        elif match := re.fullmatch(r"[^ >]+ ?>(.*)", line):
            section.supplied_text.append(match[1])
        elif line.lower().startswith("file "):
            is_in_world_file = True
        elif match := re.fullmatch(r"\S+ does not see (.+)", line, re.I):
            section.negative_checks.append((line_number, match[1]))
        elif match := re.fullmatch(r"(?:\S+ (sees)|\S+ reads|log shows) (.+)", line, re.I):
            section.positive_checks.append((line_number, match[2]))
            if match[1]:
                section.substring_checks.append((line_number, match[2]))
    return sections


def find_unpaired_negative_checks(text):
    """Returns the `does not see` checks in the scenario file `text` that would still pass if a message were reworded.

    A check is paired if its text occurs in a positive check anywhere in the file, which the rewording would break, or
    in the text that its own scenario or the setup steps supply.
    """
    sections = parse_sections(text)
    expected_texts = [expected for section in sections for _, expected in section.positive_checks]
    unpaired = []
    for section in sections:
        known_texts = expected_texts + sections[0].supplied_text + section.supplied_text
        unpaired += [check for check in section.negative_checks if not any(check[1] in known for known in known_texts)]
    return unpaired


def find_short_substring_checks(text):
    """Returns the `sees` checks in the scenario file `text` that are shorter than MIN_SUBSTRING_LENGTH."""
    checks = [check for section in parse_sections(text) for check in section.substring_checks]
    return [check for check in checks if len(check[1]) < MIN_SUBSTRING_LENGTH]


class ProjectScenarioTest(unittest.TestCase):
    maxDiff = None

    def assert_no_findings(self, find_checks, advice):
        findings = [
            f"{path.relative_to(PROJECT_ROOT)}:{line_number}: {text}"
            for path in SCENARIO_PATHS
            for line_number, text in find_checks(path.read_text())
        ]
        self.assertEqual(findings, [], advice)

    def test_parser_finds_every_negative_check(self):
        texts = [path.read_text() for path in SCENARIO_PATHS]
        parsed_count = sum(len(section.negative_checks) for text in texts for section in parse_sections(text))
        self.assertGreater(parsed_count, 0)
        self.assertEqual(parsed_count, sum(len(re.findall(r"^\w+ does not see ", text, re.M)) for text in texts))

    def test_every_negative_check_is_paired(self):
        self.assert_no_findings(find_unpaired_negative_checks, "Add a positive check of each text to the same file.")

    def test_no_substring_check_is_too_short(self):
        self.assert_no_findings(find_short_substring_checks, 'Use "reads", or expect more of the line.')


class AnalysisTest(unittest.TestCase):
    NEGATIVE_CHECK = "Ann does not see nothing happens\n"

    def test_negative_check_without_a_counterpart_is_reported(self):
        for prefix in (
            "",
            "Ann sees Something goes wrong.\n",
            "Ann sees happens\n",
            "Ann sees Nothing Happens\n",
            "# Ann sees nothing happens\n",
            "== Ann sees nothing happens\n",
            "== Another scenario\nAnn> say nothing happens\n== This scenario\n",
            "== Another scenario\nfile a/b.lua\nAnn sees nothing happens\nend file\n== This scenario\n",
        ):
            with self.subTest(prefix):
                expected = [(prefix.count("\n") + 1, "nothing happens")]
                self.assertEqual(find_unpaired_negative_checks(prefix + self.NEGATIVE_CHECK), expected)

    def test_negative_checks_do_not_pair_with_each_other(self):
        text = "Ann sees nothing\nAnn does not see nothing\nBob  DOES not see nothing\n"
        self.assertEqual(find_unpaired_negative_checks(text), [(2, "nothing"), (3, "nothing")])

    def test_negative_check_with_a_counterpart_is_accepted(self):
        for prefix in (
            "== Another scenario\nBob sees and nothing happens.\n== This scenario\n",
            "Bob reads Again nothing happens.\n",
            "log shows nothing happens\n",
            "Ann> say nothing happens\n== This scenario\n",
            '== This scenario\nfile a/b.lua\nreturn "nothing happens"\nend file\n',
        ):
            with self.subTest(prefix):
                self.assertEqual(find_unpaired_negative_checks(prefix + self.NEGATIVE_CHECK), [])

    def test_only_short_sees_checks_are_reported(self):
        text = "Ann sees 500\nAnn sees 5000\nAnn reads 5\nAnn sees nothing\n"
        self.assertEqual(find_short_substring_checks(text), [(1, "500")])


class ReadsStepTest(ServerTest):
    # Ann receives the lines "15", "  two words", "5" and "=> nil".
    SETUP_STEPS = (
        f"file keep/hall.lua\n{DEFAULT_ROOM_SOURCE}end file\n"
        "Ann joins as admin\n"
        'Ann> @eval for _, line in ipairs { "15", "  two words", "5" } do actor:tell(line) end\n'
    )

    def run_steps(self, steps):
        (self.directory / "sample.scenario").write_text(self.SETUP_STEPS + steps)
        return self.run_belfry(["test", "sample.scenario"])

    def assert_steps_pass(self, steps):
        result = self.run_steps(steps)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "1 passed, 0 failed\n", ""))

    def assert_last_step_fails(self, steps, expected_message):
        result = self.run_steps(steps)
        self.assertEqual((result.returncode, result.stdout), (1, "0 passed, 1 failed\n"))
        line_count = (self.SETUP_STEPS + steps).count("\n")
        self.assertIn(f"sample.scenario:{line_count}: FAILED", result.stderr)
        self.assertIn(expected_message, result.stderr)

    def test_matches_whole_lines_in_order_and_ignores_indentation(self):
        self.assert_steps_pass("Ann reads 15\nAnn reads two words\nAnn reads 5\nAnn reads => nil\nAnn sees nothing\n")

    def test_rejects_part_of_a_line(self):
        for text in ("1", "two", "words", "nil"):
            with self.subTest(text):
                self.assert_last_step_fails(f"Ann reads {text}\n", f'Ann did not read the line "{text}"')

    def test_is_case_sensitive(self):
        self.assert_last_step_fails("Ann reads Two words\n", 'Ann did not read the line "Two words"')

    def test_rejects_a_line_before_the_previous_match(self):
        self.assert_last_step_fails("Ann reads 5\nAnn reads 15\n", 'Ann read this line too early: "15"')

    def test_matches_each_line_once(self):
        self.assert_last_step_fails("Ann reads 15\nAnn reads 15\n", 'Ann read this line too early: "15"')

    def test_rejects_the_remainder_of_a_line_that_sees_has_matched(self):
        self.assert_last_step_fails("Ann sees two\nAnn reads words\n", 'Ann did not read the line "words"')

    def test_rejects_the_output_of_an_earlier_action(self):
        self.assert_last_step_fails("Ann> look\nAnn reads 15\n", 'Ann did not read the line "15"')

    def test_requires_text_and_a_player_who_has_joined(self):
        self.assert_last_step_fails("Ann reads\n", '"reads" requires an argument.')
        self.assert_last_step_fails("Bob reads 15\n", "Bob has not joined.")

    def test_does_not_capture_a_file_step_whose_path_starts_with_reads(self):
        self.assert_steps_pass(
            "file reads me/main.lua\nreturn nil\nend file\nAnn> @reload\nAnn sees reads me/main.lua:1:\n"
        )
