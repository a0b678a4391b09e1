"""Prints one count for the JUnit reports that Meson and pytest wrote.

The arguments are the runners' exit status, and then the reports.
"""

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
    for report in filter(Path.exists, map(Path, sys.argv[2:])):
        counts.update(map(outcome, ElementTree.parse(report).iter("testcase")))
    # A runner that died has no report, and Meson 1.0's leaves out a test program that aborted.
    counts["failed"] = max(counts["failed"], int(sys.argv[1]))
    print(", ".join(f"{counts[name]} {name}" for name in ("passed", "failed", "skipped")))


if __name__ == "__main__":
    main()
