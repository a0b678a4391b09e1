"""What every measurement needs: nginx behind the simulated link, and a stopwatch for commands."""

import contextlib
import dataclasses
import os
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from link import Link, open_link

Command = Sequence[str | Path]

LARGE_FILE_SIZE = 1_000_000

NGINX_CONF = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {{ worker_connections 1024; }}
http {{
  log_format line $status;
  access_log requests.log line;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  sendfile on;
  keepalive_requests 1000000;
  server {{
    listen 127.0.0.1:{http};
    listen 127.0.0.1:{http2} ssl http2;
    ssl_certificate certificate.pem;
    ssl_certificate_key key.pem;
    root www;
  }}
}}
"""


@dataclasses.dataclass
class Cost:
    seconds: float
    peak_bytes: int = 0
    wire_bytes: int = 0
    requests: int = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds,
            max(self.peak_bytes, other.peak_bytes),
            self.wire_bytes + other.wire_bytes,
            self.requests + other.requests,
        )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def remove(folder: Path) -> None:
    """Frees the large files and moves the rest away. Some filesystems are slow to make files after
    many were deleted, which would be charged to whatever is measured next."""
    for path in folder.rglob("*"):
        if not path.is_dir() and path.lstat().st_size > LARGE_FILE_SIZE:
            path.unlink()
    folder.rename(tempfile.mkdtemp(dir=folder.parent, prefix="removed-"))


def median_of(count: int, measure: Callable[[], Cost]) -> Cost:
    costs = [measure() for _ in range(count)]
    middle = statistics.median_low(cost.seconds for cost in costs)
    return next(cost for cost in costs if cost.seconds == middle)


@dataclasses.dataclass
class Rig:
    work: Path
    direct_port: int
    link: Link
    http2_link: Link

    @property
    def www(self) -> Path:
        return self.work / "www"

    def url(self, path: str, via: str = "link") -> str:
        """`via` is "link", "http2" or "direct"."""
        if via == "http2":
            return f"https://127.0.0.1:{self.http2_link.port}/{path}"
        return f"http://127.0.0.1:{self.link.port if via == 'link' else self.direct_port}/{path}"

    def take_traffic(self) -> tuple[int, int]:
        log = self.work / "requests.log"
        requests = log.read_bytes().count(b"\n")
        log.write_bytes(b"")
        return self.link.take_bytes() + self.http2_link.take_bytes(), requests

    def run(self, *commands: Command, sync: bool = True, cwd: Path | None = None) -> Cost:
        """Times the commands one after another, and then a flush of the disk."""
        peaks = self.work / "peaks"
        peaks.write_text("")
        os.sync()
        self.take_traffic()

        start = time.perf_counter()
        for command in commands:
            timed: Command = ["/usr/bin/time", "-f", "%M", "-ao", peaks, *command]
            subprocess.run(timed, check=True, capture_output=True, cwd=cwd)
        if sync:
            os.sync()
        seconds = time.perf_counter() - start

        peak = max(int(line) for line in peaks.read_text().split()) * 1024
        return Cost(seconds, peak, *self.take_traffic())


def wait_for(port: int) -> None:
    for _ in range(200):
        with contextlib.suppress(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port)).close()
            return
        time.sleep(0.05)
    raise TimeoutError("nginx did not start")


@contextlib.contextmanager
def open_rig(work: Path, mbit: float, rtt_ms: float) -> Iterator[Rig]:
    http, http2 = free_port(), free_port()
    (work / "www").mkdir()
    (work / "nginx.conf").write_text(NGINX_CONF.format(http=http, http2=http2))
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem".split(),
        cwd=work,
        check=True,
        capture_output=True,
    )
    os.environ["SSL_CERT_FILE"] = str(work / "certificate.pem")
    for folder in ("CONFIG", "DATA", "STATE", "CACHE"):
        os.environ[f"XDG_{folder}_HOME"] = str(work / "home" / folder.lower())

    with contextlib.ExitStack() as stack:
        server: Command = ["/usr/sbin/nginx", "-p", work, "-c", "nginx.conf"]
        nginx = stack.enter_context(subprocess.Popen(server))
        stack.callback(nginx.terminate)
        wait_for(http)
        link = stack.enter_context(open_link(http, mbit, rtt_ms))
        yield Rig(work, http, link, stack.enter_context(open_link(http2, mbit, rtt_ms)))
