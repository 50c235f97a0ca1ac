"""Works out from the names of a tree's files under which names its modules are imported."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Collection

MAIN_ROOTS = ("", "src")


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def is_within(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder + "/")


def root_of(filename: str, files: "Collection[str]") -> str:
    """The nearest folder above a file that is no package."""
    folder = filename.rpartition("/")[0]
    while folder and folder + "/__init__.py" in files:
        folder = folder.rpartition("/")[0]
    return folder


def name_below(root: str, filename: str) -> str:
    path = filename[len(root) :].lstrip("/")
    name = (path.rpartition(".")[0] or path).replace("/", ".")
    return name[: -len(".__init__")] if name.endswith(".__init__") else name


def roots(files: "Collection[str]") -> "list[str]":
    """The folders that modules may be imported from, likeliest first."""
    found = {root_of(name, files) for name in files if name.endswith(".py")}
    has_src = any(name.startswith("src/") for name in files)
    return [*MAIN_ROOTS[: 1 + has_src], *sorted(found.difference(MAIN_ROOTS))]


def top_modules(files: "Collection[str]") -> "dict[str, str]":
    """Each top-level module or package, with its root. A folder of modules is a package too."""
    sources = [name for name in files if name.endswith(".py")]
    found: dict[str, str] = {}
    for filename in sorted(sources, key=lambda name: name.count("/")):
        root = root_of(filename, files)
        found.setdefault(name_below(root, filename).partition(".")[0], root)
    for root in reversed(MAIN_ROOTS):
        for filename in sources:
            if filename.startswith(join(root, "")):
                found.setdefault(name_below(root, filename).partition(".")[0], root)
    return found
