"""@restart, SIGHUP, systemd notification, metrics, scheduled backups, and file descriptor exhaustion."""

import os
import resource
import shutil
import socket
import sys
import zlib
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from harness import (
    BELFRY,
    DEFAULT_ROOM_SOURCE,
    FAILING_DISK_ENVIRONMENT,
    PASSWORD,
    SCRIPT_ERROR_MESSAGE,
    TIMEOUT_SECONDS,
    ServerTest,
    wait_until,
)
from protocols import (
    ECHO,
    MCCP2,
    SB,
    SE,
    WONT,
    CompressedClient,
    WebSocketClient,
    collect_gmcp_messages,
    subscribe_gmcp,
)

RESTARTED_MESSAGE = "The server is back."
RESTART_REFUSED_MESSAGE = "The restart is refused, and the game goes on. "


class MultiStreamClient(CompressedClient):
    """An MCCP2 client that continues into a new compressed stream when one ends, as real clients do."""

    stream_count = 1
    uncompressed_gap = b""

    def decode(self, data):
        decoded = b""
        if not self.stream.eof:
            decoded, data = self.stream.decompress(data), self.stream.unused_data
        self.uncompressed_gap += data
        before, start_marker, after = self.uncompressed_gap.partition(SB + MCCP2 + SE)
        if not start_marker:
            return decoded
        self.uncompressed_gap, self.stream, self.stream_count = b"", zlib.decompressobj(), self.stream_count + 1
        return decoded + before + self.decode(after)


