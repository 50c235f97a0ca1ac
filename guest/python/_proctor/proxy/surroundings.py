"""What the tests change in their interpreter, and a solution in the same process would feel.

`Watcher` looks before every frame that the tests send, and `Follower` makes the same change in the
solution's process. A mock stays with the tests, and records its calls there.
"""

import posix
import sys

from _proctor import interpreter
from _proctor.proxy import affinity, format, origins, patches
from _proctor.proxy.echoes import HANDLED, UNNAMED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

STREAMS = ("stdout", "stderr")
# The name of a parametrized test holds its expected values.
PRIVATE_VARIABLES = (b"PYTEST_CURRENT_TEST", b"PYTEST_VERSION")
GENERATORS = {"random": ("getstate", "setstate"), "numpy.random": ("get_state", "set_state")}
# Watched all the time, or of no concern to the solution.
UNPATCHED = frozenset((*STREAMS, "stdin", "argv", "path", "tracebacklimit", "dont_write_bytecode"))
RUNNERS = ("unittest", "pytest", "_pytest", "_proctor", "doctest")


def _asking(stream: str) -> "Callable[[str], object]":
    """Tells what kind of stream the tests have put there, and nothing of what it holds."""

    def ask(question: str) -> object:
        target = getattr(sys, stream)
        return target.fileno() if question == "fileno" else target.isatty()

    return ask


_ask_stdout, _ask_stderr = map(_asking, STREAMS)


def _find_by_identity(owner: object) -> "format.Imported | None":
    """An object that a library keeps under a name, such as `sys.stdin`."""
    for module in (sys, *sys.modules.values()):
        if type(module) is origins.MODULE and not origins.is_users_module(module.__name__):
            for name, value in vars(module).items():
                if value is owner:
                    return format.Imported(module.__name__, name)
    return None


