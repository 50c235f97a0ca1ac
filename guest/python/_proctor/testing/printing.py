"""Lets a solution that has replaced `sys.stdout` capture what the tests print for it to capture.

That is what a callback prints, and constants inside a `with` of the solution's. Any other text may
hold an expected value.
"""

import _ast
import builtins

from _proctor.testing.instruments import place_of, probe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _proctor.proxy.test_side import TestSide
    from _proctor.testing.source import Source


def _destination(link: "TestSide", is_constant: bool) -> "dict[str, object]":
    if link.serving or (is_constant and any(link.entered.values())):
        if (stream := link.ask("own_output", None)) is not None:
            return {"file": stream}
    return {}


def rewrite(source: "Source", link: "TestSide") -> None:
    if "print" not in source.words:
        return
    vars(builtins)["@destination"] = lambda is_constant: _destination(link, is_constant)
    for call in source.all(_ast.Call):
        named = {keyword.arg for keyword in call.keywords}
        if getattr(call.func, "id", "") == "print" and named.isdisjoint(("file", None)):
            place = place_of(call)
            is_constant = all(type(each) is _ast.Constant for each in call.args)
            keyword = _ast.keyword(
                None, probe("@destination", place, _ast.Constant(is_constant, **place))
            )
            vars(keyword).update(place)
            call.keywords.append(keyword)
