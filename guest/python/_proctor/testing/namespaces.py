"""The global names of a data set's tests, which use the solution's without importing them."""

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Tests use these without an import, because the reference happened to import them.
STANDARD_MODULES = frozenset(
    "array bisect cmath collections copy datetime decimal fractions functools heapq itertools json"
    " math numbers operator os random re statistics string sys time typing".split()
)


class FreeNames(dict):  # type: ignore[type-arg]
    """Stands in for the builtins, so it is asked for whatever the tests have not bound."""

    solution: object

    def __missing__(self, name: str) -> object:
        if name in STANDARD_MODULES:
            __import__(name)
            return sys.modules[name]
        try:
            value = getattr(self.solution, name)
        except AttributeError:
            raise KeyError(name) from None
        if callable(value):
            self[name] = value
        return value


def _run_prelude(text: str, names: "dict[str, Any]") -> None:
    try:
        code = compile(text, "<prompt>", "exec", dont_inherit=True)
    except SyntaxError:
        # A prompt may stop right after the line that opens the function.
        last_line = text.rstrip().rpartition("\n")[2]
        indent = last_line[: len(last_line) - len(last_line.lstrip())]
        code = compile(f"{text.rstrip()}\n{indent}    pass", "<prompt>", "exec", dont_inherit=True)
    exec(code, names)


def share(names: "dict[str, Any]", request: "dict[str, Any]", solution: object) -> None:
    free_names = FreeNames(vars(builtins))
    free_names.solution = solution
    names["__builtins__"] = free_names
    if request.get("prelude"):
        _run_prelude(request["prelude"], names)
    # Fetched on first use, since the tests need not use every one.
    for name in request.get("entry_points", ()):
        names.pop(name, None)
        free_names.pop(name, None)
        if name in STANDARD_MODULES:
            names[name] = getattr(solution, name)
