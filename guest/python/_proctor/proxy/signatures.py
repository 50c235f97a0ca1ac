"""Lets `inspect` see the parameters of the other side's function, and nothing of its body."""

from _proctor.proxy.family import exactly
from _proctor.proxy.origins import FUNCTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE_ARGUMENTS, VARIABLE_KEYWORDS, GENERATOR, COROUTINE, ASYNC_GENERATOR = 4, 8, 32, 128, 512
PREFIXES = {
    0: ("def", "pass"),
    GENERATOR: ("def", "yield"),
    COROUTINE: ("async def", "pass"),
    ASYNC_GENERATOR: ("async def", "yield"),
}


def describe(function: "Any") -> "tuple[Any, ...]":
    code = function.__code__
    counts = code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount
    extra = bool(code.co_flags & VARIABLE_ARGUMENTS) + bool(code.co_flags & VARIABLE_KEYWORDS)
    names = code.co_varnames[: counts[1] + counts[2] + extra]
    defaults, keywords = function.__defaults__ or (), function.__kwdefaults__ or {}
    if code.co_name == "<lambda>":
        # `lambda guess, secret=secret:` is how a test ties a value to a callback.
        defaults, keywords = (None,) * len(defaults), dict.fromkeys(keywords)
    return names, *counts, code.co_flags, defaults, tuple(keywords.items())


def hollow(description: "Any") -> "Any":
    """A function with those parameters that does nothing."""
    names, only_positional, positional, only_keyword, flags, defaults, keywords = description
    if not all(exactly(str, name).isidentifier() for name in names):
        raise ValueError("a parameter without a name")
    parameters, rest = list(names[:positional]), list(names[positional + only_keyword :])
    if only_positional:
        parameters.insert(only_positional, "/")
    if flags & VARIABLE_ARGUMENTS or only_keyword:
        parameters.append("*" + (rest.pop(0) if flags & VARIABLE_ARGUMENTS else ""))
    parameters += [*names[positional:][:only_keyword], *("**" + name for name in rest)]
    keyword, body = PREFIXES[flags & (GENERATOR | COROUTINE | ASYNC_GENERATOR)]
    module = compile(f"{keyword} hollow({', '.join(parameters)}): {body}", "<proctor>", "exec")
    code = next(part for part in module.co_consts if type(part) is type(module))
    function = FUNCTION(code, {}, None, exactly(tuple, defaults) or None)
    function.__kwdefaults__ = dict(keywords) or None
    return function
