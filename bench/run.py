"""Measures proctor beside its peers, and prints a Markdown table."""

from __future__ import annotations

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Bench, Row, Skipped

SUITES = sorted(path.stem[len("suite_") :] for path in (ROOT / "bench").glob("suite_*.py"))


def table(rows: list[Row]) -> str:
    lines = ["| Work | proctor | Beside | Its figure | Ratio | Target |", "|---" * 6 + "|"]
    for row in rows:
        target = f"{'≤' if row.at_most else '≥'} {row.target:g}{'' if row.met else ', **missed**'}"
        cells = (row.work, row.ours, row.peer, row.theirs, f"{row.ratio:.2f}", target)
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)} (all)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    data = os.environ.get("PROCTOR_DATA", ROOT.parent / "shared" / "data")
    parser.add_argument("--data", type=Path, default=data, help="the folder of public data sets")
    options = parser.parse_args()

    rows: list[Row] = []
    for name in options.suites or SUITES:
        print(f"measuring {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(
                ROOT / "build/proctor", options.data.resolve(), Path(folder), options.jobs
            )
            try:
                rows += importlib.import_module("suite_" + name).measure(bench)
            except Skipped as reason:
                print(f"skipped {name}: {reason}", file=sys.stderr)
    print(table(rows))


if __name__ == "__main__":
    main()