class Restart(ServerTest):
    def setUp(self):
        super().setUp()
        linkdie_hook = '["lua:witness-post:linkdie"] = function(self) self.drops = (self.drops or 0) + 1 end'
        self.write_world_file(
            "keep/hall.lua",
            DEFAULT_ROOM_SOURCE.replace(
                "true", f'true, Def.Thing {{ Name = "counter", Brief = "a counter", {linkdie_hook} }}'
            ),
        )
        self.executable = self.directory / "belfry"
        self.executable.symlink_to(BELFRY)
        self.server = self.start_server(executable=self.executable)
        self.ann = self.server.connect_admin("Ann")

    def restart_server(self):
        self.ann.send_lines("@restart")
        self.ann.expect(RESTARTED_MESSAGE)

    def replace_executable(self, script):
        """Replaces the daemon's executable with a shell script whose body is `script`."""
        self.executable.unlink()
        self.executable.write_text(f"#!/bin/sh\n{script}\n")
        self.executable.chmod(0o755)

    def test_restart_runs_new_executable_and_keeps_players_waits_and_partial_lines(self):
        bob = self.server.connect_player("Bob")
        bob.send(b"\xff\xfa\x1f\x00\x1e\x00\x18\xff\xf0say half a li")
        self.replace_executable(f'echo "$*" >> runs; exec {BELFRY} "$@"')
        self.ann.run_commands(
            "@eval while not world.go do wait(0.02) end world.rung = (world.rung or 0) + 1 actor:tell 'Ding.'"
        )
        self.restart_server()
        self.assertEqual(
            ["--rehearse" in line for line in (self.directory / "runs").read_text().splitlines()], [True, False]
        )
        bob.send_lines("ne, and the rest of it")
        self.assertIn(b"restarting. Stay connected.", bob.expect(RESTARTED_MESSAGE).replace(b"\r\n", b" "))
        bob.expect('You say, "half a line, and the\r\nrest of it"')
        self.ann.send_lines("@eval world.go = true")
        self.ann.expect("Ding.")
        self.assertIn("=> 1, nil", self.ann.run_commands('@eval world.rung, find("counter").drops'))
        self.server.connect_player("Cat")

    def test_restart_keeps_compression_gmcp_and_mutes_without_descriptor_leak(self):
        bob, cat = MultiStreamClient(self.server.connect_player("Bob")), self.server.connect_player("Cat")
        subscribe_gmcp(cat, "Comm")
        self.ann.run_commands("@mute Bob")
        descriptor_counts = []
        for _ in range(3):
            self.restart_server()
            self.assertIn("muted", bob.run_commands("say hello"))
            descriptor_counts.append(len(os.listdir(f"/proc/{self.server.process.pid}/fd")))
        self.assertEqual((bob.stream_count, len(set(descriptor_counts))), (4, 1))
        self.assertIn("Comm.Channel.Text", dict(collect_gmcp_messages(cat, "chat hello")))

    def test_restart_keeps_editor_session_and_aliases(self):
        bob = self.server.connect_player("Bob")
        self.ann.run_commands("@role Bob admin")
        bob.send_lines("alias t think aliased", "@edit counter lua:react-post:poke", "local word = 'Poked'")
        bob.expect(".save")
        self.restart_server()
        bob.send_lines("actor:tell(word .. '!')", ".save")
        self.assertRegex(bob.run_commands("poke counter", "t"), "(?s)Poked!.*You think: aliased")

    def test_restart_delivers_all_unsent_output(self):
        slow_reader = self.server.connect_player("Slow", receive_buffer_bytes=4096)
        for number in range(1000):
            self.ann.run_commands(f'@eval find_player("Slow"):tell("<{number}>" .. ("x"):rep(40000))')
            if self.has_unsent_output(slow_reader, 40000 * number - 100_000):
                break
        else:
            self.fail("The kernel's send queue accepted all 40 MB of output.")
        self.restart_server()
        output = slow_reader.expect(RESTARTED_MESSAGE).decode().replace("\r\n", "")
        self.assertIn("".join(f"<{index}>" + "x" * 40000 for index in range(number + 1)), output)

    def has_unsent_output(self, client, sent_bytes):
        """Returns whether the kernel's send queue for `client` is below `sent_bytes`, so the daemon holds the rest."""
        return int(client.get_server_socket_fields()[1].partition(":")[0], 16) < sent_bytes

    def test_restart_cancels_login_prompts_and_disconnects_browsers(self):
        browser = WebSocketClient(self.server.connect("web")).log_in("Web")
        client_at_prompt = self.server.connect()
        client_at_prompt.send_lines("Web")
        client_at_prompt.expect("Password: ")
        self.restart_server()
        self.assertIn(b"connect again in a moment", browser.read_until_closed())
        self.assertIn(WONT + ECHO, client_at_prompt.expect("cancelled"))
        self.assertIn("=> 1", self.ann.run_commands('@eval find("counter").drops'))
        client_at_prompt.send_lines(f"connect Web {PASSWORD}")
        client_at_prompt.expect("Welcome back")

    def assert_restart_refused(self, reason):
        self.ann.send_lines("@restart")
        self.ann.expect(RESTART_REFUSED_MESSAGE)
        self.ann.expect(reason)
        self.assertIn("=> 7", self.ann.run_commands("@eval world.seven = 7 return world.seven"))

    def test_restart_is_refused_for_unusable_executable(self):
        for script, reason in [
            ("echo no such library >&2; exit 127", "no such library"),
            ("kill -SEGV $$", "Segmentation fault"),
            ("true", 'would not keep "hand-over format'),
            (f'exec {BELFRY} "$@" --set=web.port=1', 'would not keep "web.port=4001"'),
            (f'{BELFRY} "$@"; echo >> belfry', "changed while it was being tried"),
        ]:
            self.replace_executable(script)
            self.assert_restart_refused(reason)
        self.executable.unlink()
        self.assert_restart_refused("no such file")

    def test_restart_is_refused_for_invalid_config_or_missing_world_directory(self):
        (self.directory / "belfry.conf").write_text("limits.rat = off\n")
        self.assert_restart_refused("belfry.conf:1: There is no setting")
        (self.directory / "belfry.conf").unlink()
        shutil.rmtree(self.world)
        self.assert_restart_refused("No such file")

    def test_server_keeps_running_when_exec_fails(self):
        bob = MultiStreamClient(self.server.connect_player("Bob"))
        self.replace_executable(f'{BELFRY} "$@"; chmod -x belfry')
        self.assert_restart_refused("Permission denied")
        self.assertIn("The restart is called off.", bob.run_commands("look"))
        self.assertEqual(bob.stream_count, 2)

    def test_server_keeps_running_when_handoff_file_write_fails(self):
        prlimit_code = f"import resource as r; r.prlimit({self.server.process.pid}, r.RLIMIT_FSIZE, (50, -1))"
        self.replace_executable(f'{BELFRY} "$@"; {sys.executable} -c "{prlimit_code}"')
        self.ann.send_lines("@restart")
        self.ann.expect(RESTART_REFUSED_MESSAGE + "Cannot write the handoff file")
        self.server.limit_file_size(resource.RLIM_INFINITY)
        self.assertIn("=> 7", self.ann.run_commands("@eval world.seven = 7 return world.seven"))


