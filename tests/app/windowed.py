"""What the window's tests share. Import it first: it skips them where they cannot run."""

import re
import shutil
import threading
from collections.abc import Callable

import pytest
from support import server as faults
from support.command import BUILD_DIR
from support.server import Fault, Reply, Request, Server
from support.trees import Tree, noise

pytest.importorskip("gi", reason="needs python3-gi")
if not (BUILD_DIR / "src/app/slipway-launcher").exists():
    pytest.skip("the window was not built", allow_module_level=True)
if missing := [p for p in ("Xvfb", "dbus-daemon", "xclip", "xdotool") if not shutil.which(p)]:
    pytest.skip(f"needs {', '.join(missing)}", allow_module_level=True)

from launcher import Launcher  # noqa: E402

BIG = 8_000_000


def game_data(server: Server) -> list[Request]:
    about_the_game = r"feed\.json|version\.txt|indexes/.*"
    return [r for r in server.requests(method="GET") if not re.fullmatch(about_the_game, r.path)]


def start_held_download(
    window: Launcher,
    publish: Callable[[Tree], Tree],
    server: Server,
    button: str = "Install and Play",
) -> tuple[Tree, threading.Event]:
    """Agrees to a download that the server holds part way, until the event is set."""
    tree = publish({"data/big": noise(BIG)})
    go_on = threading.Event()
    window.start()
    window.find(button)
    server.rate = BIG // 4
    server.inject(hold_past(BIG // 2, go_on), method="GET")
    window.press(button)
    server.wait_for_bytes(BIG // 3)
    window.wait_for(r"[1-9]\d% · [\d.]+ of 8\.0 MB")
    return tree, go_on


def hold_past(limit: int, go_on: threading.Event) -> Fault:
    """Lets `limit` bytes of game data through, and holds the rest."""
    lock, left = threading.Lock(), [limit]

    def apply(reply: Reply) -> None:
        with lock:
            allowed = min(reply.length, left[0]) if reply.length > 100_000 else reply.length
            left[0] = max(left[0] - allowed, 0)
        if allowed < reply.length and not go_on.is_set():
            faults.stall(allowed, go_on)(reply)

    return apply
