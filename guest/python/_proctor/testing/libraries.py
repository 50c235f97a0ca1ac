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
    "io": "BytesIO StringIO",
    "itertools": "chain combinations combinations_with_replacement permutations zip_longest",
    "math": "ceil comb cos dist exp fabs factorial floor fsum gcd hypot inf isclose isfinite isinf"
    " isnan isqrt log log10 log2 nan pi sin sqrt tan",
    "numpy": "allclose array_equal",
    "numpy.testing": "assert_allclose assert_almost_equal assert_array_almost_equal"
    " assert_array_equal",
    "pandas.testing": "assert_frame_equal assert_series_equal",
    "pytest": "approx raises",
    "statistics": "fmean mean median pstdev pvariance stdev variance",
    "typing": "Any Callable Dict List Optional Set Tuple Union",
    "unittest.mock": "MagicMock Mock mock_open",
}
MEMBERS = {name: module for module, names in _MEMBERS.items() for name in names.split()}
CLASSES = frozenset(("Counter", "OrderedDict", "defaultdict", "deque", "Decimal", "Fraction"))

# Tests rely on these, so no solution supplies one, and none is blamed where one is missing.
WELL_KNOWN = frozenset(
    """PIL bs4 cv2 dateutil deepdiff django flask freezegun hamcrest httpx hypothesis jsonschema
    matplotlib mock networkx numpy pandas parameterized pydantic pytz requests responses scipy
    seaborn sklearn sympy tensorflow torch yaml""".split()
)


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
