"""Makes a fork look like a fresh interpreter, and its randomness repeatable."""

import builtins
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec, PathFinder
    from typing import Any, Callable
else:
    from _frozen_importlib_external import PathFinder

IN_BATCH = b"PROCTOR_BATCH" in posix.environ
WORK_FOLDER = posix.getcwd()
GENERATORS = ("random", "numpy.random")

_seed = 0


class AfterImport:
    """Calls a function with a module once that is imported, so unused modules cost nothing."""

    def __init__(self, actions: "dict[str, Callable[[Any], None]]") -> None:
        self.actions = actions

    def find_spec(self, name: str, path: "Any", target: object = None) -> "ModuleSpec | None":
        spec = PathFinder.find_spec(name, path) if name in self.actions else None
        if spec is None or not (spec.origin or "").startswith("/"):
            return None
        if (spec.origin or "").startswith(WORK_FOLDER + "/"):
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_act(module: "Any") -> None:
            execute(module)
            self.actions[name](module)

        loader.exec_module = execute_and_act
        return spec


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
    actions: dict[str, Callable[[Any], None]] = dict.fromkeys(GENERATORS, _seed_generator)
    if b"PROCTOR_NO_SHM" in posix.environ:
        actions["multiprocessing.synchronize"] = _avoid_shared_memory_folder
        actions["multiprocessing.heap"] = _avoid_shared_memory_folder
    sys.meta_path.insert(1, AfterImport(actions))


def enter_job(seed: int) -> None:
    """In each fork."""
    global _seed
    _seed = seed
    for name in GENERATORS:
        if name in sys.modules:
            _seed_generator(sys.modules[name])
    del sys.argv[1:]
    sys.path.insert(0, WORK_FOLDER)
