"""A desktop of a test's own: an X server, a session bus, and a system bus for mocks.

    with Desktop() as desktop:
        network = NetworkManager(desktop)
        subprocess.Popen(argv, env={**os.environ, **desktop.env})
"""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

from gi.repository import Gio, GLib

# In seconds. Only a failing test waits this long.
PATIENCE = int(os.environ.get("SLIPWAY_TEST_PATIENCE", 240))
A11Y_SERVICE = Path("/usr/share/dbus-1/services/org.a11y.Bus.service")
BUS_CONFIG = """<busconfig>
  <type>{kind}</type>
  <listen>unix:path={socket}</listen>
  {services}
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"""

T = TypeVar("T")


def until(probe: Callable[[], T | None], story: Callable[[], str] = str) -> T:
    """Polls until `probe` gives something true. `story` says what there was instead."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(story())
        time.sleep(0.05)
    return found


class Bus:
    def __init__(self, address: str) -> None:
        flags = Gio.DBusConnectionFlags
        self.address = address
        self.connection = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION, None, None
        )

    def call(self, name: str, path: str, method: str, types: str = "", *arguments: Any) -> Any:
        """`method` has its interface in front. Returns the first value of the reply."""
        interface, member = method.rsplit(".", 1)
        values = GLib.Variant(f"({types})", arguments)
        reply = self.connection.call_sync(
            name, path, interface, member, values, None, 0, PATIENCE * 1000, None
        ).unpack()
        return reply[0] if reply else None

    def ask_daemon(self, method: str, types: str = "", *arguments: Any) -> Any:
        name = "org.freedesktop.DBus"
        return self.call(name, "/org/freedesktop/DBus", f"{name}.{method}", types, *arguments)


class Desktop:
    """`env` leads programs to it. With `all_services`, the session bus may start portals too."""

    def __init__(self, size: str = "1280x800", all_services: bool = False) -> None:
        self._stack = contextlib.ExitStack()
        # Not in pytest's folder, whose path may be too long for a socket.
        self.runtime_dir = Path(
            self._stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        self.env = {"XDG_RUNTIME_DIR": str(self.runtime_dir), "GDK_BACKEND": "x11"}
        with self._stack:
            screen = ["-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
            screen += ["-fbdir", str(self.runtime_dir)]
            self.env["DISPLAY"] = ":" + self._first_line("Xvfb", "-displayfd", "1", *screen)
            self.system = self._start_bus("system", "")

            (self.runtime_dir / A11Y_SERVICE.name).symlink_to(A11Y_SERVICE)
            only_a11y = f"<servicedir>{self.runtime_dir}</servicedir>"
            services = "<standard_session_servicedirs/>" if all_services else only_a11y
            self.session = self._start_bus("session", services)
            self.a11y = Bus(
                self.session.call("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
            )
            self.env["AT_SPI_BUS_ADDRESS"] = self.a11y.address
            self._stack = self._stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def spawn(self, *argv: str | Path, **options: Any) -> "subprocess.Popen[str]":
        """Starts a program, which ends with the desktop, its children too."""
        options["env"] = {**os.environ, **self.env, **options.get("env", {})}
        process = subprocess.Popen(argv, encoding="utf-8", start_new_session=True, **options)
        self._stack.callback(_end, process)
        return process

    def run(self, *argv: str | Path) -> str:
        env = {**os.environ, **self.env}
        return subprocess.check_output(argv, env=env, encoding="utf-8", timeout=PATIENCE)

    def mock(self, bus: Bus, name: str, *words: str) -> None:
        """Starts python-dbusmock with `words`, and waits until it owns `name`."""
        kind = "--system" if bus is self.system else "--session"
        self.spawn("/usr/bin/python3", "-m", "dbusmock", kind, *words, stdout=subprocess.DEVNULL)
        until(lambda: bool(bus.ask_daemon("NameHasOwner", "s", name)), lambda: f"no mock of {name}")

    def monitor(self, interface: str) -> Path:
        """Returns a file that grows by that interface's messages on the session bus."""
        log = self.runtime_dir / interface
        with log.open("w") as output:
            self.spawn("dbus-monitor", f"interface={interface}", stdout=output)
        until(lambda: "NameLost" in log.read_text(), log.read_text)  # it has become a monitor
        return log

    def _first_line(self, *argv: str) -> str:
        quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "env": {"G_DEBUG": ""}}
        output = self.spawn(*argv, **quiet).stdout
        line = output.readline().strip() if output else ""
        if not line:
            raise RuntimeError(f"{argv[0]} did not start")
        return line

    def _start_bus(self, kind: str, services: str) -> Bus:
        config = self.runtime_dir / f"{kind}.conf"
        socket = self.runtime_dir / kind
        config.write_text(BUS_CONFIG.format(kind=kind, socket=socket, services=services))
        self.env[f"DBUS_{kind.upper()}_BUS_ADDRESS"] = address = f"unix:path={socket}"
        self._first_line("dbus-daemon", f"--config-file={config}", "--print-address")
        return Bus(address)


def _end(process: "subprocess.Popen[str]") -> None:
    with process, contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)


class NetworkManager:
    """A mock that is connected. Make it before the program that listens to it."""

    NAME = "org.freedesktop.NetworkManager"
    PATH = "/org/freedesktop/NetworkManager"

    def __init__(self, desktop: Desktop, metered: bool = False) -> None:
        self._bus = desktop.system
        desktop.mock(self._bus, self.NAME, "--template", "networkmanager")
        self._call("org.freedesktop.DBus.Mock.AddProperty", metered)

    def set_metered(self, metered: bool) -> None:
        self._call("org.freedesktop.DBus.Properties.Set", metered)

    def _call(self, method: str, metered: bool) -> None:
        value = GLib.Variant("u", 1 if metered else 2)
        self._bus.call(self.NAME, self.PATH, method, "ssv", self.NAME, "Metered", value)
