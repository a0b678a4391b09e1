"""Measures the window: its first frame, its longest stall while it installs BUILD, and idle CPU.

Run it with /usr/bin/python3 on an idle machine. All three are seen from outside the launcher: the
first frame in Xvfb's frame buffer, a stall as the delay of a D-Bus call that the main loop answers,
and CPU time in /proc.
"""

import argparse
import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from builds import check_same
from rig import Command, Rig, open_rig

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parent / "tests"), str(HERE.parent / "tests/app")]

from desktop import Desktop, until  # noqa: E402
from launcher import PROGRAM  # noqa: E402
from screen import Screen  # noqa: E402
from support.command import Slipway  # noqa: E402

WIDTH, HEIGHT = 1280, 800
PROBE_X, PROBE_Y = 450, 645  # inside both windows, and light in both
REPEATS = 11
IDLE_SECONDS = 10
RENDERERS: dict[str, dict[str, str]] = {
    "default": {},
    "no GL": {"GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable", "GDK_DISABLE": "gl"},
}


def build_empty_window(work: Path) -> Path:
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "libadwaita-1"], text=True)
    program = work / "empty-window"
    subprocess.run(
        ["cc", "-O2", HERE / "empty-window.c", "-o", program, *flags.split()], check=True
    )
    return program


def first_frame(desktop: Desktop, command: Command, env: dict[str, str]) -> float:
    with (desktop.runtime_dir / "Xvfb_screen0").open("rb") as file:
        pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    probe = len(pixels) - 4 * (WIDTH * (HEIGHT - PROBE_Y) - PROBE_X)
    until(lambda: pixels[probe] == 0)

    start = time.perf_counter()
    with desktop.spawn(*command, env=env) as process:
        while pixels[probe] == 0:
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended before it drew")
            time.sleep(0.001)
        seconds = time.perf_counter() - start
        process.terminate()
    return seconds


def compare_first_frames(desktop: Desktop, launcher: Command, empty: Command) -> None:
    for name, env in RENDERERS.items():
        pairs = [[first_frame(desktop, c, env) for c in (launcher, empty)] for _ in range(REPEATS)]
        ours, theirs = (statistics.median(times) * 1000 for times in zip(*pairs))
        print(
            f"| First frame, {name} renderer | {ours:.0f} ms, against {theirs:.0f} ms:"
            f" {ours / theirs:.2f} x | 1.3 x |"
        )


def measure_stalls(screen: Screen) -> None:
    """Deferring starts a download that no game follows."""
    window = until(lambda: [w for app in screen.root.children for w in app.children])[0]
    button = screen.find("Install and Play")
    time.sleep(1)
    screen.act("launcher.defer")

    delays = []
    while True:
        start = time.perf_counter()
        label = button.name
        delays.append((time.perf_counter() - start) * 1000)
        if label == "Play" and "launcher.play" in window.actions():
            break
        time.sleep(0.002)
    usual = statistics.quantiles(delays, n=100)[-1]
    print(
        f"| Longest stall in an install | {max(delays):.0f} ms; 99% of {len(delays)} calls"
        f" within {usual:.0f} ms | 50 ms |"
    )


def measure_idling(pid: int) -> None:
    def nanoseconds() -> dict[Path, int]:
        threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
        return {thread: int(thread.read_text().split()[0]) for thread in threads}

    time.sleep(20)  # GLib's idle threads end after 15 s
    before = nanoseconds()
    time.sleep(IDLE_SECONDS)
    used = sum(total - before.get(thread, 0) for thread, total in nanoseconds().items())
    print(f"| CPU in {IDLE_SECONDS} idle seconds | {used / 1e6:.2f} ms | none |")


def measure(rig: Rig, build: Path) -> None:
    game, install = rig.work / "game.ini", rig.work / "install"
    slipway = Slipway()
    slipway("init", game, "--id", "bench", "--name", "Bench", "--feed", rig.url("feed.json"))
    banner = HERE.parent / "demo/banner.svg"
    game.write_text(game.read_text().replace("[Game]\n", f"[Game]\nBanner={banner}\n"))
    slipway("publish", build, "--to", rig.www, "--new-site", "--version", "1", "--game", game)
    launcher: Command = [PROGRAM, game, "--dir", install]
    os.environ.update(LC_ALL="C.UTF-8", GSETTINGS_BACKEND="memory")

    print("| What | Measured | Target |\n|---|---|---|")
    with Desktop(f"{WIDTH}x{HEIGHT}") as desktop:
        with desktop.spawn(*launcher) as process:
            try:
                measure_stalls(Screen(desktop))
                measure_idling(process.pid)
            finally:
                process.terminate()
        check_same(build, install)
        compare_first_frames(desktop, launcher, [build_empty_window(rig.work)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, metavar="BUILD")
    parser.add_argument("--mbit", type=float, default=100)
    parser.add_argument("--rtt-ms", type=float, default=40)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as work:
        with open_rig(Path(work), options.mbit, options.rtt_ms) as rig:
            measure(rig, options.build.resolve())


if __name__ == "__main__":
    main()
