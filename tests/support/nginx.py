"""A real nginx on loopback, with TLS from a certificate authority that only the test trusts.

    authority = Authority(tmp_path / "ca")
    with Nginx(site, tmp_path / "nginx", authority.issue()) as nginx:
        player.with_env(SSL_CERT_FILE=str(authority.certificate)).run("update", "--feed", ...)
"""

import os
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pytest

CONFIG = """
daemon off;
{user}
pid nginx.pid;
events {{}}
http {{
  log_format test "$server_protocol $connection $status $body_bytes_sent $request_method $uri";
  access_log access.log test;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  scgi_temp_path temp; uwsgi_temp_path temp;
  default_type application/octet-stream;
  server {{
    listen 127.0.0.1:{port} {flags};
    root "{root}";
    {directives}
  }}
}}
"""


def find_program(name: str) -> str:
    """Skips the test if it is not installed."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if path is None:
        pytest.skip(f"{name} is not installed")
    return str(path)


@dataclass(frozen=True)
class Identity:
    certificate: Path
    key: Path


class Authority:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.certificate = folder / "ca.pem"
        self._issued = 0
        folder.mkdir(parents=True)
        self._request("ca", "-x509 -days 2 -subj /CN=Test-authority")

    def _openssl(self, command: str) -> None:
        argv = [find_program("openssl"), *command.split()]
        subprocess.run(argv, cwd=self.folder, check=True, capture_output=True)

    def _request(self, name: str, options: str) -> None:
        key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout {name}.key"
        self._openssl(f"req {key} -out {name}.pem {options}")

    def issue(self, name: str = "IP:127.0.0.1", expired: bool = False) -> Identity:
        self._issued += 1
        stem = f"server-{self._issued}"
        self._request(stem, f"-subj /CN=Test-server -addext subjectAltName={name}")
        self._openssl(
            f"x509 -req -in {stem}.pem -out {stem}.crt -CA ca.pem -CAkey ca.key"
            f" -copy_extensions copy -days {0 if expired else 2}"
        )
        if expired:
            time.sleep(2)  # it is valid through the second in which it was made
        return Identity(self.folder / f"{stem}.crt", self.folder / f"{stem}.key")


@dataclass(frozen=True)
class Access:
    protocol: str
    connection: int
    status: int
    sent: int
    method: str
    path: str


class Nginx:
    """Serves `root` at `url`, with TLS if there is an `identity`. `directives` go in `server`."""

    def __init__(
        self,
        root: Path,
        work: Path,
        identity: Identity | None = None,
        http2: bool = True,
        directives: str = "",
    ) -> None:
        self._work = work
        self._program = find_program("nginx")
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.port = self._socket.getsockname()[1]
        self.url = f"{'https' if identity else 'http'}://127.0.0.1:{self.port}/"

        work.mkdir(parents=True)
        flags = ""
        if identity:
            flags = "ssl http2" if http2 else "ssl"
            directives += "ssl_certificate identity.pem; ssl_certificate_key identity.pem;"
            self._present(identity)
        user = "user root;" if os.geteuid() == 0 else ""
        config = CONFIG.format(
            user=user, port=self.port, flags=flags, root=root, directives=directives
        )
        (work / "nginx.conf").write_text(config)
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _present(self, identity: Identity) -> None:
        pem = identity.certificate.read_text() + identity.key.read_text()
        (self._work / "identity.pem").write_text(pem)

    def _start(self) -> None:
        # nginx takes over a listening socket that NGINX names, so no other test can take the port.
        fd = self._socket.fileno()
        argv = [self._program, "-p", str(self._work), "-c", "nginx.conf", "-e", "error.log"]
        self._process = subprocess.Popen(argv, env={"NGINX": f"{fd};"}, pass_fds=[fd])

    def _kill(self) -> None:
        self._process.terminate()
        self._process.wait()

    def restart(self, identity: Identity | None = None) -> None:
        """Cuts every connection without a word, and comes back, perhaps as another `identity`."""
        self._kill()
        if identity:
            self._present(identity)
        self._start()

    def close(self) -> None:
        self._kill()
        self._socket.close()

    @property
    def log(self) -> list[Access]:
        """The requests that have ended."""
        # nginx logs a reply after sending it. Its one worker has done so before it drops this.
        with socket.create_connection(("127.0.0.1", self.port)) as probe:
            probe.shutdown(socket.SHUT_WR)
            probe.recv(1)
        path = self._work / "access.log"
        lines = path.read_text().splitlines() if path.exists() else []
        rows = [line.split(" ", 5) for line in lines]
        return [Access(r[0], int(r[1]), int(r[2]), int(r[3]), r[4], r[5][1:]) for r in rows]
