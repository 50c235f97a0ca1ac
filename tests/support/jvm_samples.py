"""Reads the Java and Kotlin programs in programs/*.txt, and judges them on one warm server."""

import dataclasses
import re
from pathlib import Path

import pytest
from serving import Server

FOLDER = Path(__file__).parent.parent / "core/language/jvm/programs"


@dataclasses.dataclass
class Sample:
    """Files whose names have "Test" or "test" are the tests, and those with "Support" support."""

    language: str
    files: dict
    expected: list

    def request(self):
        tests = {name: text for name, text in self.files.items() if "test" in name.lower()}
        support = {name: text for name, text in self.files.items() if "Support" in name}
        own = {name: self.files[name] for name in self.files if name not in tests | support}
        files = {"files": own, "test_files": tests, "support": support}
        return {"language": self.language, "timeout": 60, **files}


def _sections(marker, text):
    parts = re.split(rf"(?m)^{marker} (.*)\n", text)
    return zip(parts[1::2], parts[2::2])


def each_sample(*file_names):
    """Runs a test once for each program. A file's name starts with their language."""
    samples = []
    for file_name in file_names:
        language = file_name.split("_")[0]
        for heading, text in _sections("===", (FOLDER / file_name).read_text(encoding="utf-8")):
            name, _, expected = heading.partition(": ")
            sample = Sample(language, dict(_sections("---", text)), expected.split())
            samples.append(pytest.param(sample, id=f"{language}, {name}"))
    return pytest.mark.parametrize("sample", samples)


@pytest.fixture(scope="session")
def warm_server(tmp_path_factory):
    """One lane, whose compilers stay warm from one test to the next."""
    server = Server(tmp_path_factory.mktemp("jvm") / "data", "--jobs", 1)
    yield server
    assert server.stop() == 0
