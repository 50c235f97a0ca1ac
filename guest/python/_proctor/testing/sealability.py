"""Decides, from the trusted text alone, whether the tests can be sealed and what they expect."""

import _ast

from _proctor.testing.source import chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _proctor.testing.suite import Suite

# A file with no class, none of these words and no import but the solution's needs no closer look.
SUSPECTS = frozenset(("open", "eval", "exec", "compile", "type", "vars", "setattr", "delattr"))


def obstacle(program: "Suite") -> "str | None":
    """Why the tests would not work against a stand-in, or would not be safe from it."""
    tests = program.sources[0]
    is_plain = (
        tests.modules <= program.solution_modules
        and not tests.starred
        and not tests.all(_ast.ClassDef, _ast.AsyncFunctionDef)
        and not any(word in SUSPECTS or word.startswith("__") for word in tests.words)
        and all(type(node.ctx) is _ast.Load for node in tests.all(_ast.Attribute))
        and not any(node.decorator_list for node in tests.all(_ast.FunctionDef))
    )
    if is_plain:
        return None
    from _proctor.testing import obstacles

    return obstacles.find(program)


def only_called(program: "Suite") -> "set[str]":
    """The attributes that the test file calls wherever it uses them."""
    tests = program.sources[0]
    called = {id(call.func) for call in tests.all(_ast.Call)}
    attributes = tests.all(_ast.Attribute)
    read = {node.attr for node in attributes if id(node) not in called}
    return {node.attr for node in attributes} - read


def expects_exit(program: "Suite") -> bool:
    """Whether the tests check that a call exits, rather than just put up with it."""
    if not program.mentions("SystemExit"):
        return False
    for source in program.sources:
        for call in source.all(_ast.Call):
            if "aises" in "".join(chain(call)[-1:]) and ["SystemExit"] in map(chain, call.args):
                return True
        for block in source.all(_ast.Try):
            catching = [each for each in block.handlers if chain(each.type) == ["SystemExit"]]
            last = block.body[-1]
            unreachable = type(last) is _ast.Raise or (
                type(last) is _ast.Assert and type(last.test) is _ast.Constant
            )
            if catching and (catching[0].name or block.orelse or unreachable):
                return True
    return False
