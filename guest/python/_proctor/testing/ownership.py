"""Decides which top-level modules are the solution's, from the names of files alone.

A file of the solution's that bears the name of a library or of a trusted module is not, unless
nothing else could be what the tests test.
"""

import _ast

from _proctor import layout, loading
from _proctor.testing import checks, libraries, star_import
from _proctor.testing.source import FUNCTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Collection

    from _proctor.testing.source import Source

TEST_FOLDERS = ("test", "tests")
RESERVED = frozenset(
    ("conftest", "sitecustomize", "usercustomize", "pytest", "_pytest", "pluggy", "unittest")
).union(TEST_FOLDERS)


def implied_packages(filenames: "list[str]") -> "set[str]":
    """The `__init__.py` of each folder that a relative import takes for a package."""
    found: set[str] = set()
    for filename in filenames:
        if "/" not in filename or not filename.endswith(".py"):
            continue
        lines = [line.split() for line in loading.read_source(filename).splitlines()]
        origins = [words[1] for words in lines if words[:1] == [b"from"] and b"import" in words]
        folder = filename
        for _ in range(max((len(each) - len(each.lstrip(b".")) for each in origins), default=0)):
            if folder := folder.rpartition("/")[0]:
                found.add(folder + "/__init__.py")
    return found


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
        absent = [name for name in imported if not libraries.is_installed(name)]
        return [name for name in absent if name not in libraries.WELL_KNOWN] or absent
    uses = [source.path(node)[:1] for source in sources for node in source.all(_ast.Name)]
    return [max(namesakes, key=lambda name: uses.count([name]))]


def left_out(
    known: "set[str]", sources: "list[Source]", doubtful: "Collection[str]" = ()
) -> "set[str]":
    """The modules that are nowhere, and that some test checks with no `known` one in reach.

    Nobody tests a library, so the solution has left such a module out. For the same reason, one of
    the `doubtful` that is checked so is the solution's.
    """
    found: set[str] = set()
    for source in sources:
        others = source.modules - known - libraries.WELL_KNOWN - RESERVED
        absent = {name for name in others if name in doubtful or not libraries.is_installed(name)}
        if len(absent) == 1 and source.modules.isdisjoint(known):
            found.update(absent.intersection(name.partition(".")[0] for name in source.starred))
        # Behind a star import, even a builtin's name may be the solution's.
        for test in source.all(*FUNCTIONS) if absent and not source.starred else ():
            names = checks.free_names(test) - star_import.BUILTINS
            if checks.is_test(test) and not star_import.takes_values(test):
                if names <= source.imports.keys() and checks.has_check(test):
                    used = {source.imports[name].partition(".")[0] for name in names}
                    if used.isdisjoint(known) and len(used & absent) == 1:
                        found |= used & absent
    return found


def of_one_file(filename: str) -> "dict[str, str]":
    """Whoever named the file meant it, whatever library has that name."""
    root = layout.root_of(filename, [filename])
    found = layout.top_modules([filename])
    own = {name: found[name] for name in found if not libraries.is_installed(name)}
    return {**own, layout.name_below(root, filename).partition(".")[0]: root}


def namesakes(files: "set[str]", imported: "set[str]") -> "set[str]":
    """The solution's packages that the interpreter has too, and that might be either's."""
    found = imported.intersection(layout.top_modules(files)) - RESERVED - libraries.WELL_KNOWN
    return {n for n in found if libraries.is_installed(n) and not libraries.is_standard(n)}


def of_project(
    files: "set[str]", reference: "Collection[str]", trusted: "set[str]", sources: "list[Source]"
) -> "dict[str, str]":
    """Each of the solution's modules, with the folder that holds it."""
    taken = RESERVED | trusted
    found = {name: root for name, root in layout.top_modules(files).items() if name not in taken}
    imported = {name for source in sources for name in source.modules} - taken
    own = {name for name in found.keys() - libraries.WELL_KNOWN if not libraries.is_installed(name)}
    own.update(imported.intersection(layout.top_modules(reference)))
    if imported.isdisjoint(own):
        own.update(_likeliest(imported, found, sources))
    own |= left_out(own | trusted, sources, namesakes(files, imported))
    return {name: found.get(name, "") for name in own}
