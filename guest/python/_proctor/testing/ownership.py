"""Decides which top-level modules are the solution's, from the names of files alone.

A file of the solution's that bears the name of a library or of a trusted module is not, unless
nothing else could be what the tests test.
"""

import _ast

from _proctor import layout
from _proctor.testing import libraries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Collection

    from _proctor.testing.source import Source

TEST_FOLDERS = ("test", "tests")
RESERVED = frozenset(
    ("conftest", "sitecustomize", "usercustomize", "pytest", "_pytest", "pluggy", "unittest")
).union(TEST_FOLDERS)


def trusted_modules(trusted: "set[str]", solution_files: "set[str]") -> "set[str]":
    """A package of the solution's may hold tests, and stays the solution's."""
    folders = {part for name in solution_files for part in name.split("/")[:-1]} - RESERVED
    found = layout.top_modules(trusted)
    return {
        name
        for name, root in found.items()
        if name not in folders or layout.join(root, name + ".py") in trusted
    }


def _likeliest(
    imported: "set[str]", found: "Collection[str]", sources: "list[Source]"
) -> "list[str]":
    """What the tests test, where they import nothing that only the solution has.

    It is a package that the interpreter has too, or the solution has left it out.
    """
    namesakes = sorted(
        name for name in imported.intersection(found) if not libraries.is_standard(name)
    )
    if not namesakes:
        return [name for name in imported if not libraries.is_installed(name)]
    uses = [source.path(node)[:1] for source in sources for node in source.all(_ast.Name)]
    return [max(namesakes, key=lambda name: uses.count([name]))]


def of_one_file(filename: str) -> "dict[str, str]":
    """Whoever named the file meant it, whatever library has that name."""
    root = layout.root_of(filename, [filename])
    found = layout.top_modules([filename])
    own = {name: found[name] for name in found if not libraries.is_installed(name)}
    return {**own, layout.name_below(root, filename).partition(".")[0]: root}


def of_project(
    files: "set[str]", reference: "Collection[str]", trusted: "set[str]", sources: "list[Source]"
) -> "dict[str, str]":
    """Each of the solution's modules, with the folder that holds it."""
    taken = RESERVED | trusted
    found = {name: root for name, root in layout.top_modules(files).items() if name not in taken}
    imported = {name for source in sources for name in source.modules} - taken
    own = {name for name in found if not libraries.is_installed(name)}
    own.update(imported.intersection(layout.top_modules(reference)))
    if imported.isdisjoint(own):
        own.update(_likeliest(imported, found, sources))
    return {name: found.get(name, "") for name in own}
