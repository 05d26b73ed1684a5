"""The documentation matches the product: generated pages are current, links resolve, and examples run."""

import re
import subprocess
import sys

from harness import PROJECT_ROOT, TEST_DIRECTORY, ServerTest

PAGE_TEXTS = {page: page.read_text() for page in [PROJECT_ROOT / "README.md", *sorted(PROJECT_ROOT.glob("docs/*.md"))]}


class GeneratedPages(ServerTest):
    def test_signal_reference_is_current(self):
        generated = self.run_expecting_success("signals")
        self.assertTrue(
            generated == PAGE_TEXTS[PROJECT_ROOT / "docs/reference.md"], "Run: belfry signals > docs/reference.md"
        )

    def test_signal_reference_describes_configured_world(self):
        self.write_world_file("keep/gong.lua", 'return Def.Verb { Name = "gong" }')
        self.assertIn("gong", self.run_expecting_success("signals", f"--set=game.world={self.world}"))

    def test_settings_table_is_current(self):
        generated = self.run_expecting_success("settings", "--table")
        self.assertTrue(f"\n\n{generated}\n" in PAGE_TEXTS[PROJECT_ROOT / "docs/limits.md"], "Run tools/list-settings.")

    def test_api_reference_and_stubs_are_current(self):
        command = [sys.executable, PROJECT_ROOT / "tools/describe-api", "--check"]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)


class WrittenPages(ServerTest):
    def test_every_relative_link_resolves(self):
        for page, text in PAGE_TEXTS.items():
            for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", text):
                target = (page.parent / path).resolve() if path else page
                self.assertTrue(target.exists(), f"{page.name} links to {path}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", PAGE_TEXTS[target], re.M)
                    anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, anchors, f"{page.name} links to {path}")

    def test_readme_links_to_every_page(self):
        linked_names = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", PAGE_TEXTS[PROJECT_ROOT / "README.md"]))
        self.assertEqual({page.name for page in PROJECT_ROOT.glob("docs/*.md")} - linked_names, set())

    def test_each_cookbook_recipe_matches_its_world_file(self):
        text = PAGE_TEXTS[PROJECT_ROOT / "docs/cookbook.md"]
        recipes = re.findall(r"\]\(\.\./(world/\S+\.lua)\):\n\n```lua\n(.*?)```", text, re.S)
        self.assertEqual(len(recipes), text.count("\n## "))
        for path, code in recipes:
            self.assertEqual(code, (PROJECT_ROOT / path).read_text(), path)

    def test_every_manual_example_runs_in_a_scenario(self):
        """test_authoring.py runs the tutorial's examples, and cookbook.scenario runs the cookbook's."""
        examples = {
            (page.stem, block or line)
            for page, text in PAGE_TEXTS.items()
            for block, line in re.findall(r"^```(?:lua|ini)\n((?s:.*?))\n```|^    (@.*)", text, re.M)
            if page.stem not in ("api", "cookbook")
        }
        untested = set(examples)

        def expand_placeholder(match):
            [(page, text)] = [(page, text) for page, text in examples if page == match[1] and match[2] in text]
            untested.discard((page, text))
            return text

        scenario = re.sub(r"<<(\w+): (.*?)>>", expand_placeholder, (TEST_DIRECTORY / "manual.scenario").read_text())
        self.assertEqual(untested, set(), "Add these examples to tests/integration/manual.scenario.")
        (self.directory / "manual.scenario").write_text(scenario)
        (self.directory / "testing.scenario").write_text(PAGE_TEXTS[PROJECT_ROOT / "docs/testing.md"].split("```")[1])
        self.run_expecting_success("test", "manual.scenario", "testing.scenario")

    def test_starter_world_passes_check_without_warnings(self):
        self.assertRegex(self.run_expecting_success("check", PROJECT_ROOT / "world"), r"\ANo errors in \d+ files\.\n\Z")
