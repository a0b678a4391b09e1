"""Reads and drives whatever is on a desktop through AT-SPI, as a screen reader does.

    screen = Screen(desktop)
    screen.press("Install and Play")
    screen.wait_for(r"Version \\d+ is up to date")

Nothing is cached, and every call waits for what it needs. Patterns are regular expressions.
"""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from desktop import Bus, Desktop, until
from gi.repository import GLib

ATSPI = "org.a11y.atspi"
PROPERTIES = "org.freedesktop.DBus.Properties"
FOCUSED, SENSITIVE, VISIBLE = 12, 24, 30
DESCRIBED_BY = 18

T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    bus: Bus
    owner: str
    path: str

    def call(self, method: str, types: str = "", *arguments: Any) -> Any:
        return self.bus.call(self.owner, self.path, f"{ATSPI}.{method}", types, *arguments)

    def get(self, interface: str, name: str) -> Any:
        where = (self.owner, self.path, f"{PROPERTIES}.Get")
        return self.bus.call(*where, "ss", f"{ATSPI}.{interface}", name)

    def set_value(self, value: float) -> None:
        where = (self.owner, self.path, f"{PROPERTIES}.Set")
        self.bus.call(*where, "ssv", f"{ATSPI}.Value", "CurrentValue", GLib.Variant("d", value))

    @property
    def name(self) -> str:
        return str(self.get("Accessible", "Name")).replace("\N{NO-BREAK SPACE}", " ")

    @property
    def description(self) -> str:
        labels = dict(self.call("Accessible.GetRelationSet")).get(DESCRIBED_BY, [])
        return "\n".join(Node(self.bus, *label).name for label in labels)

    @property
    def role(self) -> str:
        return str(self.call("Accessible.GetRoleName"))

    @property
    def children(self) -> list["Node"]:
        return [Node(self.bus, *child) for child in self.call("Accessible.GetChildren")]

    def actions(self) -> list[str]:
        """Those that are enabled."""
        return [name for name, _, _ in self.call("Action.GetActions")]

    def has(self, state: int) -> bool:
        return bool(self.call("Accessible.GetState")[0] >> state & 1)

    def walk(self) -> Iterator["Node"]:
        """Everything visible below it. What vanishes meanwhile is left out."""
        for child in surviving(lambda node: node.children, [self]):
            with contextlib.suppress(GLib.Error):
                if child.role == "application" or child.has(VISIBLE):
                    yield child
                    yield from child.walk()

    def below(self, test: Callable[["Node"], object]) -> Iterator["Node"]:
        """Those of walk() that pass `test`, and have not vanished before it could ask them."""
        return surviving(lambda node: [node] if test(node) else [], self.walk())


def surviving(ask: Callable[[Node], list[T]], nodes: Iterable[Node]) -> Iterator[T]:
    """The answers of those nodes that are still there."""
    for node in nodes:
        with contextlib.suppress(GLib.Error):
            yield from ask(node)


class Screen:
    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.root = Node(desktop.a11y, f"{ATSPI}.Registry", "/org/a11y/atspi/accessible/root")

    def text(self) -> str:
        """The name of everything visible, a line each."""
        return "\n".join(filter(None, surviving(lambda node: [node.name], self.root.walk())))

    def wait_for(self, pattern: str) -> re.Match[str]:
        return until(lambda: re.search(pattern, self.text()), lambda: self._story(pattern))

    def look_up(self, name: str, role: str = "button", state: int = SENSITIVE) -> Node | None:
        names = (name, f"{name} {name}")  # GTK 4.8 says a mnemonic label twice
        found = self.root.below(lambda n: n.name in names and role in n.role and n.has(state))
        return next(found, None)

    def find(self, name: str, role: str = "button", state: int = SENSITIVE) -> Node:
        return until(lambda: self.look_up(name, role, state), lambda: self._story(name))

    def press(self, name: str, role: str = "button") -> None:
        self.find(name, role).call("Action.DoAction", "i", 0)

    def act(self, action: str) -> None:
        """Runs an action that a window offers, such as "launcher.repair".

        AT-SPI names it by its place among those that are enabled, so the window must be at rest.
        """

        def attempt() -> bool:
            windows = surviving(lambda app: app.children, self.root.children)
            for window, actions in surviving(lambda node: [(node, node.actions())], windows):
                if action in actions:
                    return bool(window.call("Action.DoAction", "i", actions.index(action)))
            return False

        until(attempt, lambda: self._story(action))

    def ask_to_close(self) -> None:
        """The program may be gone before it can answer."""
        try:
            self.act("window.close")
        except GLib.Error as error:
            if "NoReply" not in error.message:
                raise

    def focus(self, title: str) -> None:
        find = ["search", "--sync", "--onlyvisible", "--name", f"^{title}$"]
        self.desktop.run("xdotool", *find, "windowfocus", "--sync")

    def type(self, title: str, *keys: str) -> None:
        """Presses keys in the window of that title."""
        self.focus(title)
        self.desktop.run("xdotool", "key", *keys)

    def tab(self) -> None:
        """Moves the focus on, and waits until it has moved."""

        def focused() -> list[Node]:
            return list(self.root.below(lambda node: node.has(FOCUSED)))

        before = focused()
        self.desktop.run("xdotool", "key", "Tab")
        until(lambda: focused() != before, self.text)

    def fill(self, text: str) -> None:
        """Replaces the text of the entry that has the focus."""

        def attempt(node: Node) -> bool:
            is_it = node.role.startswith(("text", "entry")) and node.has(FOCUSED)
            return is_it and bool(node.call("EditableText.SetTextContents", "s", text))

        until(lambda: any(self.root.below(attempt)), lambda: self._story("an entry"))

    def _story(self, wanted: str) -> str:
        return f"{wanted!r} never came. The screen shows:\n{self.text()}"
