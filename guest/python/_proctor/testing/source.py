"""A trusted source file, with its syntax tree indexed by the type of node."""

import _ast

from _proctor import loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FUNCTIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef)
LEAVES = (_ast.Constant, _ast.expr_context, _ast.operator, _ast.cmpop, _ast.unaryop)


def walk(*roots: "Any") -> "list[Any]":
    """Parents come before their children. Constants and operators are left out."""
    nodes = list(roots)
    for node in nodes:
        for field in node._fields:
            child = getattr(node, field, None)
            for part in child if type(child) is list else (child,):
                if isinstance(part, _ast.AST) and not isinstance(part, LEAVES):
                    nodes.append(part)
    return nodes


def is_test_name(name: str) -> bool:
    """Of a function, by pytest's rule."""
    return name.startswith("test")


def chain(node: "Any") -> "list[str]":
    """`a.b[0].c()` is a, b, c. Empty where it does not start with a name."""
    names = []
    while type(node) in (_ast.Attribute, _ast.Call, _ast.Subscript):
        if type(node) is _ast.Attribute:
            names.append(node.attr)
        node = node.func if type(node) is _ast.Call else node.value
    return [node.id, *reversed(names)] if type(node) is _ast.Name else []


def short_name(node: "Any") -> str:
    """Of a variable, or of the last attribute in `a().b`. Empty for anything else."""
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def up_to(line: int, statements: "list[Any]") -> "list[Any]":
    """Those that begin by this line. A definition begins with its decorators."""
    return [n for n in statements if [*getattr(n, "decorator_list", ()), n][0].lineno <= line]


def parse(filename: str) -> "Any":
    text = loading.read_source(filename)
    try:
        return compile(text, filename, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error), (filename, 1, 1, None)) from None


def texts(*nodes: "Any") -> "list[str]":
    """The string constants that are direct children of the nodes."""
    found = []
    for node in nodes:
        for field in node._fields:
            child = getattr(node, field, None)
            for part in child if type(child) is list else (child,):
                if type(part) is _ast.Constant and type(part.value) is str:
                    found.append(part.value)
    return found


class Source:
    def __init__(self, filename: str, module: str = "", tree: "Any" = None) -> None:
        """`module` is the dotted name of the file, for its relative imports. Raises SyntaxError."""
        self.filename = filename
        self.module = module
        self.tree: Any = tree or parse(filename)
        self.index: dict[type, list[Any]] = {}
        for node in walk(self.tree):
            self.index.setdefault(type(node), []).append(node)

        # What each imported name stands for: `path` may be `os.path`.
        self.imports: dict[str, str] = {}
        self.modules: set[str] = set()
        self.starred: list[str] = []
        for node in self.all(_ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                self.imports[alias.asname or top] = alias.name if alias.asname else top
                self.modules.add(top)
        for node in self.all(_ast.ImportFrom):
            origin = self.origin(node)
            self.modules.update(filter(None, origin.split(".")[:1]))
            self.imports.update(self._members(node))
            if node.names[0].name == "*":
                self.starred.append(origin)
        self.words = {node.id for node in self.all(_ast.Name)} | self.modules
        self.words.update(node.attr for node in self.all(_ast.Attribute))
        self.words.update(node.name for node in self.all(_ast.alias))

    def origin(self, node: "Any") -> str:
        """The absolute name of the module of a `from` import."""
        if not node.level:
            return str(node.module)
        parts = self.module.split(".") + ["__init__"] * self.filename.endswith("__init__.py")
        return ".".join(filter(None, [*parts[: -node.level], node.module]))

    def _members(self, node: "Any") -> "dict[str, str]":
        """The names that a `from` import spells, and what each stands for."""
        origin = self.origin(node)
        named = [alias for alias in node.names if alias.name != "*"]
        return {alias.asname or alias.name: f"{origin}.{alias.name}" for alias in named}

    def prefer_imports(self, modules: "set[str]") -> None:
        """Where an `except ImportError` imports a name again from elsewhere, these modules win."""
        for block in self.all(_ast.Try):
            for node in walk(*block.body):
                if type(node) is _ast.Import:
                    found = {each.asname: each.name for each in node.names if each.asname}
                elif type(node) is _ast.ImportFrom:
                    found = self._members(node)
                else:
                    continue
                for name, path in found.items():
                    if path.partition(".")[0] in modules:
                        self.imports[name] = path

    def star_imports(self) -> "list[Any]":
        return [node for node in self.all(_ast.ImportFrom) if node.names[0].name == "*"]

    def strings(self) -> "list[str]":
        return texts(*self.all(*self.index))

    def all(self, *kinds: type) -> "list[Any]":
        return [node for kind in kinds for node in self.index.get(kind, ())]

    def around(self, line: int, *kinds: type) -> "list[Any]":
        """The nodes that span a line. Of each kind, the outermost comes first."""
        return [node for node in self.all(*kinds) if node.lineno <= line <= node.end_lineno]

    def imported_words(self) -> "set[str]":
        """Each part of each dotted name that the file imports."""
        paths = (*self.imports.values(), *self.starred)
        return self.modules.union(*(path.split(".") for path in paths))

    def path(self, node: "Any") -> "list[str]":
        """The chain of an expression that starts with an imported name, from its module on."""
        names = chain(node)
        if not names or names[0] not in self.imports:
            return []
        return self.imports[names[0]].split(".") + names[1:]

    def bound_names(self) -> "set[str]":
        names = {node.id for node in self.all(_ast.Name) if type(node.ctx) is not _ast.Load}
        names.update(node.name for node in self.all(*FUNCTIONS, _ast.ClassDef))
        names.update(node.name for node in self.all(_ast.ExceptHandler) if node.name)
        names.update(node.arg for node in self.all(_ast.arg))
        return names.union(self.imports)
