"""The log entry for each way in which a session ends."""

import os
import re

from harness import PASSWORD, ServerTest, wait_until
from protocols import WebSocketClient, encode_websocket_frame, make_certificate, start_tls


class Disconnections(ServerTest):
    def assert_logged(self, name, *expected_entries):
        """Asserts that `expected_entries` are all that the log says about the ends of the sessions of `name`."""

        def find_entries():
            entries = re.findall(rf"info: {name} \(127.0.0.1\): (left|disconnected.*)\n", self.server.read_log())
            return len(entries) >= len(expected_entries) and entries

        self.assertEqual(wait_until(find_entries, f"log entries about {name}"), list(expected_entries))

    def test_player_who_quits_or_closes_the_connection_has_left(self):
        self.server = self.start_server()
        self.server.connect_player("ann").send_lines("quit")
        self.server.connect_player("bob").close()
        WebSocketClient(self.server.connect("web")).log_in("cy").inner.send(encode_websocket_frame(b"", 0x88))
        for name in "Ann", "Bob", "Cy":
            self.assert_logged(name, "left")

    def test_admin_commands_and_stop_are_logged_as_causes(self):
        self.server = self.start_server()
        ann = self.server.connect_admin("ann")
        for name in "bob", "cy", "dan":
            self.server.connect_player(name)
        ann.send_lines("@boot bob", "@ban cy", "@resetpassword dan", PASSWORD, PASSWORD)
        self.assert_logged("Bob", "disconnected: an admin used @boot")
        self.assert_logged("Cy", "disconnected: an admin used @ban")
        self.assert_logged("Dan", "disconnected: an admin changed the password")
        self.server.stop()
        self.assert_logged("Ann", "disconnected: the server is stopping")

    def test_login_rules_are_logged_as_causes(self):
        self.server = self.start_server()
        self.server.connect_player("ann")
        self.server.connect_player("ann", "connect")
        self.assert_logged("Ann", "disconnected: another connection logged in to the account")
        self.server.connect(initial_data=b"connect ann not-the-password\r\n" * 5).read_until_closed()
        self.server.connect(initial_data=b"Host: localhost\r\n").read_until_closed()
        self.assert_logged(
            "Someone",
            "disconnected: too many wrong passwords",
            "disconnected: it sent an HTTP request instead of a login",
        )

    def test_login_timeout_is_logged_as_cause(self):
        self.server = self.start_server({"limits.login_seconds": 1})
        self.server.connect()
        self.assert_logged("Someone", "disconnected: no login within limits.login_seconds")

    def test_output_limit_is_logged_as_cause(self):
        self.server = self.start_server()
        ann = self.server.connect_player("ann")
        self.server.connect_player("bob", receive_buffer_bytes=4096)
        wait_until(lambda: "1 player online" in ann.run_commands(*["say " + "x" * 16000] * 10, "who"), "the limit")
        self.assert_logged(
            "Bob", "disconnected: it has stopped reading, and its unsent output exceeds limits.output_bytes"
        )

    def test_protocol_errors_are_logged_as_causes(self):
        self.server = self.start_server(make_certificate(self.directory, "game.example"))
        ann, bob = (WebSocketClient(self.server.connect("web")).log_in(name) for name in ("ann", "bob"))
        ann.inner.send(encode_websocket_frame(b"x", length=1 << 20))
        self.assert_logged("Ann", "disconnected: a WebSocket message exceeds limits.message_bytes")
        bob.inner.send(encode_websocket_frame(b"", 0x83))  # The opcode 3 is reserved.
        self.assert_logged("Bob", "disconnected: a WebSocket protocol error")
        cy = start_tls(self.server.connect("tls"), self.directory / "certificate.pem", "game.example").log_in("cy")
        os.write(cy.socket.fileno(), b"This is not a TLS record.")
        self.assert_logged("Cy", "disconnected: a TLS protocol error")

    def test_restart_is_logged_as_cause_for_connections_that_it_closes(self):
        self.server = self.start_server()
        ann = self.server.connect_admin("ann")
        WebSocketClient(self.server.connect("web")).log_in("bob")
        ann.send_lines("@restart")
        ann.expect("The server is back.")
        self.assert_logged("Bob", "disconnected: the server is restarting")
        ann.send_lines("quit")
        self.assert_logged("Ann", "left")