class Daemon(ServerTest):
    def test_sighup_applies_config_file_atomically(self):
        server = self.start_server()
        ann, loop_command = server.connect_admin("Ann"), "@eval for _ = 1, 5000 do end return 'ran'"
        server.send_sighup("The config file has errors.", "script.steps = 1000\nscript.stops = 1\n")
        self.assertIn('=> "ran"', ann.run_commands(loop_command))
        server.send_sighup("Reloaded the settings.", "script.steps = 1000\nlimits.line_bytes = 256\nweb.port = 1\n")
        self.assertIn('web.port is read only at the start, so it stays "4001"', server.read_log())
        self.assertIn(SCRIPT_ERROR_MESSAGE, ann.run_commands(loop_command))
        self.assertIn("over 256 bytes", ann.run_commands("x" * 300))

    def test_systemd_is_notified_of_start_restart_and_shutdown(self):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.bind(str(self.directory / "notify"))
            systemd.settimeout(TIMEOUT_SECONDS)
            server = self.start_server(env={**os.environ, "NOTIFY_SOCKET": systemd.getsockname()})
            ann = server.connect_admin("Ann")
            ann.send_lines("@restart")
            ann.expect(RESTARTED_MESSAGE)
            ann.send_lines("@shutdown")
            self.assertIn(b"The server is stopping.", ann.read_until_closed())
            self.assertEqual(server.wait_for_exit(), 0)
            self.assertEqual(
                [systemd.recv(99) for _ in range(4)], [b"READY=1", b"RELOADING=1", b"READY=1", b"STOPPING=1"]
            )

    def fetch_text(self, port, path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=TIMEOUT_SECONDS) as response:
            return response.read().decode()

    def fetch_metrics(self, server):
        lines = self.fetch_text(server.ports["metrics"], "/metrics").splitlines()
        return {name: float(value) for name, value in (line.split() for line in lines if line[0] != "#")}

    def test_metrics_count_events_and_are_served_only_on_metrics_port(self):
        server = self.start_server({"metrics.port": 9})
        ann = server.connect_admin("Ann")
        before = self.fetch_metrics(server)
        ann.run_commands("look", "@eval error 'oops'", "@eval world.x = 1")
        after = self.fetch_metrics(server)
        delta = {name: after[name] - before[name] for name in after}
        self.assertEqual(
            (after["belfry_players"], delta["belfry_commands_total"], delta["belfry_script_errors_total"]), (1, 4, 1)
        )
        for name in "belfry_turn_seconds", "belfry_commit_seconds":
            self.assertGreater(min(delta[f"{name}_count"], delta[f"{name}_sum"]), 0)
            self.assertEqual(after[f"{name}_count"], after[name + '_bucket{le="+Inf"}'])
        for service, path in ("web", "/metrics"), ("web", "/health"), ("metrics", "/socket"):
            with self.assertRaisesRegex(HTTPError, "404"):
                self.fetch_text(server.ports[service], path)
        ann.send_lines("@status")
        ann.expect("Players: 1.")

    def fetch_health(self, server):
        """Returns the body of /health, or the HTTP status code if the request fails."""
        try:
            return self.fetch_text(server.ports["metrics"], "/health")
        except HTTPError as error:
            return error.code

    def test_health_check_fails_while_sync_is_blocked(self):
        server = self.start_server({"metrics.port": 9}, env=FAILING_DISK_ENVIRONMENT)
        ann = server.connect_admin("Ann")
        (self.directory / "hold-sync").touch()
        ann.send_lines("@eval world.x = 1")
        wait_until(lambda: self.fetch_health(server) == 503, "/health to return 503")
        (self.directory / "hold-sync").unlink()
        ann.sync()
        self.assertEqual(self.fetch_health(server), "ok\n")

    def test_scheduled_backups_rotate_and_failure_is_reported(self):
        server = self.start_server({"backup.every": "1s", "backup.keep": 2, "metrics.port": 9})
        ann, backup_directory = server.connect_admin("Ann"), self.directory / "game.db-backups"
        wait_until(lambda: server.read_log().count("and verified") >= 3, "three backups")
        wait_until(lambda: len(list(backup_directory.iterdir())) == 2, "rotation to leave two backups")
        self.assertEqual(backup_directory.stat().st_mode & 0o777, 0o700)
        self.assertGreater(self.fetch_metrics(server)["belfry_last_backup_timestamp_seconds"], 1e9)
        server.send_sighup("error: The backup failed. Cannot create the directory", "backup.folder = /dev/null/backups")
        self.assertGreater(self.fetch_metrics(server)["belfry_backups_failed_total"], 0)
        self.assertIn("The Hall", ann.run_commands("look"))

    def test_descriptor_exhaustion_refuses_new_connections_only(self):
        server = self.start_server(
            {"metrics.port": 9}, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        )
        ann = server.connect_admin("Ann")
        clients = [server.connect() for _ in range(80)]
        self.assertIn(b"The game is full.", clients[-1].read_until_closed())
        self.assertEqual(server.read_log().count("the limit of 64 open files"), 1)
        self.assertGreater(self.fetch_metrics(server)["belfry_connections_refused_total"], 40)
        for command, expected in ("@reload", "reloaded"), ("@backup", "and verified"), ("@restart", RESTARTED_MESSAGE):
            ann.send_lines(command)
            ann.expect(expected)
        for client in clients[:3]:
            client.send_lines("quit")
            client.read_until_closed()
        server.connect_player("Bob")

    def test_world_readable_database_logs_warning(self):
        self.start_server().stop()
        self.database.chmod(0o644)
        self.assertIn("chmod 600", self.start_server().read_log())
