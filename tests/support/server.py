"""A static web server on loopback that logs what it is asked and misbehaves on demand.

    with Server(site) as server:
        server.inject(status(503), "packs/*", times=2)
        run("update", "--feed", server.url + "feed.json")
        assert server.sent("packs/*") < 20_000

A fault is a function that edits the correct reply before it is sent. Patterns are fnmatch patterns
over the decoded path below the root, so "*" crosses "/".
"""

import contextlib
import email.utils
import fnmatch
import gzip
import http.server
import io
import os
import random
import re
import socket
import socketserver
import threading
import time
import urllib.parse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from email.message import Message
from pathlib import Path
from typing import Any, BinaryIO, Self

from support.machine import reserve_port, wait_until


@dataclass
class Request:
    """A line of the log. It is added on arrival, and `sent` grows as the body goes out."""

    method: str
    target: str  # as it came, escapes and query included
    path: str  # decoded, without the leading "/"
    headers: Message
    connection: int  # the client's port
    status: int = 0
    sent: int = 0
    time: float = field(default_factory=time.monotonic)


@dataclass
class Reply:
    """What is about to be sent: `length` bytes of `source` from `offset`."""

    request: Request
    status: int = 404
    headers: dict[str, str] = field(default_factory=dict)
    source: BinaryIO = field(default_factory=io.BytesIO)
    offset: int = 0
    length: int = 0
    sized: bool = True  # otherwise the body is chunked
    silent: bool = False  # close the connection without a word
    drop_at: int | None = None
    hold_at: int | None = None  # wait there for `released`, the client's hang-up or the end
    released: threading.Event = field(default_factory=threading.Event)
    rate: int = 0
    endless: bool = False

    def read(self) -> bytes:
        self.source.seek(self.offset)
        return self.source.read(self.length)

    def set_body(self, body: bytes) -> None:
        self.source.close()
        self.source, self.offset, self.length = io.BytesIO(body), 0, len(body)

    def set_range(self, first: int = 0, last: int | None = None) -> None:
        """Sends that part of the file with 206, or with no `last` all of it with 200."""
        size = self.source.seek(0, os.SEEK_END)
        self.headers.pop("Content-Range", None)
        if last is None:
            self.status, self.offset, self.length = 200, 0, size
        elif first >= size:
            self.status, self.length = 416, 0
            self.headers["Content-Range"] = f"bytes */{size}"
        else:
            last = min(last, size - 1)
            self.status, self.offset, self.length = 206, first, last - first + 1
            self.headers["Content-Range"] = f"bytes {first}-{last}/{size}"


Fault = Callable[[Reply], None]


def status(code: int, body: bytes = b"", **headers: str) -> Fault:
    """Answers with `code` instead. Write Retry-After as Retry_After."""

    def apply(reply: Reply) -> None:
        reply.status = code
        reply.headers = {name.replace("_", "-"): value for name, value in headers.items()}
        reply.set_body(body)

    return apply


def web_page() -> Fault:
    """A captive portal."""
    page = b"<!DOCTYPE html>\n<html><body><h1>Sign in to the hotel's Wi-Fi</h1></body></html>\n"
    return status(200, page, Content_Type="text/html; charset=utf-8")


def redirect(base: str, code: int = 302) -> Fault:
    """Sends the client to the same path below the URL `base`."""
    return lambda reply: status(code, Location=base + reply.request.target[1:])(reply)


def header(name: str, value: str | None) -> Fault:
    """Sets a header, or removes it."""

    def apply(reply: Reply) -> None:
        reply.headers.pop(name, None)
        if value is not None:
            reply.headers[name] = value

    return apply


def hang_up() -> Fault:
    """Closes the connection without answering."""
    return lambda reply: setattr(reply, "silent", True)


def drop(after: int) -> Fault:
    """Closes the connection after that many bytes of the body."""
    return lambda reply: setattr(reply, "drop_at", after)


def stall(after: int = 0, until: threading.Event | None = None) -> Fault:
    """Falls silent after that many bytes of the body, and goes on if `until` is set."""

    def apply(reply: Reply) -> None:
        reply.hold_at = after
        reply.released = until or reply.released

    return apply


def hold_past(limit: int, until: threading.Event) -> Fault:
    """Lets `limit` bytes through over all replies, and holds the rest but for small replies."""
    lock, left = threading.Lock(), [limit]

    def apply(reply: Reply) -> None:
        with lock:
            allowed = min(reply.length, left[0]) if reply.length > 100_000 else reply.length
            left[0] = max(left[0] - allowed, 0)
        if allowed < reply.length:
            stall(allowed, until)(reply)

    return apply


