#!/usr/bin/env python3
"""Forwards to `proctor run`, so commands written for a runner script keep working."""

import os
import shutil
import sys
from pathlib import Path

built = Path(__file__).resolve().parent.parent / "build" / "proctor"
program = str(built) if built.exists() else shutil.which("proctor")
if program is None:
    print("runner.py: proctor is not built or installed; run ./dev build", file=sys.stderr)
    sys.exit(3)
os.execv(program, [program, "run", *sys.argv[1:]])
