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
    def __init__(self, modules: "dict[str, tuple[bool, bytes]]") -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, is_package=self.modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        exec(marshal.loads(self.modules[module.__name__][1]), module.__dict__)


def main() -> None:
    with open(sys.path[0] + "/bundle", "rb") as file:
        sys.path[:], sys.prefix, sys.exec_prefix, modules = marshal.loads(file.read())
    sys.meta_path.insert(0, BundleImporter(modules))

    from _proctor import server

    server.serve(sys.argv[1:])


if __name__ == "__main__":
    main()
