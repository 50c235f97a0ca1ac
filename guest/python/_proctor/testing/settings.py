"""Finds pytest's settings among the trusted files."""

from _proctor import loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Iterable

# In pytest's order, each with the text that makes it one of pytest's.
SECTIONS = {
    "pytest.toml": "",
    ".pytest.toml": "",
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}


def base_name(filename: str) -> str:
    return filename.rpartition("/")[2]


def find(trusted: "Iterable[str]") -> "tuple[str, str]":
    """The name and the text of the file that pytest would read, nearest to the root; or two ""."""
    order = list(SECTIONS)
    found = [name for name in trusted if base_name(name) in SECTIONS]
    for name in sorted(found, key=lambda name: (name.count("/"), order.index(base_name(name)))):
        text = loading.read_source(name).decode("utf-8", "replace")
        if SECTIONS[base_name(name)] in text:
            return name, text
    return "", ""
