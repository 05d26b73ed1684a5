"""Client-side support for telnet options, GMCP, compression, TLS, HTTP and WebSocket."""

import json
import re
import ssl
import struct
import subprocess
import zlib

from harness import Client

DO, DONT, WILL, WONT, SB, SE = b"\xff\xfd", b"\xff\xfe", b"\xff\xfb", b"\xff\xfc", b"\xff\xfa", b"\xff\xf0"
GO_AHEAD, END_OF_RECORD = b"\xff\xf9", b"\xff\xef"
ECHO, SGA, TTYPE, EOR, CHARSET, MSSP, MCCP2, GMCP = (bytes([code]) for code in (1, 3, 24, 25, 42, 70, 86, 201))
WEBSOCKET_HEADERS = {
    "Connection": "keep-alive, Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def encode_gmcp(package, data=None):
    return SB + GMCP + package.encode() + (b"" if data is None else b" " + json.dumps(data).encode()) + SE


def parse_gmcp_messages(output):
    matches = re.findall(SB + GMCP + rb"([\w.]+) ?(.*?)" + SE, output)
    return [(package.decode(), json.loads(data) if data else None) for package, data in matches]


def subscribe_gmcp(client, *packages):
    """Enables GMCP, subscribes to `packages`, and returns the messages that the server sends in response."""
    client.send(DO + GMCP + encode_gmcp("Core.Supports.Set", [f"{package} 1" for package in packages]))
    return collect_gmcp_messages(client)


def collect_gmcp_messages(client, *lines):
    """Runs `lines` and returns the unconsumed GMCP messages as (package, data) pairs."""
    client.send_lines(*lines)
    # Status packages are published at the end of a turn, so they can follow the output of the first sync.
    return parse_gmcp_messages(client.sync() + client.sync())


def make_certificate(directory, hostname):
    """Writes a self-signed certificate for `hostname` and its key to `directory`. Returns the tls.* settings."""
    certificate, key = directory / "certificate.pem", directory / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    command += [
        "-subj",
        f"/CN={hostname}",
        "-addext",
        f"subjectAltName=DNS:{hostname}",
        "-out",
        certificate,
        "-keyout",
        key,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return {"tls.certificate": certificate, "tls.key": key}


def start_tls(client, certificate, hostname):
    client.socket = ssl.create_default_context(cafile=certificate).wrap_socket(client.socket, server_hostname=hostname)
    return client


def encode_http_request(path, headers=(), method="GET"):
    headers = {"Host": "localhost", **dict(headers)}
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()


def encode_websocket_frame(payload, first_byte=0x82, length=None):
    """Returns a frame with an all-zero mask. `first_byte` is FIN and the opcode; `length` overrides the real length."""
    length = len(payload) if length is None else length
    size = bytes([0x80 | length]) if length < 126 else b"\xfe" + struct.pack("!H", length % 65536)
    return bytes([first_byte]) + (size if length < 65536 else b"\xff" + struct.pack("!Q", length)) + bytes(4) + payload


class LayeredClient(Client):
    """Wraps the client `inner`, and passes the bytes that it receives through the subclass's `decode` method."""

    def __init__(self, inner):
        self.inner, self.socket, self.buffer, self.sync_count = inner, inner.socket, b"", inner.sync_count + 1000

    def receive(self):
        is_open = bool(self.inner.buffer) or self.inner.receive()
        data, self.inner.buffer = self.inner.buffer, b""
        self.buffer += self.decode(data)
        return is_open


class CompressedClient(LayeredClient):
    """Negotiates MCCP2 and decompresses the output. `wire_bytes` counts the compressed bytes received."""

    def __init__(self, inner):
        inner.send(DO + MCCP2)
        inner.expect(SB + MCCP2 + SE)
        super().__init__(inner)
        self.stream, self.wire_bytes = zlib.decompressobj(), 0

    def send(self, data):
        self.inner.send(data)

    def decode(self, data):
        self.wire_bytes += len(data)
        return data if self.stream.eof else self.stream.decompress(data) + self.stream.unused_data


class WebSocketClient(LayeredClient):
    """Carries telnet over WebSocket. `control_frames` collects (first byte, payload) of each non-binary frame."""

    def __init__(self, inner, headers=()):
        inner.send(encode_http_request("/socket", {**WEBSOCKET_HEADERS, **dict(headers)}))
        self.response = inner.expect("\r\n\r\n").decode()
        super().__init__(inner)
        self.partial_frame, self.control_frames = b"", []

    def send(self, data):
        self.inner.send(encode_websocket_frame(data))

    def decode(self, data):
        self.partial_frame += data
        stream = b""
        while len(self.partial_frame) >= 2:
            start = {126: 4, 127: 10}.get(self.partial_frame[1], 2)
            end = start + int.from_bytes(self.partial_frame[2:start] if start > 2 else self.partial_frame[1:2], "big")
            if len(self.partial_frame) < end:
                break
            if self.partial_frame[0] == 0x82:
                stream += self.partial_frame[start:end]
            else:
                self.control_frames.append((self.partial_frame[0], self.partial_frame[start:end]))
            self.partial_frame = self.partial_frame[end:]
        return stream

    def read_close_codes(self):
        self.read_until_closed()
        return [int.from_bytes(payload[:2], "big") for first_byte, payload in self.control_frames if first_byte == 0x88]
