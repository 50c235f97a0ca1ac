"""What the judged interpreter has installed, and the names that tests take from it unasked."""

import sys
from _frozen_importlib_external import PathFinder

PATH = list(sys.path)  # As it was before any folder of the user's was added.

_NAMED_AS_THEY_ARE = """array bisect cmath collections copy datetime decimal fractions functools
    heapq io itertools json math numbers numpy operator os pandas pytest random re statistics string
    sys time typing unittest""".split()
MODULES = {
    **{name: name for name in _NAMED_AS_THEY_ARE},
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
}
_MEMBERS = {
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "datetime": "date timedelta timezone",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "functools": "reduce",
    "itertools": "chain combinations permutations",
    "math": "ceil exp fabs factorial floor gcd inf isclose isfinite isinf isnan log nan pi sqrt",
    "pytest": "approx raises",
    "typing": "Any Callable Dict List Optional Set Tuple Union",
}
MEMBERS = {name: module for module, names in _MEMBERS.items() for name in names.split()}


def is_installed(name: str) -> bool:
    """Of a top-level module."""
    if name in sys.builtin_module_names or name == "__main__":
        return True
    return PathFinder.find_spec(name, PATH) is not None or any(
        name in getattr(finder, "supplied", ()) for finder in sys.meta_path
    )


def is_standard(name: str) -> bool:
    if name in sys.builtin_module_names:
        return True
    spec = PathFinder.find_spec(name, [place for place in PATH if "-packages" not in place])
    return spec is not None and spec.origin is not None


def fetch(path: str) -> object:
    """A module, or `module:member`."""
    module, _, member = path.partition(":")
    __import__(module)
    return getattr(sys.modules[module], member) if member else sys.modules[module]
