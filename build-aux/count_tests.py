"""Prints one count for the JUnit reports that Meson and pytest wrote."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


def main() -> None:
    counts: Counter[str] = Counter()
    for report in map(Path, sys.argv[1:]):
        # A runner that died before it wrote its report must not look like a clean run.
        if not report.exists():
            counts["failed"] += 1
            continue
        counts.update(map(outcome, ElementTree.parse(report).iter("testcase")))
    print(", ".join(f"{counts[name]} {name}" for name in ("passed", "failed", "skipped")))


if __name__ == "__main__":
    main()
