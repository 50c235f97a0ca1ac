"""Makes a fork look like a fresh interpreter, and its randomness repeatable."""

import builtins
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec, PathFinder
    from importlib.util import spec_from_file_location
    from typing import Any, Callable
else:
    from _frozen_importlib_external import PathFinder, spec_from_file_location

IN_BATCH = b"PROCTOR_BATCH" in posix.environ
WORK_FOLDER = posix.getcwd()
GENERATORS = ("random", "numpy.random")
HAS_DIGIT_LIMIT = hasattr(sys, "get_int_max_str_digits")

_seed = 0
_actions: "dict[str, list[Callable[[Any], None]]]" = {}


class AfterImport:
    """Calls functions with a library's module once it is imported, so unused ones cost nothing."""

    def find_spec(self, name: str, path: "Any", target: object = None) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name, path) if name in _actions else None
        if spec is None or not (spec.origin or "").startswith("/"):
            return None
        if (spec.origin or "").startswith(WORK_FOLDER + "/"):
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_act(module: "Any") -> None:
            execute(module)
            for action in _actions[name]:
                action(module)

        loader.exec_module = execute_and_act
        return spec


class Supplied:
    """Finds the pytest that comes with proctor, for an interpreter that has none."""

    def __init__(self, paths: "list[str]") -> None:
        self.supplied = {path.rpartition("/")[2].partition(".")[0]: path for path in paths}

    def find_spec(self, name: str, path: "Any", target: object = None) -> "ModuleSpec | None":
        if name not in self.supplied:
            return None
        place = self.supplied[name]
        return spec_from_file_location(name, place + "/__init__.py" * (not place.endswith(".py")))


def when_imported(name: str, action: "Callable[[Any], None]") -> None:
    """Calls `action` with a library's module: now if it is loaded, or else after its import."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        _actions.setdefault(name, []).append(action)


def current_folder() -> "str | None":
    try:
        return posix.getcwd()
    except OSError:
        return None


def int_digits() -> int:
    """How long an integer may be as text. 0 is no limit, as in a Python that knows none."""
    return sys.get_int_max_str_digits() if HAS_DIGIT_LIMIT else 0


def limit_int_digits(limit: int) -> None:
    if HAS_DIGIT_LIMIT:
        sys.set_int_max_str_digits(limit)


def _help(*topics: object) -> None:
    import pydoc

    pydoc.help(*topics)


def _seed_generator(module: "Any") -> None:
    module.seed(_seed)


def _avoid_shared_memory_folder(module: "Any") -> None:
    from _proctor import semaphores

    semaphores.install(module)


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def prepare() -> None:
    """In the fork server, once."""
    if posix.environ.pop(b"LD_BIND_NOW", None):
        posix.unsetenv("LD_BIND_NOW")
    builtins.exit = builtins.quit = _exit  # type: ignore[assignment]
    builtins.help = _help  # type: ignore[assignment]
    for name in GENERATORS:
        when_imported(name, _seed_generator)
    if b"PROCTOR_LANDLOCK" in posix.environ:
        when_imported("multiprocessing.synchronize", _avoid_shared_memory_folder)
        when_imported("multiprocessing.heap", _avoid_shared_memory_folder)
        # A fork cannot read /proc/self, and scikit-learn's helper has another way.
        when_imported("threadpoolctl", lambda module: vars(module).update(_HAS_PROCFS=False))
    sys.meta_path.insert(1, AfterImport())
    if paths := posix.environ.pop(b"PROCTOR_SUPPLIED", None):
        posix.unsetenv("PROCTOR_SUPPLIED")
        sys.meta_path.append(Supplied(paths.decode().split("\n")))


def _share_folder(folder: str, is_current: bool, private: str) -> None:
    """The one folder that the tests and a sealed solution both see. It takes no sockets."""
    when_imported(
        "multiprocessing.process",
        lambda module: module.current_process()._config.update(tempdir=private),
    )
    posix.putenv("TMPDIR", folder)
    posix.environ[b"TMPDIR"] = folder.encode()
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
    if is_current:
        posix.chdir(folder)


def enter_job(request: "dict[str, Any]") -> None:
    """In each fork."""
    global _seed
    _seed = request.get("seed", 0)
    if folder := request.get("shared_folder"):
        _share_folder(folder, request["starts_in_shared_folder"], request["private_folder"])
    for name in GENERATORS:
        if name in sys.modules:
            _seed_generator(sys.modules[name])
    del sys.argv[1:]
