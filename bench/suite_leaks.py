"""What 100,000 mixed samples leave behind: processes, descriptors, mounts and files."""

from __future__ import annotations

import ctypes
import os
import random
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import judges
from harness import Bench, Row, process_tree

SAMPLES = 100_000
SET_CHILD_SUBREAPER = 36
PROBLEM = {"task_id": 1, "code": "def f(n): return 2 * n", "test_list": ["assert f(21) == 42"]}
RIGHT = "def f(n): return n + n\n"
ORDINARY = [(RIGHT, "passed"), ("def f(n): return n", "wrong_answer")]
# Each ends by itself, should the sandbox not end it.
UNTIDY = [
    (
        RIGHT + "import os, time\nif not os.fork(): os.setsid(); time.sleep(600); os._exit(0)",
        "passed",
    ),
    (RIGHT + "import _thread, time\n_thread.start_new_thread(time.sleep, (600,))", "passed"),
    (RIGHT + "import os\nos.makedirs('a/b'); open('a/b/c', 'x'); os.chmod('a', 0)", "passed"),
    (RIGHT + "import os\nopen(os.environ['TMPDIR'] + '/left', 'x').write('over')", "passed"),
    (RIGHT + "import os\nheld = [os.pipe() for _ in range(50)]", "passed"),
    ("import os\nos.abort()", "runtime_error"),
    ("import os\nos._exit(0)", "incomplete"),
]


def descriptors_of(pid: int, tier: str) -> int:
    """Of the lasting processes. Those of a job come and go."""
    total = 0
    for member in process_tree(str(pid), generations=3 if tier == "namespaces" else 2):
        with suppress(OSError):
            total += len(os.listdir(f"/proc/{member}/fd"))
    return total


def mounts() -> set[str]:
    return set(Path("/proc/self/mounts").read_text().splitlines())


def leftovers(bench: Bench, tier: str, samples: Path, wanted: list[str]) -> list[object]:
    scratch = bench.folder / tier
    scratch.mkdir()
    problems = bench.write_lines("problem.jsonl", [PROBLEM])
    command = [*judges.eval_command(bench, problems, samples, bench.jobs), "--isolation", tier]
    earlier_mounts, earlier_shared = mounts(), set(os.listdir("/dev/shm"))
    earlier_processes = set(process_tree(str(os.getpid())))
    held = []
    settings = judges.environment(bench, TMPDIR=str(scratch))
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=settings) as process:
        while process.poll() is None:
            held.append(descriptors_of(process.pid, tier))
            time.sleep(0.1)
    if process.returncode != 0:
        raise RuntimeError(f"{command} failed")
    results = judges.read_lines(bench.folder / "results.jsonl")
    tenth = len(held) // 10
    return [
        f"`{tier}`",
        len(wanted) - sum(result["status"] == status for result, status in zip(results, wanted)),
        len(set(process_tree(str(os.getpid()))) - earlier_processes),
        len(mounts() - earlier_mounts),
        len(os.listdir(scratch)) + len(set(os.listdir("/dev/shm")) - earlier_shared),
        f"{max(held[:tenth])}, {max(held[-tenth:])}",
    ]


def measure(bench: Bench) -> list[Row]:
    # So that a process that outlives proctor becomes our child.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    chance = random.Random(0)
    mix = [chance.choice(UNTIDY if chance.random() < 0.1 else ORDINARY) for _ in range(SAMPLES)]
    rows = ({"task_id": 1, "solution": f"{code}\nN = {at}"} for at, (code, _) in enumerate(mix))
    samples = bench.write_lines("samples.jsonl", rows)
    lines = [
        "| Tier | Wrong verdicts | Processes | Mounts | Files | Descriptors |",
        "|---" * 6 + "|",
    ]
    bench.folder.chmod(0o755)
    for tier in ("namespaces", "landlock"):
        cells = leftovers(bench, tier, samples, [status for _, status in mix])
        lines.append("| " + " | ".join(map(str, cells)) + " |")
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    bench.tables["leaks"] = "\n".join(lines)
    return []
