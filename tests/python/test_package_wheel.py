"""Builds the wheel, and uses it away from the checkout."""

import os
import re
import subprocess
import sys

from conftest import ROOT

JOB = """from proctor.rewards import compute_score
print([compute_score("", f"def one(): return {n}", ["assert one() == 1"]) for n in (1, 2)])"""


def test_the_wheel_works_by_itself(tmp_path):
    def run(*command, **options):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    pip = (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", ROOT)
    (wheel,) = tmp_path.glob("proctor_judge-*-py3-none-linux_*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    python, program = (tmp_path / "venv/bin" / name for name in ("python", "proctor"))
    run(*pip, "--python", python, "install", "--no-deps", "--no-index", wheel)

    bare = {"PATH": os.defpath, "HOME": str(tmp_path)}
    assert run(python, "-c", JOB, env=bare) == "[1.0, 0.0]\n"
    assert run(python, "-m", "proctor", "--version", env=bare) == run(program, "--version")
    assert list(tmp_path.glob("venv/lib/*/site-packages/proctor/py.typed"))
    needed = set(re.findall(r"NEEDED.*\[(.+?)[.-]", run("readelf", "--dynamic", program)))
    assert needed <= {"libc", "libm", "libdl", "libpthread", "librt", "ld"}
