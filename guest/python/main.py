"""Starts the fork server: `python -S main.pyc MODULE...`, naming the modules to warm up.

`site` costs as much as a short run, so the probe has recorded what it would do. Our own modules
come compiled, in one bundle.
"""

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    from _frozen_importlib import ModuleSpec


class BundleImporter:
    def __init__(self, bundle: bytes, modules: "dict[str, tuple[bool, int]]") -> None:
        self.bundle = memoryview(bundle)
        self.modules = modules

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        start = self.modules[module.__name__][1]
        exec(marshal.loads(self.bundle[start:]), module.__dict__)


def main() -> None:
    with open(sys.path[0] + "/bundle", "rb") as file:
        bundle = file.read()
    sys.path[:], sys.prefix, sys.exec_prefix, modules = marshal.loads(bundle)
    sys.meta_path.insert(0, BundleImporter(bundle, modules))

    from _proctor import server

    server.serve(sys.argv[1:])


if __name__ == "__main__":
    main()
