"""Resource limits: one client cannot delay other clients or use unbounded memory."""

import re
import socket
import struct
import threading
from contextlib import suppress

from harness import ServerTest, wait_until

LONG_SAY_COMMAND = "say " + "la " * 5000


class Limits(ServerTest):
    def flood_until(self, speaker, condition):
        for _ in range(400):
            if condition():
                return
            self.assertEqual(speaker.run_commands(*[LONG_SAY_COMMAND] * 10).count("You say"), 10)
        self.fail("The condition is still false after 60 MB of output.")

    def test_client_that_stops_reading_is_disconnected_while_others_continue(self):
        server = self.start_server()
        ann, non_reader = server.connect_player("ann"), server.connect_player("deaf", receive_buffer_bytes=4096)
        self.flood_until(ann, lambda: "it has stopped reading" in server.read_log())
        wait_until(lambda: "1 player online" in ann.run_commands("who"), "the connection to close")
        self.assertIn(b"Ann says", non_reader.read_until_closed())

    def fill_output_queue(self):
        """Sends a player more output than the kernel buffers. Returns the server, the speaker and that player."""
        server = self.start_server({"limits.output_bytes": 64 << 20})
        ann, slow_reader = server.connect_player("ann"), server.connect_player("slow", receive_buffer_bytes=4096)
        for _ in range(60):
            ann.run_commands(*[LONG_SAY_COMMAND] * 10)
        return server, ann, slow_reader

    def test_connection_reset_with_queued_output_is_logged_once(self):
        server, ann, slow_reader = self.fill_output_queue()
        slow_reader.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        slow_reader.close()
        wait_until(lambda: "1 player online" in ann.run_commands("who"), "the connection to close")
        server.stop()
        self.assertEqual(server.read_log().count("Slow (127.0.0.1): disconnected: "), 1)

    def test_slow_reader_receives_all_output_before_close(self):
        _, ann, slow_reader = self.fill_output_queue()
        slow_reader.send_lines("quit")
        ann.expect("Slow leaves the game.")
        slow_reader.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        output = slow_reader.read_until_closed()
        self.assertEqual(output.count(b"Ann says"), 600)
        self.assertTrue(output.endswith(b"Goodbye. Everything is saved.\r\n"))

    def test_paste_larger_than_input_and_held_limits_runs_completely_in_order(self):
        ann = self.start_server({"limits.input_bytes": 1024, "limits.held_bytes": 1024}).connect_player("ann")
        sender = threading.Thread(target=ann.send_lines, args=[f"think {number}" for number in range(20_000)])
        sender.start()
        output = ann.expect("You think: 19999\r\n")
        sender.join()
        self.assertEqual([int(number) for number in re.findall(rb"\d+", output)], list(range(19_999)))

    def test_lines_over_rate_limit_are_delayed_with_notice(self):
        ann = self.start_server({"limits.rate": "on", "limits.commands_per_second": 20}).connect_player("ann")
        lines = [f"think {number}" for number in range(10)]

        def is_throttled():
            output = ann.run_commands(*lines)
            self.assertEqual(re.findall(r"think: (\d+)", output), list("0123456789"))
            return "You are sending over 20 lines a second." in output

        wait_until(is_throttled, "the rate limit notice")

    def test_throttled_client_does_not_delay_other_clients(self):
        server = self.start_server({"limits.rate": "on", "limits.commands_per_second": 1})
        ann, bob = server.connect_player("ann"), server.connect_player("bob")
        ann.send_lines(*["say again"] * 1000, "say last")
        ann.expect("You are sending over")
        bob.expect("again")
        self.assertNotIn(b"last", bob.sync())

    def test_connections_per_address_are_limited(self):
        server = self.start_server({"limits.rate": "on", "limits.connections_per_address": 2})
        ann, _ = server.connect_player("ann"), server.connect_player("bob")
        for _ in range(3):
            self.assertIn(b"too many connections from your address", server.connect().read_until_closed())
        ann.send_lines("quit")
        ann.read_until_closed()
        server.connect_player("cat")

    def test_login_timeout_does_not_apply_to_logged_in_players(self):
        server = self.start_server({"limits.login_seconds": 1})

        def try_log_in():
            with suppress(AssertionError):
                return server.connect_player(f"ann{len(server.clients)}")

        ann = wait_until(try_log_in, "a login to finish within limits.login_seconds")
        self.assertIn(b"at the login screen for too long", server.connect().read_until_closed())
        self.assertEqual(ann.run_commands("think still here"), "You think: still here\r\n")
