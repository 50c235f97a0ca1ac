"""The parts of Python's library that work the same when the solution is in another process."""


def _words(text: str) -> "frozenset[str]":
    return frozenset(text.split())


WHOLE_MODULES = _words(
    """__future__ abc array base64 binascii bisect calendar cmath collections colorsys concurrent
    contextlib copy csv datetime decimal difflib enum errno fractions functools graphlib hashlib
    heapq hmac html http io ipaddress itertools json keyword math numbers numpy operator pathlib
    platform pprint queue random re secrets statistics string struct textwrap threading time timeit
    traceback typing unicodedata unittest uuid zlib zoneinfo"""
)
ONLY = {
    "asyncio": _words("run sleep get_event_loop new_event_loop set_event_loop iscoroutine"),
    "dataclasses": _words("dataclass field FrozenInstanceError"),
    "importlib": _words("import_module"),
    "inspect": _words("isgenerator isclass ismodule getdoc cleandoc"),
    "os": _words("path sep linesep getcwd pardir curdir _exit"),
    "pytest": _words("raises approx mark param fail skip"),
    "sys": _words(
        """exit stdout stderr __stdout__ __stderr__ path argv version version_info platform maxsize
        float_info maxunicode byteorder exc_info getrecursionlimit setrecursionlimit intern
        set_int_max_str_digits tracebacklimit
        dont_write_bytecode"""
    ),
    "types": _words("SimpleNamespace GeneratorType MappingProxyType ModuleType NoneType"),
    "urllib": _words("parse"),
    "warnings": _words("simplefilter filterwarnings"),
}
EXCEPT = tuple(
    _words(
        """concurrent.futures.ProcessPoolExecutor contextlib.chdir decimal.getcontext
        decimal.setcontext decimal.localcontext io.open io.FileIO time.tzset typing.get_type_hints
        numpy.random.seed numpy.load numpy.save numpy.fromfile numpy.genfromtxt numpy.shares_memory
        numpy.may_share_memory os.path.exists os.path.is os.path.get unittest.mock.patch
        unittest.mock.create_autospec unittest.mock.AsyncMock threading.current_thread
        threading.get_ident threading.active_count threading.enumerate"""
    )
)
STREAMS = ("sys.stdout", "sys.stderr")
ASSIGNABLE = (*STREAMS, "sys.path", "sys.tracebacklimit", "sys.dont_write_bytecode", "unittest.")

SPECIAL_ATTRIBUTES = _words(
    """__class__ __module__ __mro__ __bases__ __cause__ __context__ __suppress_context__ __notes__
    __file__ __stdout__ __stderr__"""
)
OBSERVING = _words("assertWarns assertWarnsRegex assertLogs assertNoLogs")
TYPE_CHECKS = _words("isinstance issubclass assertIsInstance assertNotIsInstance")
FILE_METHODS = _words(
    """open read_text read_bytes write_text write_bytes touch mkdir exists is_file is_dir iterdir
    glob rglob stat unlink"""
)
WRITING = _words("w wb wt w+ a ab a+ x xb r+ rb+ r+b")
MUTATORS = _words("append appendleft extend insert add update pop clear remove discard setdefault")


def is_portable(path: "list[str]") -> bool:
    if ".".join(path).startswith(EXCEPT):
        return False
    if path[0] in ONLY:
        # A module that is only passed around may be used for anything, but `sys` is patched so.
        return path[1] in ONLY[path[0]] if path[1:] else path[0] == "sys"
    return path[0] in WHOLE_MODULES
