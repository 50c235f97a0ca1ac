"""Applies the rules of `star_import.py` to each trusted file that has free names."""

import _ast

from _proctor.testing import checks, libraries, star_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Dict, Set, Tuple

    from _proctor.testing.source import Source
    from _proctor.testing.suite import Suite

    # The names that are the solution's, and those that are a library's, with its path.
    FreeNames = Tuple[Set[str], Dict[str, str]]

INTERACTIVE = ("input", "exit", "quit", "breakpoint", "help")
# How a TypeError says that a call has the wrong number of arguments.
MISCOUNTS = (" given)", " arguments, got ", " argument, got ", "missing required argument")


def _exports(suite: "Suite", module: str) -> "set[str]":
    """The names that a star import of something other than the solution binds."""
    for source in suite.sources:
        if module in (source.module, source.module.rpartition(".")[2]):
            return star_import.module_level_names(source.tree.body)
    names: dict[str, object] = {}
    try:
        exec(f"from {module} import *", names)
    except Exception:
        pass  # The file's own import will say so.
    return set(names)


def _bound_earlier(source: "Source", stars: "list[str]") -> "set[str]":
    """The names that a star import must not replace. A later assignment replaces it in turn."""
    statements: list[Any] = source.tree.body
    if stars:
        line = max(node.lineno for node in source.star_imports() if source.origin(node) in stars)
        statements = [
            node
            for node in statements
            if node.lineno < line or isinstance(node, checks.DEFINITIONS)
        ]
    return star_import.module_level_names(statements) - star_import.read_before_bound(statements)


def _library_refuses(suite: "Suite", source: "Source", name: str) -> bool:
    """Whether the library's would fail whatever the solution does, as `hash(key, 8)` would."""
    import ast

    if name in INTERACTIVE or name in libraries.MODULES or suite.mentions("TypeError", "Exception"):
        return False
    function: Any = libraries.fetch(f"{libraries.MEMBERS.get(name, 'builtins')}:{name}")
    for call in source.all(_ast.Call):
        is_plain = not call.keywords and _ast.Starred not in map(type, call.args)
        if getattr(call.func, "id", "") != name or not is_plain:
            continue
        try:
            arguments, are_known = list(map(ast.literal_eval, call.args)), True
        except (TypeError, ValueError):
            arguments, are_known = [object()] * len(call.args), False
        try:
            function(*arguments)
        except TypeError as error:
            if are_known or any(words in str(error) for words in MISCOUNTS):
                return True
        except Exception:
            continue
    return False


def namesakes(
    suite: "Suite", source: "Source", solution: object, present: "set[str]"
) -> "set[str]":
    """The solution's own functions and classes that are to replace a library's in this run.

    In `assert gcd(4, 6) * lcm(4, 6) == 24`, `gcd` may be tested or only help. So the tests must
    pass with the library's, and then in a second run with the solution's.
    """
    if suite.request["reference_files"]:
        return set()
    names = present & source.words & star_import.REPLACEABLE
    names -= suite.free_names[source.filename][0]
    names -= star_import.module_level_names(source.tree.body)
    origins = {name: getattr(getattr(solution, name), "__module__", "") for name in names}
    names = {name for name in names if suite.is_in_solution(str(origins[name]))}
    if suite.request.get("takes_namesakes"):
        return names
    surely_theirs = {name for name in names if _library_refuses(suite, source, name)}
    if names - surely_theirs:
        suite.report.send("namesakes")
    return surely_theirs


def resolve(suite: "Suite", source: "Source") -> "FreeNames | None":
    """Also enters the names in the file's `imports`, as if it had imported each by name."""
    stars = list(filter(suite.is_in_solution, source.starred))
    is_script = suite.is_script and source is suite.test_files[0]
    if not stars and not is_script:
        return None
    named = {name for name, path in source.imports.items() if suite.is_in_solution(path)}
    own = _bound_earlier(source, [] if is_script else stars)
    from_library = {
        name
        for name, path in source.imports.items()
        if "." in path and path.partition(".")[0] not in suite.trusted_modules
    } & (own - named)
    for module in set(source.starred).difference(stars):
        is_helper = module.partition(".")[0] in suite.trusted_modules
        (own if is_helper else from_library).update(_exports(suite, module) - own)
    known = {*suite.request["entry_points"], *named}
    if defined := star_import.WELL_KNOWN.intersection(suite.request["reference_names"]):
        known |= defined.intersection(source.words) - own
    if source not in suite.test_files:
        # A helper may pass the solution's names on.
        known.update(*map(star_import.used_names, suite.test_files))
        known -= own | star_import.WELL_KNOWN
    theirs, paths = star_import.resolve(source, own - from_library, from_library, known)

    module = stars[-1] if stars else suite.module_of(suite.report.solution)
    # The file binds these itself: as variables, or by an import that comes after the star.
    variables = source.bound_names().difference(known, from_library)
    source.imports.update((name, f"{module}.{name}") for name in theirs - named - variables)
    source.imports.update((name, path.replace(":", ".")) for name, path in paths.items())
    source.modules.add(module.partition(".")[0])
    source.modules.update(source.imports[name].partition(".")[0] for name in paths)
    return theirs - named, paths
