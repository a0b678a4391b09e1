"""Real conditions for a test: drives of its own, an ordinary user, a compiler."""

import ctypes
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from support.command import BUILD_DIR, Word
from support.studio import Player

CLONE_NEWNS = 0x20000
# In seconds. It only guards against a hang, and a flush may wait for another test's gigabytes.
PATIENCE = int(os.environ.get("SLIPWAY_TEST_PATIENCE", 240))


def run_or_skip(*words: Word) -> str:
    """For a step that needs a tool or a privilege that this computer may lack."""
    argv = [str(word) for word in words]
    if not shutil.which(argv[0]):
        pytest.skip(f"{argv[0]} is not installed")
    result = subprocess.run(argv, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        pytest.skip(f"{argv[0]} does not work here: {result.stderr.strip()}")
    return result.stdout.strip()


def wait_until(condition: Callable[[], object], timeout: float = PATIENCE) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def reserve_port() -> socket.socket:
    """While it is open its port is given to no one, but a server with SO_REUSEADDR may name it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


def is_sanitized() -> bool:
    return b"san_init" in (BUILD_DIR / "src/cli/slipway").read_bytes()


def as_user(player: Player) -> Player:
    """The same player, bound by permissions even where the tests run as root."""
    if os.geteuid() != 0:
        return player
    wrapper = ["unshare", "--map-user=1000", "--map-group=1000"]
    run_or_skip(*wrapper, "true")
    return player.under(*wrapper)


def compile_c(output: Path, source: str, *flags: Word) -> Path:
    output.parent.mkdir(parents=True, exist_ok=True)
    argv = ["cc", "-o", str(output), "-x", "c", "-", "-x", "none", *map(str, flags)]
    subprocess.run(argv, input=source, text=True, check=True)
    return output


class Drives:
    """Mounts that only this process and its children see."""

    def __init__(self, root: Path) -> None:
        if ctypes.CDLL(None).unshare(CLONE_NEWNS) != 0:
            pytest.skip("a mount namespace needs root")
        run_or_skip("mount", "--make-rprivate", "/")
        self.root = root
        self._mounted: list[Path] = []
        self._devices: list[str] = []

    def mount(self, source: Word, point: Path, *options: str) -> Path:
        point.mkdir(parents=True, exist_ok=True)
        run_or_skip("mount", *options, source, point)
        self._mounted.append(point)
        return point

    def tmpfs(self, options: str = "size=32m", point: Path | None = None) -> Path:
        return self.mount("tmpfs", point or self.root / "drive", "-t", "tmpfs", "-o", options)

    def device(self, megabytes: int, *mkfs: str) -> str:
        """A loop device that the command `mkfs` has formatted."""
        image = self.root / f"image-{len(self._devices)}"
        run_or_skip("truncate", f"--size={megabytes}M", image)
        run_or_skip(*mkfs, image)
        self._devices.append(run_or_skip("losetup", "--find", "--show", image))
        return self._devices[-1]

    def remount(self, point: Path, options: str) -> None:
        subprocess.run(["mount", "-o", f"remount,{options}", point], check=True)

    def unmount(self, point: Path) -> None:
        self._mounted.remove(point)
        subprocess.run(["umount", "--lazy", point], check=True)

    def close(self) -> None:
        for point in self._mounted[::-1]:
            self.unmount(point)
        for device in self._devices:
            subprocess.run(["losetup", "--detach", device], check=True)
