"""A fork of the warm server behaves as a fresh interpreter, by either of the server's loops."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys
uses_python_loop = "_proctor.forking" in sys.modules
import os, threading

def is_open(descriptor):
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False

number = int(input())
results = []
thread = threading.Thread(target=lambda: results.append(number * 2))
thread.start()
thread.join()
child = os.fork()
if child == 0:
    os._exit(number)
print(uses_python_loop, results[0], os.waitpid(child, 0)[1] >> 8, os.getpgrp() == os.getpid())
print([(d, os.get_inheritable(d)) for d in range(32) if is_open(d)])
sys.exit(number == 11)
"""
DESCRIPTORS = [(0, True), (1, True), (2, True), (3, False), (4, False)]


@pytest.mark.parametrize("stable_abi", [True, False])
def test_every_fork_is_a_working_interpreter(proctor, tier, stable_abi):
    venv = proctor.folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    if not stable_abi:
        packages = next(venv.glob("lib/*/site-packages"))
        (packages / "free_threaded.pth").write_text("import sys; sys.abiflags = 't'\n")
    # More than the forks after which the server moves its code.
    cases = [(f"{n}\n", f"{not stable_abi} {2 * n} {n} True\n{DESCRIPTORS}\n") for n in range(12)]
    verdict = proctor.io(PROGRAM, cases, "--python", venv / "bin/python", "--isolation", tier)
    statuses = [case["status"] for case in verdict["cases"]]
    assert statuses == ["passed"] * 11 + ["runtime_error"], verdict["cases"]
    assert verdict["usage"]["cpu_ms"] > 0 and verdict["usage"]["peak_memory_bytes"] > 1 << 20
