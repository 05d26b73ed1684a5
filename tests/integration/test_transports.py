"""The TLS, PROXY protocol, HTTP and WebSocket transports."""

import http.client
import socket
import ssl
import struct

from harness import NAME_PROMPT, PASSWORD, WELCOME_MESSAGE, ServerTest
from protocols import (
    WEBSOCKET_HEADERS,
    CompressedClient,
    WebSocketClient,
    encode_http_request,
    encode_websocket_frame,
    make_certificate,
    start_tls,
)

ONE_CONNECTION_PER_ADDRESS = {"limits.rate": "on", "limits.connections_per_address": 1}


def encode_proxy_v1_header(address):
    return f"PROXY TCP{6 if ':' in address else 4} {address} {address} 50000 4000\r\n".encode()


def encode_proxy_v2_header(address):
    address_block = socket.inet_aton(address) * 2 + struct.pack("!HH", 50000, 4000) + b"\x04\x00\x01\x00"
    return b"\r\n\r\n\0\r\nQUIT\n\x21\x11" + struct.pack("!H", len(address_block)) + address_block


class Tls(ServerTest):
    def connect_tls(self, hostname="first.example", service="tls", initial_data=b""):
        return start_tls(self.server.connect(service, initial_data), self.directory / "certificate.pem", hostname)

    def test_tls_port_is_closed_without_certificate(self):
        self.assertEqual(list(self.start_server().ports), ["telnet", "web"])

    def test_sighup_loads_new_certificate_and_rejects_invalid_one(self):
        self.server = self.start_server(make_certificate(self.directory, "first.example"))
        ann = CompressedClient(self.connect_tls().log_in("ann"))
        make_certificate(self.directory, "second.example")
        self.server.send_sighup("Reloaded the certificate")
        self.connect_tls("second.example").log_in("bob")
        (self.directory / "key.pem").write_text("half written")
        self.server.send_sighup("The certificate in use stays")
        self.connect_tls("second.example").log_in("cat")
        self.assertIn("Ann, Bob and Cat", ann.run_commands("who"))

    def test_invalid_certificate_or_key_fails_startup_with_cause(self):
        settings = make_certificate(self.directory, "first.example")
        (self.directory / "other").mkdir()
        other_key = make_certificate(self.directory / "other", "other.example")["tls.key"]
        self.assertIn(
            "the certificate's own",
            self.run_expecting_failure(self.build_serve_arguments({**settings, "tls.key": other_key})),
        )
        self.assertIn(
            "No such file",
            self.run_expecting_failure(self.build_serve_arguments({**settings, "tls.certificate": "missing.pem"})),
        )
        self.assertIn(
            "tls.certificate is not", self.run_expecting_failure(self.build_serve_arguments({"tls.key": other_key}))
        )

    def test_large_tls_transfer_completes_with_clean_shutdown(self):
        self.server = self.start_server(make_certificate(self.directory, "first.example"))
        ann = self.connect_tls().log_in("ann")
        ann.socket.suppress_ragged_eofs = False
        ann.send_lines(*["think " + "x" * 10_000] * 20, "quit")
        self.assertEqual(ann.read_until_closed().count(b"x"), 200_000)

    def test_client_without_tls_handshake_is_disconnected(self):
        self.server = self.start_server(
            {**make_certificate(self.directory, "first.example"), "limits.login_seconds": 1}
        )
        self.assertNotIn(
            NAME_PROMPT, self.server.connect("tls", f"create ann {PASSWORD}\r\n".encode()).read_until_closed()
        )
        self.assertEqual(self.server.connect("tls").read_until_closed(), b"")

    def test_proxy_tls_websocket_and_compression_work_together(self):
        self.server = self.start_server(
            {**make_certificate(self.directory, "first.example"), "proxy.addresses": "127.0.0.0/8"}
        )
        ann = WebSocketClient(self.connect_tls(service="web", initial_data=encode_proxy_v2_header("192.0.2.7"))).log_in(
            "ann"
        )
        self.assertIn("The Hall", CompressedClient(ann).run_commands("look"))
        with self.assertRaises((ssl.SSLError, ConnectionError)):
            self.connect_tls()


