"""Sealed tests see what they would see in one process."""

from pathlib import Path

import pytest
from conftest import require_language

PROGRAMS = Path(__file__).parent / "programs"


@pytest.mark.parametrize("language", ["java", "kotlin"])
def test_a_program_prints_the_same_sealed_and_shared(warm_server, language):
    require_language(language)
    files = {path.stem: path for path in (PROGRAMS / language).iterdir()}
    request = {
        "language": language,
        "solution": files.pop("Solution").read_text(),
        "tests_name": files["Tests"].name,
        "tests": files.pop("Tests").read_text(),
        "support": {path.name: path.read_text() for path in files.values()},
        "timeout": 120,
    }
    sealed, shared = (
        warm_server.request("POST", "/v1/judge", {**request, "integrity": mode}).json
        for mode in ("sealed", "shared")
    )
    assert (sealed["status"], sealed["integrity"], sealed["signals"]) == ("passed", "sealed", [])
    assert shared["stdout"].endswith("done\n")
    assert sealed["stdout"].splitlines() == shared["stdout"].splitlines()
