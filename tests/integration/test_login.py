"""Account creation, login and session takeover over TCP connections."""

import os
import pty
import select
import socket
import subprocess

from harness import NAME_PROMPT, PASSWORD, TIMEOUT_SECONDS, WELCOME_MESSAGE, Client, ServerTest
from protocols import ECHO, GO_AHEAD, WILL, WONT


class Login(ServerTest):
    def test_two_players_can_talk_and_quit(self):
        server = self.start_server()
        ann, bob = server.connect_player("ann"), server.connect_player("bob")
        self.assertIn('You say, "Hello."', ann.run_commands("say Hello."))
        bob.expect('Ann says, "Hello."\r\n')
        bob.send_lines("quit")
        self.assertIn(b"Goodbye", bob.read_until_closed())
        ann.expect("Bob leaves the game.")

    def answer_password_prompt(self, client, prompt, answer):
        client.expect(WILL + ECHO + prompt + GO_AHEAD)
        client.send_lines(answer)
        self.assertEqual(client.expect(WONT + ECHO), b"")

    def test_prompts_create_character_and_hide_password(self):
        client = self.start_server().connect()
        client.expect(NAME_PROMPT + GO_AHEAD)
        client.send_lines("Ann")
        client.expect(b"(yes or no) " + GO_AHEAD)
        client.send_lines("yes")
        self.answer_password_prompt(client, b"Choose a password: ", PASSWORD)
        self.answer_password_prompt(client, b"And once more: ", PASSWORD)
        self.assertNotIn(PASSWORD.encode(), client.expect("Welcome, Ann."))
        self.assertNotIn(GO_AHEAD, client.sync())

    def test_echo_is_disabled_and_restored_at_each_password_attempt(self):
        server = self.start_server()
        server.connect_player("ann")
        client = server.connect()
        for password, expected in ("not-the-password", "That is not the password."), (PASSWORD, "Welcome back, Ann."):
            client.send_lines("ANN")
            self.answer_password_prompt(client, b"Password: ", password)
            client.expect(expected)

    def test_five_wrong_passwords_close_connection(self):
        server = self.start_server()
        server.connect_player("ann")
        client = server.connect()
        client.send_lines(*["connect ann not-the-password"] * 5, f"connect ann {PASSWORD}")
        output = client.read_until_closed()
        self.assertEqual(output.count(b"That is not the password."), 5)
        self.assertNotIn(WELCOME_MESSAGE, output)

    def test_lockout_survives_crash_and_applies_to_concurrent_attempts(self):
        server = self.start_server()
        server.connect_player("ann")
        for _ in range(10):  # Ten failures make the lockout last longer than the test.
            client = server.connect()
            client.send_lines("connect ann not-the-password")
            client.expect("That is not the password.")
        server.kill()
        server = self.start_server({"limits.rate": "on"})
        ann = server.connect()
        ann.send_lines(f"connect ann {PASSWORD}")
        ann.expect("Too many wrong passwords for that name.")

        bob = server.connect_player("bob")
        clients = [server.connect() for _ in range(20)]
        for client in clients:
            client.expect(NAME_PROMPT)
        for client in clients:
            client.send_lines("connect bob not-the-password")
        responses = [client.expect(NAME_PROMPT) for client in clients]
        self.assertTrue(any(b"Too many wrong passwords" in response for response in responses))
        self.assertEqual(bob.sync(), b"")

    def test_lines_sent_during_password_hashing_run_afterwards_in_order(self):
        server = self.start_server({"password.cost": "normal"})
        for login_command in "create", "connect":
            client = server.connect()
            client.send_lines(f"{login_command} ann {PASSWORD}", "think one", "think two")
            client.send_lines("think three")
            for text in WELCOME_MESSAGE, "You think: one", "You think: two", "You think: three":
                client.expect(text)

    def test_disconnect_or_shutdown_during_password_hashing_is_safe(self):
        server = self.start_server({"password.cost": "normal"})
        for number in range(8):
            client = server.connect()
            client.send_lines(f"create ann{number} {PASSWORD}")
            if number % 2:
                client.close()
        server.connect_player("bob")
        client = server.connect()
        client.send_lines(f"create cat {PASSWORD}")
        client.expect(NAME_PROMPT)
        server.stop()
        self.assertIn(b"The server is stopping.", client.read_until_closed())

    def test_second_login_takes_over_character(self):
        server = self.start_server()
        first, bob = server.connect_player("ann"), server.connect_player("bob")
        second = server.connect_player("ann", "connect")
        self.assertIn(b"You have connected from somewhere else", first.read_until_closed())
        second.send_lines("say Still here.")
        self.assertEqual(bob.expect('Ann says, "Still here."'), b"")

    def test_half_closed_client_receives_all_output(self):
        client = self.start_server().connect()
        client.send_lines(f"create ann {PASSWORD}", *[f"think {number}" for number in range(500)])
        client.socket.shutdown(socket.SHUT_WR)
        self.assertTrue(client.read_until_closed().endswith(b"".join(b"You think: %d\r\n" % n for n in range(500))))

    def test_real_telnet_client_hides_password_and_survives_interrupt(self):
        server = self.start_server()
        bob = server.connect_player("bob")
        server.connect_player("ann").run_commands("say Ready.")
        terminal = TerminalClient(self, ["telnet", "127.0.0.1", str(server.port)])
        terminal.expect(NAME_PROMPT)
        terminal.send(b"ann\r")
        self.assertIn(b"ann", terminal.expect("Password: "))
        terminal.send(PASSWORD.encode() + b"\r")
        self.assertNotIn(PASSWORD.encode(), terminal.expect("Welcome back, Ann."))
        terminal.send("say café\r".encode())
        self.assertIn("say café".encode(), terminal.expect('You say, "café"'))
        bob.expect('Ann says, "café"')
        terminal.send(b"\x03")
        terminal.expect("^C")
        terminal.send(b"quit\r")
        terminal.expect("Connection closed by foreign host.")


class TerminalClient(Client):
    """Runs `command` on a pseudo-terminal, and exposes that terminal through the Client interface."""

    def __init__(self, test, command):
        self.master_fd, slave_fd = pty.openpty()
        self.buffer = b""
        process = subprocess.Popen(["setsid", "--ctty", *command], stdin=slave_fd, stdout=slave_fd, stderr=slave_fd)
        os.close(slave_fd)
        test.addCleanup(os.close, self.master_fd)
        test.addCleanup(process.wait, TIMEOUT_SECONDS)
        test.addCleanup(process.kill)

    def send(self, data):
        os.write(self.master_fd, data)

    def receive(self):
        readable, _, _ = select.select([self.master_fd], [], [], TIMEOUT_SECONDS)
        data = os.read(self.master_fd, 4096) if readable else b""
        self.buffer += data
        return bool(data)