class Proxy(ServerTest):
    def test_proxy_header_address_is_used_for_connection_limits(self):
        self.server = self.start_server({**ONE_CONNECTION_PER_ADDRESS, "proxy.addresses": "192.0.2.1, 127.0.0.1"})
        self.server.connect("telnet", encode_proxy_v1_header("192.0.2.7")).log_in("ann")
        self.assertIn(
            b"too many", self.server.connect("telnet", encode_proxy_v2_header("192.0.2.7")).read_until_closed()
        )
        header_and_login = encode_proxy_v1_header("2001:db8::7") + f"create bob {PASSWORD}\r\n".encode()
        self.server.connect("telnet", header_and_login).expect(WELCOME_MESSAGE)
        bytewise_client = self.server.connect("telnet")
        bytewise_client.send_bytewise(encode_proxy_v2_header("192.0.2.8"))
        bytewise_client.expect(NAME_PROMPT)

    def test_trusted_proxy_must_send_valid_header(self):
        self.server = self.start_server({"proxy.addresses": "127.0.0.1"})
        for data in b"ann\r\n", b"PROXY TCP4 10.0.0.0/8 10.0.0.1 1 2\r\n", b"PROXY " + b"x" * 200:
            self.assertEqual(self.server.connect("telnet", data).read_until_closed(), b"")
        self.server.connect("telnet", b"PROXY UNKNOWN\r\n").expect(NAME_PROMPT)

    def test_proxy_headers_from_untrusted_address_are_ignored(self):
        self.server = self.start_server(
            {**ONE_CONNECTION_PER_ADDRESS, "proxy.addresses": "192.0.2.1", "web.proxies": "192.0.2.1"}
        )
        self.server.connect("telnet", encode_proxy_v1_header("192.0.2.7")).expect(NAME_PROMPT)
        self.assertIn(b"too many", self.server.connect("telnet").read_until_closed())
        forwarded = encode_http_request("/socket", {**WEBSOCKET_HEADERS, "X-Forwarded-For": "192.0.2.8"})
        self.assertEqual(self.server.connect("web", forwarded).read_until_closed(), b"")

    def test_last_forwarded_for_address_identifies_client(self):
        self.server = self.start_server({**ONE_CONNECTION_PER_ADDRESS, "web.proxies": "127.0.0.1"})
        for address in "192.0.2.7", "192.0.2.8":
            WebSocketClient(self.server.connect("web"), {"X-Forwarded-For": address}).expect(NAME_PROMPT)
        forged = WebSocketClient(self.server.connect("web"), {"X-Forwarded-For": "192.0.2.9, 192.0.2.7"})
        self.assertIn(b"too many", forged.read_until_closed())