class Watcher:
    def __init__(self) -> None:
        self.streams = sys.stdout, sys.stderr, sys.stdin
        self.told = self.settings(sys.getrecursionlimit())
        self.environment = dict(posix.environ)
        self.seeded: set[str] = set()
        # As `patches.originals`: the other side's way to the owner, and the value that it was told.
        self.patched: dict[tuple[int, str], list[object]] = {}
        self.own_module: object = None  # The solution, for a script that shares its globals.
        self.follows_warnings = False
        self.filters: list[Any] = []
        self.levels: dict[str | None, int] | None = None

    def settings(self, limit: int) -> "dict[str, object]":
        is_own_input = sys.stdin is self.streams[2] or type(sys.stdin).__module__.startswith(
            "_pytest"
        )
        return {
            "stdout": None if sys.stdout is self.streams[0] else _ask_stdout,
            "stderr": None if sys.stderr is self.streams[1] else _ask_stderr,
            "stdin": None if is_own_input else sys.stdin,
            "recursion": limit,
            "int_digits": interpreter.int_digits(),
            "folder": interpreter.current_folder(),
            "arguments": tuple(sys.argv) if type(sys.argv) in (list, tuple) else (),
        }

    def follow_seeds(self) -> None:
        """Makes `random.seed` reach the solution. Nothing flows back: it could rig the inputs."""

        def noting(module: str, function: "Any") -> "Callable[..., None]":
            def seed(*arguments: object, **keywords: object) -> None:
                function(*arguments, **keywords)
                self.seeded.add(module)

            return seed

        def follow(module: "Any") -> None:
            for name in ("seed", GENERATORS[module.__name__][1]):
                setattr(module, name, noting(module.__name__, getattr(module, name)))

        for name in GENERATORS:
            interpreter.when_imported(name, follow)

    def follow_patches(self) -> None:
        def follow_mock(mock: "Any") -> None:
            get_original = mock._patch.get_original

            def watching(patcher: "Any") -> object:
                self.watch(patcher.getter(), patcher.attribute)
                return get_original(patcher)

            mock._patch.get_original = watching

        def follow_monkeypatch(module: "Any") -> None:
            def watching(method: "Any") -> "Callable[..., None]":
                def change(patcher: object, target: object, *rest: object, **named: object) -> None:
                    if isinstance(target, str):
                        self.watch(*module.derive_importpath(target, False)[::-1])
                    else:
                        self.watch(target, rest[0] if rest else named.get("name"))
                    method(patcher, target, *rest, **named)

                return change

            kind = module.MonkeyPatch
            kind.setattr, kind.delattr = watching(kind.setattr), watching(kind.delattr)

        interpreter.when_imported("unittest.mock", follow_mock)
        interpreter.when_imported("_pytest.monkeypatch", follow_monkeypatch)

    def watch(self, owner: "Any", name: object) -> "Any":
        """Before the tests change an attribute. Gives the owner back."""
        if type(name) is str and (id(owner), name) not in self.patched:
            if not (owner is sys and name in UNPATCHED) and (way := self.way_to(owner)) is not None:
                patches.remember(owner, name)
                self.patched[id(owner), name] = [way, patches.current(owner, name)]
        return owner

    def way_to(self, owner: "Any") -> object:
        """What to send so that the solution's process finds its own copy of the owner."""
        kind = type(owner)
        if hasattr(kind, "__link__") or (issubclass(kind, type) and hasattr(owner, "__link__")):
            return None  # The assignment itself is forwarded.
        if owner is not self.streams[0] and owner is not self.streams[1]:
            if owner is sys.stdout or owner is sys.stderr:
                return None  # The solution has only its `Capture` of this.
        is_module = issubclass(kind, origins.MODULE)
        is_named = issubclass(kind, (type, origins.FUNCTION))
        module = str(owner.__name__ if is_module else (owner if is_named else kind).__module__)
        if module.partition(".")[0] in RUNNERS:
            return None
        if origins.is_users_module(module) and module not in origins.support_modules:
            return self.own_module if is_module else None
        if is_module or kind.__name__ in ("Logger", "RootLogger"):
            return owner
        if is_named and origins.loaded(module, owner.__qualname__) is owner:
            return format.Imported(module, owner.__qualname__)
        return _find_by_identity(owner)

    def changes(self, limit: "int | None") -> "list[tuple[Any, ...]]":
        told, self.told = self.told, self.settings(limit or self.told["recursion"])  # type: ignore[arg-type]
        found: list[tuple[Any, ...]] = []
        if told != self.told:
            found += [item for item in self.told.items() if item[1] != told[item[0]]]
        if posix.environ != self.environment:
            old, self.environment = self.environment, dict(posix.environ)
            for name in (old.keys() | self.environment.keys()).difference(PRIVATE_VARIABLES):
                if old.get(name) != self.environment.get(name):
                    own = name[len(UNNAMED) :] if name.startswith(UNNAMED) else name
                    found.append(("variable", own, self.environment.get(name)))
        if self.seeded:
            with patches.Lifted():
                for module in sorted(self.seeded):
                    found.append(
                        ("random", module, origins.imported(module, GENERATORS[module][0])())
                    )
            self.seeded.clear()
        if "warnings" in sys.modules and sys.modules["warnings"].filters != self.filters:
            found += self.changed_filters()
        if self.levels is not None and "logging" in sys.modules:
            found += self.changed_levels()
        return found + self.changed_patches() if self.patched else found

    def changed_patches(self) -> "list[tuple[Any, ...]]":
        found: list[tuple[Any, ...]] = []
        for key, entry in self.patched.items():
            owner, original = patches.originals[key]
            value = patches.current(owner, key[1])
            if value is not entry[1]:
                entry[1] = value
                if value is original:
                    found.append(("restore", entry[0], key[1]))
                elif value is patches.ABSENT:
                    found.append(("patch", entry[0], key[1]))
                elif type(value) in (staticmethod, classmethod, property):
                    inner = getattr(value, "__func__", None) or value.fget  # type: ignore[attr-defined]
                    found.append(("patch", entry[0], key[1], inner, type(value)))
                else:
                    found.append(("patch", entry[0], key[1], value))
        return found

    def changed_filters(self) -> "list[tuple[Any, ...]]":
        self.filters = list(sys.modules["warnings"].filters)
        filters = [each for each in self.filters if "pytest" not in each[2].__module__]
        if not self.follows_warnings and all(each[0] != "error" for each in filters):
            return []
        self.follows_warnings = True
        return [("filters", tuple(filters))]

    def changed_levels(self) -> "list[tuple[Any, ...]]":
        root = sys.modules["logging"].root
        loggers = root.manager.loggerDict.items()
        levels = {name: each.level for name, each in loggers if getattr(each, "level", 0)}
        levels.update({"": root.level, None: root.manager.disable, HANDLED: bool(root.handlers)})
        old, self.levels = self.levels, levels
        return [] if levels == old else [("levels", tuple(levels.items()))]


class Follower:
    """Has a method for each kind of change, but for those that `echoes.Recorder` follows."""

    def __init__(self) -> None:
        self.own_input = sys.stdin

    def stdin(self, stream: "Any") -> None:
        sys.stdin = self.own_input if stream is None else stream

    def arguments(self, arguments: "tuple[str, ...]") -> None:
        sys.argv = list(arguments)

    def processors(self, processors: "tuple[int, ...]") -> None:
        affinity.keep_to(processors)

    def int_digits(self, limit: int) -> None:
        interpreter.limit_int_digits(limit)

    def folder(self, path: "str | None") -> None:
        try:
            posix.chdir(path or "")
        except OSError:
            pass  # Only the scratch folder is in both boxes.

    def variable(self, name: bytes, value: "bytes | None") -> None:
        if value is None:
            posix.environ.pop(name, None)
            posix.unsetenv(name)
        else:
            posix.environ[name] = value
            posix.putenv(name, value)

    def random(self, module: str, state: object) -> None:
        with patches.Lifted():
            origins.imported(module, GENERATORS[module][1])(state)

    def patch(
        self, owner: object, name: str, value: object = patches.ABSENT, wrap: "Any" = None
    ) -> None:
        patches.remember(owner, name)
        patches.assign(owner, name, wrap(value) if wrap else value)

    def restore(self, owner: object, name: str) -> None:
        patches.restore(owner, name)
