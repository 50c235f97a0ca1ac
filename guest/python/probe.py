"""Describes this interpreter, and compiles the driver for it. Runs once, outside the sandbox.

Reads `{file name: source}` and writes one map, both in the wire encoding.
"""

import marshal
import sys

OLDEST = (3, 8)
OLDEST_FOR_PYTEST = (3, 10)


def describe(sources: "dict[str, bytes]") -> "dict[str, object]":
    import ast
    import importlib.util
    import os
    import site
    from importlib.metadata import distributions

    def compiled(name: str, tree: ast.Module) -> bytes:
        """Without type hints and docstrings, which every start would load."""
        for node in ast.walk(tree):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                node.returns = None
        return marshal.dumps(compile(tree, "<proctor>/" + name, "exec", optimize=2))

    # The bundle is the modules, an index that locates them, and the index's size.
    files = {
        name[: -len(".py")].replace("/__init__", "").replace("/", "."): name
        for name in sources
        if name.startswith("_proctor/")
    }
    modules = {}
    code = b""
    for module, name in files.items():
        tree = ast.parse(sources[name])
        needs = [module.rpartition(".")[0]]
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                needs += [node.module or "", *(f"{node.module}.{each.name}" for each in node.names)]
        own = compiled(name, tree)
        needs = [each for each in dict.fromkeys(needs) if each in files]
        modules[module] = (name.endswith("/__init__.py"), len(own), len(code), " ".join(needs))
        code += own

    # Only a prefix's program folders: it may also be a home folder or a project.
    prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
    parts = ("bin", "lib", "lib64", "pyvenv.cfg", "share/zoneinfo")
    visible = [os.path.join(prefix, part) for prefix in sorted(prefixes) for part in parts]
    packages = [p for p in sys.path if os.path.basename(p) in ("site-packages", "dist-packages")]
    visible += [sys.executable, os.path.dirname(os.__file__), *packages]
    visible = [place for place in visible if os.path.exists(place)]
    # Anything else on the path is an editable install: a project, which may hold its tests.
    path = [p for p in sys.path if any((p + "/").startswith(v + "/") for v in visible)]

    packages = list(filter(os.path.isdir, packages))
    entries = [entry for each in distributions(path=packages) for entry in each.entry_points]
    names = {name.partition(".")[0] for folder in packages for name in os.listdir(folder)}

    main = compiled("main.py", ast.parse(sources["main.py"]))
    index = marshal.dumps((path, sys.prefix, sys.exec_prefix, modules))
    description = {
        "installed": sorted(filter(str.isidentifier, names)),
        "pytest_plugins": {e.name: e.value for e in entries if e.group == "pytest11"},
        "pytest_version": next((d.version for d in distributions(name="pytest", path=path)), ""),
        "runs_supplied_pytest": sys.version_info >= OLDEST_FOR_PYTEST,
        "executable": sys.executable,
        "version": "Python " + sys.version.split()[0],
        "visible": visible,
        "packages": packages,
        "watched": [sys.executable, site.getusersitepackages(), *site.getsitepackages()],
    }
    return {
        "description": description,
        # Other builds lay out their objects in other ways than the stable ABI's.
        "has_stable_abi": sys.implementation.name == "cpython" and not sys.abiflags,
        "main": importlib.util.MAGIC_NUMBER + bytes(12) + main,
        "rehearsal": sources["rehearsal.py"],
        "bundle": code + index + len(index).to_bytes(4, "little"),
    }


if __name__ == "__main__":
    if sys.version_info < OLDEST:
        sys.exit("it is older than Python 3.8")
    # The current folder may hold a submission.
    sys.path[:] = [place for place in sys.path if place]
    answer = describe(marshal.loads(sys.stdin.buffer.read()))
    sys.stdout.buffer.write(marshal.dumps(answer, 2))
