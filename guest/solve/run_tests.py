#!/usr/bin/env python3
"""Runs the solution in this folder against the cases in canonical-data.json.

    python3 run_tests.py                 one line of JSON; exit code 0 only if every case passes
    python3 run_tests.py --signatures    what the solution must define

The cases run outside this shell, in the judge that gives the final verdict, and on its own copy of
them. This script only asks for a run, by leaving a file in .runs, and prints the reply.
"""

from __future__ import annotations

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 600


def ask_judge() -> dict[str, Any]:
    mailbox = HERE / ".runs"
    if not mailbox.is_dir():
        sys.exit(f"{mailbox} is missing: run the original of this script, where it was put")
    name = os.urandom(8).hex()
    reply = mailbox / f"{name}.reply"
    (mailbox / f"{name}.request").write_bytes(b"")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            content: dict[str, Any] = json.loads(reply.read_bytes())
        except (OSError, ValueError):  # Not there yet, or not yet whole.
            time.sleep(0.005)
        else:
            reply.unlink()
            return content
    sys.exit("the judge did not answer")


def main() -> int:
    if sys.argv[1:] == ["--signatures"]:
        print((HERE / "signatures.txt").read_text(encoding="utf-8"), end="")
        return 0
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    reply = ask_judge()
    if "fault" in reply:
        sys.exit(f"the tests could not be run: {reply['fault']}")
    if reply["printed"]:
        print(reply["printed"].encode(errors="replace").decode().rstrip())
    print(json.dumps(reply["tests"]))
    return 0 if reply["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())
