"""Test harness: runs the daemon on a free port of 127.0.0.1 and connects clients to it.

The environment variable BELFRY is the path of the executable (default: build/belfry).
"""

import os
import re
import resource
import select
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from contextlib import contextmanager
from pathlib import Path

TEST_DIRECTORY = Path(__file__).resolve().parent
PROJECT_ROOT = TEST_DIRECTORY.parents[1]
BELFRY = os.path.abspath(os.environ.get("BELFRY", PROJECT_ROOT / "build" / "belfry"))
PASSWORD = "tall-green-kettle"
FAST_TEST_SETTINGS = {"limits.rate": "off", "password.cost": "min"}
# The watchdog limits CPU time, and a sanitized build or a loaded host uses many times more than usual.
# Tests of the watchdog override these settings.
RELAXED_WATCHDOG_SETTINGS = {"chain.milliseconds": 5000, "file.milliseconds": 60000}
WATCHDOG_SUBCOMMANDS = {"serve", "check", "export"}
TIMEOUT_SECONDS = 60  # Only a failing test reaches this timeout.
# Daemon environment that preloads the fault injection library, failing_disk.c.
FAILING_DISK_ENVIRONMENT = {
    **os.environ,
    "LD_PRELOAD": str(Path(BELFRY).with_name("libfailing_disk.so")),
    "ASAN_OPTIONS": "verify_asan_link_order=0",
}

# Tests assert that these messages are absent, which would pass trivially if a message were reworded. Other tests
# expect the same constants, and fail in that case.
WELCOME_MESSAGE = b"Welcome"
NAME_PROMPT = b"Name: "
SCRIPT_ERROR_MESSAGE = "Script error"

DEFAULT_ROOM_SOURCE = 'return Def.Room { Name = "hall", Title = "The Hall", Start = true }\n'


def wait_until(condition, description):
    """Polls `condition` and returns its first truthy result. `description` names the condition in a timeout error."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Timed out after {TIMEOUT_SECONDS} s waiting for {description}.")
        time.sleep(0.01)
    return value


def format_set_options(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def build_command_line(executable, arguments):
    subcommand, *options = arguments
    settings = RELAXED_WATCHDOG_SETTINGS if subcommand in WATCHDOG_SUBCOMMANDS else {}
    return [executable, subcommand, *format_set_options(settings), *options]


def assert_no_sanitizer_report(log):
    if "Sanitizer" in log or ": runtime error: " in log:
        raise AssertionError(log)


class Client:
    """A TCP client. `buffer` holds the bytes that have been received but not yet consumed."""

    def __init__(self, port, receive_buffer_bytes=None, source_address=None):
        self.socket = socket.socket()
        if source_address:
            self.socket.bind((source_address, 0))
        if receive_buffer_bytes:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer_bytes)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.settimeout(TIMEOUT_SECONDS)
        self.socket.connect(("127.0.0.1", port))
        self.buffer = b""
        self.sync_count = 0

    def send(self, data):
        self.socket.sendall(data)

    def send_lines(self, *lines):
        self.send("".join(line + "\r\n" for line in lines).encode())

    def send_bytewise(self, data):
        """Sends `data` one byte at a time. The pauses make separate reads likely; no assertion depends on them."""
        for byte in data:
            self.send(bytes([byte]))
            time.sleep(0.002)

    def receive(self):
        """Appends one read to `buffer`. Returns False if the connection is closed."""
        try:
            data = self.socket.recv(1 << 20)
        except ConnectionResetError:
            return False
        except TimeoutError:
            raise AssertionError(f"Receive timed out after {self.buffer[-2000:]!r}") from None
        self.buffer += data
        return bool(data)

    def expect(self, expected):
        """Consumes input up to and including `expected` (str or bytes), and returns the bytes that preceded it."""
        expected = expected.encode() if isinstance(expected, str) else expected
        while expected not in self.buffer:
            if not self.receive():
                raise AssertionError(f"Connection closed before {expected!r}; received {self.buffer[-2000:]!r}")
        before, _, self.buffer = self.buffer.partition(expected)
        return before

    def sync(self):
        """Waits until every line sent so far has run, and returns the unconsumed output. Requires a login."""
        self.sync_count += 1
        self.send_lines(f"think mark{self.sync_count}")
        return self.expect(f"You think: mark{self.sync_count}\r\n")

    def run_commands(self, *lines):
        """Sends `lines`, waits until they have run, and returns the unconsumed output as text."""
        self.send_lines(*lines)
        return self.sync().decode()

    def log_in(self, name, login_command="create"):
        self.send_lines(f"{login_command} {name} {PASSWORD}")
        self.expect(WELCOME_MESSAGE)
        self.sync()
        return self

    def get_server_socket_fields(self):
        """Returns the /proc/net/tcp fields of the server's end of this connection, starting at the `st` column."""
        pattern = "0100007F:%04X 0100007F:%04X (.*)" % (self.socket.getpeername()[1], self.socket.getsockname()[1])
        # A read of the file can skip a row while other connections open and close.
        row = wait_until(lambda: re.search(pattern, Path("/proc/net/tcp").read_text()), "the row in /proc/net/tcp")
        return row[1].split()

    def read_until_closed(self):
        while self.receive():
            pass
        output, self.buffer = self.buffer, b""
        return output

    def close(self):
        self.socket.close()


