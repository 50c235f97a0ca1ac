"""Runs code against tests, and returns a verdict that the code cannot forge.

>>> from proctor import Judge
>>> Judge().run("def double(x): return 2 * x", problem=["assert double(2) == 4"]).status
'passed'
"""

from proctor._judge import Judge
from proctor._request import Fields, Request
from proctor._verdict import InputError, JudgeError, ProctorError, Verdict

__all__ = ["Fields", "InputError", "Judge", "JudgeError", "ProctorError", "Request", "Verdict"]
