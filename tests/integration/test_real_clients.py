"""Sessions run by TinTin++ and openssl s_client. test_login.py covers the telnet program."""

import os
import shutil
import subprocess

from harness import PASSWORD, TIMEOUT_SECONDS, ServerTest
from protocols import make_certificate

TINTIN_EXECUTABLE = shutil.which("tt++", path=os.environ["PATH"] + os.pathsep + "/usr/games") or "tt++"
TINTIN_SCRIPT = r"""#nop The first character of a script sets the command prefix.
#config {charset} {UTF-8}
#config {debug telnet} {on}
#config {screen reader} {%(reader)s}
#event {IAC WILL GMCP} {#send {\xFF\xFD\xC9\xFF\xFA\xC9Core.Supports.Set ["Char 1","Room 1","Comm 1"]\xFF\xF0\}}
#event {IAC SB GMCP} {#line log {gmcp.log} {%%0 %%2}}
#event {SESSION DISCONNECTED} {#gts #end}
#action {^On one line} {connect ann %(password)s}
#action {^Welcome} {chat café 世界}
#action {Ann: café} {think ready}
#action {You think: ready} {@eval self:client().colours, self:client().screen_reader;quit}
#session game 127.0.0.1 %(port)d
"""


class RealClients(ServerTest):
    def run_tintin(self, server, screen_reader):
        script = TINTIN_SCRIPT % {"port": server.port, "password": PASSWORD, "reader": screen_reader}
        (self.directory / "play.tin").write_text(script)
        environment = {"HOME": str(self.directory), "TERM": "xterm", "LANG": "C.UTF-8"}
        command = [TINTIN_EXECUTABLE, "-G", "-T", "-H", "play.tin"]
        options = {"cwd": self.directory, "env": environment, "stdin": subprocess.DEVNULL, "timeout": TIMEOUT_SECONDS}
        return subprocess.run(command, capture_output=True, **options).stdout.decode(errors="replace")

    def test_tintin_session_uses_compression_and_gmcp(self):
        server = self.start_server()
        server.connect_admin("ann")
        output = self.run_tintin(server, "off")
        self.assertRegex(output, r"(?s)MCCP2.*The Hall.*Ann: café 世界.*16777216\W+false")
        self.assertIn("COMPRESSION END", output)
        messages = (self.directory / "gmcp.log").read_text()
        for expected in '"hp":20', '"name":"The Hall"', '"text":"[chat] Ann: café 世界"':
            self.assertIn(expected, messages)
        self.assertRegex(self.run_tintin(server, "on"), r"\d\W+true")

    def test_openssl_client_logs_in_over_tls_1_2_and_1_3(self):
        server = self.start_server(make_certificate(self.directory, "game.example"))
        command = ["openssl", "s_client", "-quiet", "-connect", f"127.0.0.1:{server.ports['tls']}"]
        command += [
            "-CAfile",
            self.directory / "certificate.pem",
            "-verify_return_error",
            "-verify_hostname",
            "game.example",
        ]
        for version, name in ("-tls1_2", "ann"), ("-tls1_3", "bob"):
            input_lines = f"create {name} {PASSWORD}\nsay hello\nquit\n".encode()
            result = subprocess.run(
                [*command, version], input=input_lines, capture_output=True, timeout=TIMEOUT_SECONDS
            )
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertRegex(result.stdout, rb'(?s)Welcome.*The Hall.*You say, "hello".*Goodbye')