def trickle(rate: int = 20) -> Fault:
    """Sends this body at `rate` bytes a second."""
    return lambda reply: setattr(reply, "rate", rate)


def unsized() -> Fault:
    """Gives no Content-Length."""
    return lambda reply: setattr(reply, "sized", False)


def endless() -> Fault:
    """Follows the body with bytes that never end."""

    def apply(reply: Reply) -> None:
        reply.sized, reply.endless = False, True

    return apply


def ignore_range() -> Fault:
    """A server without Range support."""

    def apply(reply: Reply) -> None:
        reply.headers.pop("Accept-Ranges", None)
        if reply.status in (206, 416):
            reply.set_range()

    return apply


def other_range(shift: int) -> Fault:
    """Answers a range with one that starts `shift` bytes away, and says so truly."""

    def apply(reply: Reply) -> None:
        if reply.status == 206:
            reply.set_range(max(reply.offset + shift, 0), reply.offset + reply.length - 1)

    return apply


def short_range(most: int) -> Fault:
    """Answers a range with no more than its first `most` bytes, and says so truly."""

    def apply(reply: Reply) -> None:
        if reply.status == 206:
            reply.set_range(reply.offset, reply.offset + min(reply.length, most) - 1)

    return apply


def corrupt() -> Fault:
    """Flips a byte in the middle of the body."""

    def apply(reply: Reply) -> None:
        body = bytearray(reply.read())
        if body:
            body[len(body) // 2] ^= 0xFF
        reply.set_body(bytes(body))

    return apply


def stale(content: bytes) -> Fault:
    """A cache that holds `content`, until a client asks to go past it."""

    def apply(reply: Reply) -> None:
        if "no-cache" not in reply.request.headers.get("Cache-Control", ""):
            status(200, content)(reply)

    return apply


def compress() -> Fault:
    """Sends the whole file with Content-Encoding: gzip, asked for or not."""

    def apply(reply: Reply) -> None:
        if reply.status in (200, 206):
            reply.set_range()
            reply.set_body(gzip.compress(reply.read(), 1))
            reply.headers["Content-Encoding"] = "gzip"

    return apply


def random_faults(seed: int, chance: float = 0.2) -> Fault:
    """Passing faults that a client must ride out: never more than two in a row for one path."""
    dice, lock = random.Random(seed), threading.Lock()
    streaks: dict[str, int] = {}

    def apply(reply: Reply) -> None:
        path = reply.request.path
        with lock:
            if streaks.get(path, 0) >= 2 or dice.random() >= chance:
                streaks[path] = 0
                return
            streaks[path] = streaks.get(path, 0) + 1
            cut = drop(dice.randrange(reply.length + 1))
            faults = [status(503), status(429), hang_up(), cut, ignore_range(), other_range(-7)]
            # Nothing protects a manifest from damage, so only objects and files get any.
            if not re.search(r"(?i)\.(txt|json|xml)$", path):
                faults.append(corrupt())
            dice.choice(faults)(reply)

    return apply


@dataclass
class Rule:
    fault: Fault
    pattern: str
    method: str | None
    skip: int
    times: int | None
    hits: int = 0  # how many replies it has edited

    def takes(self, request: Request) -> bool:
        if not fnmatch.fnmatchcase(request.path, self.pattern):
            return False
        if self.method not in (None, request.method) or self.hits == self.times:
            return False
        self.skip -= 1
        self.hits += self.skip < 0
        return self.skip < 0


class Server:
    """Serves `root` at `url` from construction until close(). `rate` may be changed at any time."""

    def __init__(self, root: Path | str, rate: int = 0) -> None:
        self.root = Path(root)
        self.rate = rate  # bytes a second over all connections; 0 is no limit
        self.log: list[Request] = []
        self._rules: list[Rule] = []
        self._lock = threading.Lock()
        self._free_at = 0.0
        self._listener: _Listener | None = None
        self._reservation = reserve_port()
        self.port: int = self._reservation.getsockname()[1]
        self.start()
        self.url = f"http://127.0.0.1:{self.port}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._reservation.close()

    def start(self) -> None:
        """Comes back on the same port after close()."""
        self._listener = _Listener(self)
        threading.Thread(target=self._listener.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        """Refuses new connections and cuts the open ones."""
        if self._listener:
            self._listener.stop()
            self._listener = None

    def inject(
        self,
        fault: Fault,
        pattern: str = "*",
        times: int | None = None,
        skip: int = 0,
        method: str | None = None,
    ) -> Rule:
        """Applies `fault` to matching requests: not to the first `skip`, then `times` or always."""
        rule = Rule(fault, pattern, method, skip, times)
        with self._lock:
            self._rules.append(rule)
        return rule

    def heal(self) -> None:
        """Switches every fault off."""
        with self._lock:
            self._rules.clear()

    def requests(self, pattern: str = "*", method: str | None = None) -> list[Request]:
        found = [r for r in list(self.log) if fnmatch.fnmatchcase(r.path, pattern)]
        return [r for r in found if method in (None, r.method)]

    def sent(self, pattern: str = "*") -> int:
        """The bytes of bodies."""
        return sum(request.sent for request in self.requests(pattern))

    def wait_for_bytes(self, count: int, pattern: str = "*") -> None:
        wait_until(lambda: self.sent(pattern) >= count)

    def _answer(self, request: Request) -> Reply:
        reply = _look_up(self.root, request)
        with self._lock:
            self.log.append(request)
            faults = [rule.fault for rule in self._rules if rule.takes(request)]
        for fault in faults:
            fault(reply)
        request.status = 0 if reply.silent else reply.status
        return reply

    def _pace(self, size: int) -> None:
        if rate := self.rate:
            with self._lock:
                now = time.monotonic()
                self._free_at = max(self._free_at, now) + size / rate
                delay = self._free_at - now
            time.sleep(delay)


def _look_up(root: Path, request: Request) -> Reply:
    path = root / request.path
    if ".." in request.path.split("/") or request.path.startswith("/") or not path.is_file():
        return Reply(request)

    reply = Reply(request, source=path.open("rb"))
    info = os.fstat(reply.source.fileno())
    etag = f'"{info.st_mtime_ns:x}-{info.st_size:x}"'
    modified = email.utils.formatdate(info.st_mtime, usegmt=True)
    reply.headers = {"Accept-Ranges": "bytes", "ETag": etag, "Last-Modified": modified}
    wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
    if request.headers.get("If-None-Match") == etag:
        reply.status = 304
    elif wanted and request.headers.get("If-Range", etag) in (etag, modified):
        reply.set_range(int(wanted[1]), int(wanted[2] or info.st_size))
    else:
        reply.set_range()
    return reply


class _Listener(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, owner: Server) -> None:
        super().__init__(("127.0.0.1", owner.port), _Handler)
        self.owner = owner
        self.clients: set[socket.socket] = set()

    def process_request(self, request: Any, client_address: Any) -> None:
        self.clients.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self.clients.discard(request)
        super().close_request(request)

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
        for client in list(self.clients):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Listener

    def log_message(self, *_: Any, **__: Any) -> None:
        pass

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_GET(self) -> None:
        # Like S3, this reads a bare "+" as a space.
        path = urllib.parse.unquote_plus(urllib.parse.urlsplit(self.path).path)[1:]
        request = Request(self.command, self.path, path, self.headers, self.client_address[1])
        reply = self.server.owner._answer(request)
        with reply.source:
            if reply.silent:
                self.close_connection = True
                return
            self._send_headers(reply)
            if self.command == "GET":
                self._send_body(reply)

    def _send_headers(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if reply.sized:
            self.send_header("Content-Length", str(reply.length))
        else:
            self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def _send_body(self, reply: Reply) -> None:
        for block in self._blocks(reply):
            self.server.owner._pace(len(block))
            reply.request.sent += len(block)
            self.wfile.write(block if reply.sized else b"%x\r\n%b\r\n" % (len(block), block))
            if reply.rate:
                time.sleep(len(block) / reply.rate)
        if not reply.sized and not self.close_connection:
            self.wfile.write(b"0\r\n\r\n")

    def _blocks(self, reply: Reply) -> Iterator[bytes]:
        reply.source.seek(reply.offset)
        done = 0
        while done < reply.length:
            if done == reply.drop_at or (done == reply.hold_at and not self._hold(reply)):
                self.close_connection = True
                return
            rate = reply.rate or self.server.owner.rate
            ends = [reply.length, done + (rate // 100 + 1 if rate else 1 << 18)]
            ends += [mark for mark in (reply.drop_at, reply.hold_at) if mark and mark > done]
            block = reply.source.read(min(ends) - done)
            if not block:
                raise ConnectionAbortedError("the file shrank")
            done += len(block)
            yield block
        self.close_connection |= reply.endless
        while reply.endless and reply.drop_at is None:
            yield b"x" * (1 << 16)

    def _hold(self, reply: Reply) -> bool:
        while not reply.released.wait(0.02):
            with contextlib.suppress(BlockingIOError):
                if not self.connection.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT):
                    return False
        return True
