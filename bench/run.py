"""Measures proctor beside its peers, and prints a Markdown table."""

from __future__ import annotations

import argparse
import importlib
import os
import re
import tempfile
from pathlib import Path

import chart
from harness import ROOT, Bench, Row, Skipped

SUITES = sorted(path.stem[len("suite_") :] for path in (ROOT / "bench").glob("suite_*.py"))
CHARTED_SUITES = ("warm", "eval", "junit")


def table(rows: list[Row]) -> str:
    lines = ["| Work | proctor | Beside | Its figure | Ratio | Target |", "|---" * 6 + "|"]
    for row in rows:
        cells = (row.work, row.ours, row.peer, row.theirs, f"{row.ratio:.2f}", row.standing)
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def publish(name: str, text: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->` in the docs."""
    place = re.compile(f"(<!-- {name} -->).*?(<!-- /{name} -->)", re.DOTALL)
    for path in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        path.write_text(place.sub(lambda old: f"{old[1]}\n{text}\n{old[2]}", path.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)} (all)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    data = os.environ.get("PROCTOR_DATA", ROOT.parent / "shared" / "data")
    parser.add_argument("--data", type=Path, default=data, help="the folder of public data sets")
    parser.add_argument(
        "--checkouts",
        type=Path,
        default=os.environ.get("PROCTOR_CHECKOUTS"),
        help="a folder with clones of public repositories, each as OWNER/NAME",
    )
    parser.add_argument("--publish", action="store_true", help="write the results into the docs")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite named {', '.join(sorted(unknown))}")

    tables: dict[str, str] = {}
    charted: dict[str, list[Row]] = {}
    for name in options.suites or SUITES:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(
                ROOT / "build/proctor",
                options.data.resolve(),
                Path(folder),
                options.jobs,
                options.checkouts,
            )
            try:
                rows = importlib.import_module("suite_" + name).measure(bench)
            except Skipped as reason:
                print(f"Skipped: {reason}")
                continue
        if rows:
            bench.tables[name] = table(rows)
        print(*bench.tables.values(), sep="\n\n", flush=True)
        tables.update(bench.tables)
        charted[name] = [row for row in rows if row.in_chart]

    if options.publish:
        for name, text in tables.items():
            publish(name, text)
        if all(name in charted for name in CHARTED_SUITES):
            bars = [row for name in CHARTED_SUITES for row in charted[name]]
            (ROOT / "docs/speed.svg").write_text(chart.draw(bars))


if __name__ == "__main__":
    main()
