"""What the window's tests share. Import it first: it skips them where they cannot run."""

import re
import shutil
import threading
from collections.abc import Callable

import pytest
from support.command import BUILD_DIR
from support.server import Request, Server, hold_past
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
    """Agrees to a download that the server holds half way, until the event is set."""
    tree = publish({"data/big": noise(BIG)})
    go_on = threading.Event()
    window.start()
    window.find(button)
    server.inject(hold_past(BIG // 2, go_on), method="GET")
    window.press(button)
    window.wait_for(r"(49|50)% · 4\.0 of 8\.0 MB")
    return tree, go_on
