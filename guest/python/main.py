"""Starts the fork server: `python -S main.pyc MODULE...`, naming the modules to warm up.

`site` costs as much as a short run, so the probe has recorded what it would do. Our own modules
come compiled, in one bundle.
"""

import gc
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    from _frozen_importlib import ModuleSpec


class BundleImporter:
    """Reads only the modules that are asked for, which a short run feels."""

    def __init__(self, path: str) -> None:
        self.path = path
        end = posix.stat(path).st_size - 4
        size = int.from_bytes(self.read(4, end), "little")
        index = marshal.loads(self.read(size, end - size))
        sys.path[:], sys.prefix, sys.exec_prefix, self.modules = index

    def read(self, size: int, start: int) -> bytes:
        descriptor = posix.open(self.path, posix.O_RDONLY)
        data = posix.pread(descriptor, size, start)
        posix.close(descriptor)
        return data

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        exec(marshal.loads(self.read(*self.modules[module.__name__][1:3])), module.__dict__)

    def preload(self, name: str) -> None:
        """With all that it imports. Quicker than `import`, but only while there is one thread."""
        is_package, _, _, needs = self.modules[name]
        for need in needs.split():
            if need not in sys.modules:
                self.preload(need)
        if is_package:
            __import__(name)
            return
        package, _, member = name.rpartition(".")
        module = sys.modules[name] = type(sys)(name)
        module.__package__ = package
        setattr(sys.modules[package], member, module)
        self.exec_module(module)


def main() -> None:
    gc.disable()  # Imports make many objects, and little garbage.
    importer = BundleImporter(sys.path[0] + "/bundle")
    sys.meta_path.insert(0, importer)
    importer.preload("_proctor.server")
    server = sys.modules["_proctor.server"]
    server.interpreter.prepare()
    importer.preload(sys.argv[-1])
    if sys.argv[1] == "--once":
        server.run_once()
    server.serve(sys.argv[1:])


if __name__ == "__main__":
    main()
