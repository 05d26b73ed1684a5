"""Moderation features that need a real address, a password prompt or the log.

Every address in 127.0.0.0/8 is a loopback address, so a client can bind to any of them.
"""

from harness import NAME_PROMPT, PASSWORD, WELCOME_MESSAGE, ServerTest
from protocols import ECHO, WILL

NEW_PASSWORD = "short-blue-teapot"


class Moderation(ServerTest):
    def attempt_login(self, server, line, expected, source_address=None):
        """Sends `line` on a new connection, waits for `expected`, and returns the client."""
        client = server.connect(source_address=source_address)
        client.send_lines(line)
        client.expect(expected)
        return client

    def test_address_range_ban_survives_crash_until_removed(self):
        server = self.start_server()
        ann, bob = server.connect_admin("Ann"), server.connect_player("Bob", source_address="127.0.1.9")
        self.assertIn("127.0.1.9", ann.run_commands("@sessions bob"))
        self.assertIn("shut you out", ann.run_commands("@ban 127.0.0.0/8"))
        self.assertIn("127.0.1.0/24 is banned", ann.run_commands("@ban 127.0.1.77/24 1d spam"))
        self.assertIn(b"banned you for 1d (spam)", bob.read_until_closed())
        server.kill()
        server = self.start_server()
        self.assertIn(b"Your address is banned", server.connect(source_address="127.0.1.200").read_until_closed())
        server.connect_player("Bob", "connect", source_address="127.0.2.1")
        server.connect_player("Ann", "connect").run_commands("@unban 127.0.1.0/24")
        server.connect_player("Cat", source_address="127.0.1.9")

    def test_ban_reason_is_shown_only_after_correct_password(self):
        server = self.start_server()
        server.connect_player("Bob")
        server.connect_admin("Ann").run_commands("@ban Bob cheating")
        client = server.connect()
        client.send_lines("connect Bob guessing")
        self.assertNotIn(b"cheating", client.expect("not the password") + client.expect(NAME_PROMPT))
        client.send_lines(f"connect Bob {PASSWORD}")
        self.assertIn(b"That character is banned (cheating).", client.read_until_closed())

    def test_closed_registration_allows_only_admin_to_create_accounts(self):
        server = self.start_server()
        ann, client_at_prompt = server.connect_admin("Ann"), self.attempt_login(
            server, "create Dan", "Choose a password"
        )
        ann.run_commands("@registration closed ask Ann")
        client_at_prompt.send_lines(PASSWORD, PASSWORD)
        client_at_prompt.expect("not taking new players (ask Ann).")
        for line in f"create Bob {PASSWORD}", "Bob":
            self.attempt_login(server, line, "not taking new players")
        self.assertIn("Bob can now log in.", self.run_password_command(ann, "@register bob", PASSWORD, PASSWORD))
        server.connect_player("Bob", "connect")
        ann.run_commands("@registration open")
        server.connect_player("Cat")

    def run_password_command(self, client, command, *answers):
        """Sends `command`, then sends `answers` at its password prompts. Returns the output."""
        client.send_lines(command)
        client.expect(WILL + ECHO)
        client.send_lines(*answers)
        return client.sync().decode(errors="replace")

    def test_password_change_requires_old_password(self):
        server = self.start_server()
        bob = server.connect_player("Bob")
        self.assertIn("not the password", self.run_password_command(bob, "@password", "guessing"))
        self.assertIn(
            "Nothing has changed",
            self.run_password_command(bob, "@password", PASSWORD, NEW_PASSWORD, "mismatched-password", ""),
        )
        self.assertIn(
            "Bob has a new password", self.run_password_command(bob, "@password", PASSWORD, NEW_PASSWORD, NEW_PASSWORD)
        )
        server.kill()
        server = self.start_server()
        self.attempt_login(server, f"connect Bob {PASSWORD}", "not the password")
        self.attempt_login(server, f"connect Bob {NEW_PASSWORD}", WELCOME_MESSAGE)

    def test_password_reset_disconnects_account_session(self):
        server = self.start_server()
        ann, bob = server.connect_admin("Ann"), server.connect_player("Bob")
        self.assertIn("is for admins", bob.run_commands("@resetpassword Ann"))
        self.run_password_command(ann, "@resetpassword bob", NEW_PASSWORD, NEW_PASSWORD)
        self.assertIn(b"An admin has changed your password", bob.read_until_closed())
        self.attempt_login(server, f"connect Bob {NEW_PASSWORD}", WELCOME_MESSAGE)

    def test_per_address_login_and_account_limits_survive_crash(self):
        limits = {"limits.rate": "on", "limits.accounts_per_hour": 2, "limits.logins_per_minute": 1}
        server = self.start_server(limits)
        server.connect_player("Ann")
        server.connect_player("Bob")
        self.attempt_login(server, "connect Ann guessing", "not the password")
        server.kill()
        server = self.start_server(limits)
        self.attempt_login(server, f"create Cat {PASSWORD}", "Too many new characters from your address. Try again in ")
        self.attempt_login(server, f"connect Bob {PASSWORD}", "Too many logins from your address.")
        server.connect_player("Cat", source_address="127.0.0.2")
        server.connect_player("Bob", "connect", source_address="127.0.0.2")

    def test_log_records_admin_commands_and_omits_secrets(self):
        server = self.start_server({"log.level": "debug", "log.audit_file": "audit.log"})
        ann, bob = server.connect_admin("Ann"), server.connect_player("Bob")
        self.attempt_login(server, "connect Bob secret-guess", "not the password")
        self.attempt_login(server, "secret-typed-as-a-name", "A name is")
        self.run_password_command(ann, "@password", PASSWORD, NEW_PASSWORD, NEW_PASSWORD)
        bob.run_commands("@broadcast secret")
        ann.run_commands(
            "tell bob secret",
            "say secret",
            "mail bob secret",
            "@password secret",
            "@register Cy secret",
            "@resetpassword Bob secret",
            "@tell bob secret",
            "@role Bob builder",
        )
        bob.run_commands("@eval return 1")
        log, audit_log = server.read_log(), (self.directory / "audit.log").read_text()
        for secret in "secret", PASSWORD, NEW_PASSWORD, server.claim_command.split()[1]:
            self.assertNotIn(secret, log)
        self.assertIn("warning: Someone (127.0.0.1): wrong password for Bob\n", log)
        self.assertIn("audit: Ann (127.0.0.1): @role Bob builder\n", audit_log)
        self.assertIn("audit: Bob (127.0.0.1): was refused @eval return 1\n", audit_log)
        self.assertEqual(audit_log.splitlines(), [line for line in log.splitlines() if " audit: " in line])
        self.assertEqual((self.directory / "audit.log").stat().st_mode & 0o777, 0o600)

    def test_audit_entries_are_logged_at_error_level(self):
        server = self.start_server({"log.level": "error"})
        server.connect_admin("Ann")
        self.assertRegex(server.read_log(), r"\A\S+ audit: Ann .*admin.*\n\Z")
        self.assertIn(
            "log.audit_file",
            self.run_expecting_failure(self.build_serve_arguments({"log.audit_file": "gone/audit.log"})),
        )
