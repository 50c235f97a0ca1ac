"""`proctor eval` beside other judges: the same samples, the same workers, start-up included."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import judges
import samples
from harness import Bench, Row
from judges import Outcome

BARE_FORK = "a warm fork, no sandbox"


def compare(work: str, ours: Outcome, peer: str, theirs: Outcome, target: float | None) -> Row:
    differing = [
        at for at, pair in enumerate(zip(ours.passed, theirs.passed)) if pair[0] != pair[1]
    ]
    work += f", {len(ours.passed):,} samples"
    if differing:
        work += f" (verdicts differ on {len(differing)})"
        print(f"{work}: see lines {[at + 1 for at in differing[:20]]} of the samples")
    rates = [f"{outcome.rate:,.{int(outcome.rate < 20)}f} a second" for outcome in (ours, theirs)]
    ratio = ours.rate / theirs.rate
    return Row(work, rates[0], peer, rates[1], ratio, target, in_chart=peer != BARE_FORK)


def humaneval(bench: Bench) -> list[Row]:
    rows = judges.read_lines(bench.data_file(judges.HUMANEVAL))
    problems = bench.write_lines("humaneval.jsonl", rows)
    few = bench.write_lines("few.jsonl", samples.humaneval_samples(rows, 4))
    many = bench.write_lines("many.jsonl", samples.humaneval_samples(rows, 20))
    ours_on_few, theirs_on_few, ours, bare = judges.typical(
        3,
        lambda: judges.proctor(bench, problems, few),
        lambda: judges.human_eval(bench, problems, few),
        lambda: judges.proctor(bench, problems, many),
        lambda: judges.bare_fork(bench, problems, many),
    )
    theirs = judges.human_eval(bench, problems, many)
    return [
        compare("HumanEval", ours_on_few, "`human-eval`", theirs_on_few, 10),
        replace(compare("HumanEval", ours, "`human-eval`", theirs, 10), in_chart=False),
        compare("HumanEval", ours, BARE_FORK, bare, None),
    ]


def humaneval_plus(bench: Bench) -> list[Row]:
    problems = bench.data_file(judges.HUMANEVAL_PLUS)
    rows = judges.read_lines(problems)
    # Both run the references once, and keep the answers. That is left out of the time.
    empty = ({"task_id": row["task_id"], "completion": "    pass\n"} for row in rows)
    path = bench.write_lines("first.jsonl", empty)
    judges.proctor(bench, problems, path)
    judges.evalplus(bench, problems, path)
    path = bench.write_lines("plus.jsonl", samples.humaneval_samples(rows, 4))
    unpacked = bench.write_lines("unpacked.jsonl", rows)
    ours, theirs, bare = judges.typical(
        3,
        lambda: judges.proctor(bench, problems, path, peak_into=bench.folder / "peak"),
        lambda: judges.evalplus(bench, problems, path),
        lambda: judges.bare_fork(bench, unpacked, path),
    )
    bare.passed = ours.passed  # It has no verdicts.
    peak = int((bench.folder / "peak").read_text()) / 1024
    return [
        compare("HumanEval+", ours, "`evalplus`", theirs, 3),
        compare("HumanEval+", ours, BARE_FORK, bare, None),
        Row(
            "The judge's peak memory there",
            f"{peak:.0f} MiB",
            "the target",
            "256 MiB",
            peak / 256,
            1,
            at_most=True,
        ),
    ]


def mbpp(bench: Bench, work: str, rows: list[Any], each: int) -> Row:
    problems = bench.write_lines("mbpp.jsonl", rows)
    path = bench.write_lines("mbpp-samples.jsonl", samples.mbpp_samples(rows, each))
    ours, theirs = judges.typical(
        3,
        lambda: judges.proctor(bench, problems, path),
        lambda: judges.bare_fork(bench, problems, path),
    )
    return compare(work, ours, BARE_FORK, theirs, 0.8)


def measure(bench: Bench) -> list[Row]:
    quick = samples.quick_mbpp_problems(bench)
    return [
        *humaneval(bench),
        *humaneval_plus(bench),
        mbpp(bench, "MBPP", samples.mbpp_problems(bench), 10),
        mbpp(bench, f"MBPP's {len(quick)} quick problems", quick, 25),
    ]