class Web(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.start_server({"web.hosts": "game.example", "web.origins": "https://friend.example/"})

    def get_status(self, data):
        return int(self.server.connect("web", data).expect("\r\n").split()[1])

    def test_embedded_files_are_served_with_strict_content_security_policy(self):
        browser = http.client.HTTPConnection("127.0.0.1", self.server.ports["web"])
        self.addCleanup(browser.close)

        def send_request(method, path, **headers):
            browser.request(method, path, headers=headers)
            response = browser.getresponse()
            return response, response.read()

        page, body = send_request("GET", "/?from=somewhere")
        self.assertIn(b"<!doctype html>", body)
        self.assertIn("default-src 'none'", page.headers["Content-Security-Policy"])
        self.assertNotIn("unsafe", page.headers["Content-Security-Policy"])
        self.assertEqual(send_request("GET", "/", **{"If-None-Match": page.headers["ETag"]})[0].status, 304)
        self.assertEqual(send_request("HEAD", "/")[0].headers["Content-Length"], str(len(body)))
        editor, body = send_request("GET", "/codemirror/lib/codemirror.js")
        self.assertEqual((editor.headers.get_content_type(), b"CodeMirror" in body), ("text/javascript", True))
        for path in "/../game.db", "/%2e%2e/game.db", "/codemirror/":
            self.assertEqual(send_request("GET", path)[0].status, 404)

    def test_invalid_http_requests_are_rejected(self):
        self.assertEqual(self.get_status(encode_http_request("/", {"Cookie": "x" * 8000})), 200)
        self.assertEqual(self.get_status(encode_http_request("/", {"Cookie": "x" * 8200})), 431)
        self.assertEqual(self.get_status(encode_http_request("/", method="POST")), 405)
        self.assertEqual(self.get_status(encode_http_request("/", {"Content-Length": "5"}) + b"hello"), 400)
        self.assertEqual(self.get_status(b"look\r\n"), 400)
        self.assertEqual(self.get_status(encode_http_request("/socket")), 426)
        self.assertEqual(
            self.server.connect("web", encode_http_request("/") * 50).read_until_closed().count(b"HTTP/1.1 200"), 1
        )

    def test_only_allowed_host_headers_are_served(self):
        for host in "localhost:4001", "192.0.2.7", "[2001:db8::7]:80", "GAME.example:4001":
            self.assertEqual(self.get_status(encode_http_request("/", {"Host": host})), 200, host)
        for host in "evil.example", "game.example.evil.example", "127.0.0.1.evil.example":
            self.assertEqual(
                self.get_status(encode_http_request("/socket", {**WEBSOCKET_HEADERS, "Host": host})), 421, host
            )

    def test_only_same_origin_and_allowed_origins_can_open_websocket(self):
        for origin, status in {
            "http://localhost": 101,
            "https://friend.example": 101,
            "http://friend.example": 403,
            "http://localhost:8080": 403,
            "http://localhost.evil.example": 403,
            "null": 403,
        }.items():
            self.assertEqual(
                self.get_status(encode_http_request("/socket", {**WEBSOCKET_HEADERS, "Origin": origin})), status, origin
            )

    def test_websocket_carries_telnet_in_fragmented_frames(self):
        headers = {"Sec-WebSocket-Protocol": "x, telnet.mudstandards.org"}
        ann = WebSocketClient(self.server.connect("web"), headers).log_in("ann")
        self.assertIn("Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", ann.response)
        self.assertIn("Protocol: telnet.mudstandards.org", ann.response)
        ann.inner.send_bytewise(
            encode_websocket_frame(b"think ", 0x01)
            + encode_websocket_frame(b"ping", 0x89)
            + encode_websocket_frame(b"so\r\n", 0x80)
        )
        self.assertEqual(ann.sync(), b"You think: so\r\n")
        self.assertEqual(ann.control_frames, [(0x8A, b"ping")])
        ann.send_lines("quit")
        self.assertEqual(ann.read_close_codes(), [1000])

    def test_invalid_websocket_frames_close_connection(self):
        payload = b"\0" * 50_000
        oversized_message = (
            encode_websocket_frame(payload, 0x02)
            + encode_websocket_frame(payload, 0x00)
            + encode_websocket_frame(b"\0", 0x00, len(payload))
        )
        for data, code in (
            (encode_websocket_frame(b"x", length=1 << 40), 1009),
            (oversized_message, 1009),
            (b"\x82\x01x", 1002),
        ):
            client = WebSocketClient(self.server.connect("web"))
            client.expect(NAME_PROMPT)
            client.inner.send(data)
            self.assertEqual(client.read_close_codes(), [code])

    def test_shutdown_closes_websocket_with_code_1001(self):
        ann = WebSocketClient(self.server.connect("web")).log_in("ann")
        self.server.connect("web", b"GET / HT")
        self.server.stop()
        self.assertEqual(ann.read_close_codes(), [1001])