class Server:
    """A daemon process. The constructor returns when the daemon is ready; `options` are passed to Popen."""

    def __init__(self, test, arguments, executable=BELFRY, **options):
        self.test = test
        self.log_path = test.directory / "log"
        with self.log_path.open("wb") as log:
            self.process = subprocess.Popen(
                build_command_line(executable, arguments),
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=test.directory,
                **options,
            )
        self.clients = []
        test.addCleanup(self.clean_up)
        self.startup_output = ""
        while not (ready := re.search(r"^belfry ready (.*)\n", self.startup_output, re.M)):
            readable, _, _ = select.select([self.process.stdout], [], [], TIMEOUT_SECONDS)
            chunk = readable and os.read(self.process.stdout.fileno(), 4096)
            if not chunk:
                self.process.kill()
                self.wait_for_exit()
                test.fail(f"The server did not start: {self.read_log()}")
            self.startup_output += chunk.decode()
        self.ports = {name: int(port) for name, port in re.findall(r"(\w+)=127\.0\.0\.1:(\d+)", ready[1])}
        self.port = self.ports["telnet"]
        self.claim_command = "".join(re.findall(r"@claim \w+$", self.startup_output, re.M))

    def read_log(self):
        """Returns the daemon's stderr so far. Fails if it contains a sanitizer report."""
        log = self.log_path.read_text()
        assert_no_sanitizer_report(log)
        return log

    def connect(self, service="telnet", initial_data=b"", **options):
        self.clients.append(Client(self.ports[service], **options))
        if initial_data:
            self.clients[-1].send(initial_data)
        return self.clients[-1]

    def connect_player(self, name, login_command="create", **options):
        return self.connect(**options).log_in(name, login_command)

    def connect_admin(self, name):
        client = self.connect_player(name)
        client.run_commands(self.claim_command)
        return client

    def send_sighup(self, expected, config=None):
        """Writes `config`, if given, to belfry.conf, sends SIGHUP, and waits for `expected` to be logged again."""
        if config is not None:
            (self.test.directory / "belfry.conf").write_text(config)
        previous_count = self.read_log().count(expected)
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: self.read_log().count(expected) > previous_count, expected)

    def assert_only_ready_line_printed(self):
        self.test.assertRegex(self.startup_output, r"\Abelfry ready .*\n\Z")

    @contextmanager
    def suspended(self):
        """Keeps the daemon stopped by SIGSTOP for the duration of the `with` block."""
        self.process.send_signal(signal.SIGSTOP)
        try:
            os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def limit_file_size(self, max_bytes):
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (max_bytes, max_bytes))

    def wait_for_exit(self):
        status = self.process.wait(TIMEOUT_SECONDS)
        self.read_log()
        return status

    def stop(self, signal_number=signal.SIGTERM):
        self.process.send_signal(signal_number)
        expected_status = -signal.SIGKILL if signal_number == signal.SIGKILL else 0
        self.test.assertEqual(self.wait_for_exit(), expected_status, self.read_log())

    def kill(self):
        self.stop(signal.SIGKILL)

    def clean_up(self):
        """Stops the daemon if it is still running and requires a clean exit, at which LeakSanitizer reports leaks."""
        try:
            if self.process.returncode is None:
                self.stop()
        finally:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()
            for client in self.clients:
                client.close()


class ServerTest(unittest.TestCase):
    """Gives each test a temporary directory that contains a world with one room."""

    def setUp(self):
        self.directory = Path(tempfile.mkdtemp(prefix="belfry-"))
        self.addCleanup(shutil.rmtree, self.directory)
        self.database = self.directory / "game.db"
        self.world = self.directory / "world"
        self.write_world_file("keep/hall.lua", DEFAULT_ROOM_SOURCE)

    def write_world_file(self, path, text):
        (self.world / path).parent.mkdir(parents=True, exist_ok=True)
        (self.world / path).write_text(text)

    def build_serve_arguments(self, settings=None, world=True):
        options = format_set_options({**FAST_TEST_SETTINGS, **(settings or {})})
        return ["serve", "--port=0", f"--db={self.database}", *options, *[f"--world={self.world}"] * world]

    def start_server(self, settings=None, world=True, **options):
        return Server(self, self.build_serve_arguments(settings, world), **options)

    def run_belfry(self, arguments, executable=BELFRY, **options):
        command = build_command_line(executable, arguments)
        result = subprocess.run(
            command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, cwd=self.directory, **options
        )
        assert_no_sanitizer_report(result.stderr)
        return result

    def run_expecting_success(self, *arguments, **options):
        """Runs belfry with `arguments`, asserts exit status 0, and returns stdout followed by stderr."""
        result = self.run_belfry(arguments, **options)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def run_expecting_failure(self, arguments, status=1, **options):
        """Runs belfry with `arguments`, asserts exit status `status` and an empty stdout, and returns stderr."""
        result = self.run_belfry(arguments, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        return result.stderr
