"""Runs tools/check-includes on small source trees."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import PROJECT_ROOT


def check_tree(includes_by_path):
    """Returns the exit status and the error output for a tree in which each path includes the given headers."""
    with tempfile.TemporaryDirectory() as directory:
        for path, headers in includes_by_path.items():
            file = Path(directory, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("".join(f'#include "{header}"\n' for header in headers))
        command = [sys.executable, PROJECT_ROOT / "tools" / "check-includes", directory]
        result = subprocess.run(command, capture_output=True, text=True)
    return result.returncode, result.stderr


class CheckIncludes(unittest.TestCase):
    def assert_rejected(self, includes_by_path, expected_error):
        status, errors = check_tree(includes_by_path)
        self.assertEqual(status, 1)
        self.assertIn(expected_error, errors)

    def test_accepts_includes_of_own_header_and_lower_layers(self):
        tree = {"base/a.h": [], "base/a.c": ["base/a.h"], "core/script/library/b.c": ["base/a.h", "core/script/c.h"]}
        self.assertEqual(check_tree(tree), (0, ""))

    def test_rejects_include_of_higher_layer(self):
        self.assert_rejected({"core/text/a.c": ["core/space/b.h"]}, "a.c:1: core/text must not include core/space/b.h")

    def test_rejects_cycle_through_source_files(self):
        tree = {"base/a.c": ["base/b.h"], "base/b.c": ["base/c.h"], "base/c.h": ["base/a.h"]}
        self.assert_rejected(tree, "include cycle: base/a -> base/b -> base/c -> base/a")

    def test_rejects_relative_include(self):
        self.assert_rejected({"base/a.c": ["base/../engine/b.h"]}, "as a path from server/")

    def test_rejects_directory_with_no_layer(self):
        self.assert_rejected({"misc/a.c": []}, "its directory is not in LAYERS")
