"""The benchmarks run, and mudload's audit detects missing output. No test checks the measured values."""

import os
import re
import subprocess
import sys
from pathlib import Path

from harness import BELFRY, PROJECT_ROOT, RELAXED_WATCHDOG_SETTINGS, TIMEOUT_SECONDS, ServerTest, format_set_options

BENCH_DIRECTORY = PROJECT_ROOT / "tools" / "bench"
BUILD_DIRECTORY = Path(BELFRY).parent


class Benchmark(ServerTest):
    def test_benchmark_world_passes_mudload_audit(self):
        workloads = ["chat-burst", "ring", "walk"]
        options = format_set_options(RELAXED_WATCHDOG_SETTINGS)
        options += [
            f"--build={BUILD_DIRECTORY}",
            "--clients=20",
            "--seconds=0.1",
            "--runs=1",
            "--workloads",
            *workloads,
        ]
        table = subprocess.check_output(
            [sys.executable, "-B", BENCH_DIRECTORY / "compare.py", *options], text=True, timeout=TIMEOUT_SECONDS
        )
        self.assertEqual([row.split()[1] for row in table.splitlines()[2:]], workloads)

    def test_every_feature_benchmark_row_gets_expected_output(self):
        command = [sys.executable, "-B", BENCH_DIRECTORY / "wide.py", "--try"]
        output = subprocess.check_output(
            command, text=True, timeout=TIMEOUT_SECONDS, env=os.environ | {"BELFRY": str(BELFRY)}
        )
        row_count = len(re.findall(r"^[^#[\n]", (BENCH_DIRECTORY / "features.txt").read_text(), re.M))
        self.assertGreater(row_count, 0)
        self.assertEqual(output, f"All {row_count} rows were answered.\n")

    def test_missing_broadcast_lines_fail_mudload_audit(self):
        self.write_world_file(
            "keep/verbs.lua",
            """return {
              Def.Verb { Name = "join", Roles = { { Name = "number", Kind = "number" } }, ToActor = "You join." },
              Def.Verb { Name = "ring", Roles = { { Name = "thing", Kind = "text" } }, ToActor = "You ring it." },
            }""",
        )
        server = self.start_server()
        options = [f"--port={server.port}", f"--pid={server.process.pid}", "--workload=ring", "--clients=2"]
        result = subprocess.run(
            [BUILD_DIRECTORY / "mudload", *options, "--seconds=0.1"], capture_output=True, text=True
        )
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"the audit failed: .* 0 of [1-9]\d* broadcast lines received")
