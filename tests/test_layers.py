"""The check of `./dev lint` that includes point down."""

import subprocess
import sys

import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("features/eval/a.cpp", "core/judge/judge.h", True),
        ("features/eval/audit/a.cpp", "features/eval/batch.h", True),
        ("core/value/a.h", "core/judge/judge.h", False),
        ("services/request/a.cpp", "features/eval/batch.h", False),
        ("features/solve/a.cpp", "features/eval/batch.h", False),
        ("core/base/a.cpp", "../judge/judge.h", False),
        ("features/unlisted/a.cpp", "core/base/text.h", False),
    ],
)
def test_includes_point_down(proctor, file, header, allowed):
    proctor.write({file: f'#include "{header}"\n'})
    command = [sys.executable, ROOT / "scripts/layers.py", proctor.folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode == 0) == allowed
    assert allowed or file in done.stderr
