"""The parts of libraries that work the same when the solution is in another process."""


def _words(text: str) -> "frozenset[str]":
    return frozenset(text.split())


WHOLE_MODULES = _words(
    """__future__ abc argparse array ast base64 binascii bisect builtins bz2 calendar cmath codecs
    collections colorsys concurrent configparser contextlib copy csv datetime decimal difflib email
    enum errno filecmp fnmatch fractions functools getpass glob graphlib gzip hashlib heapq hmac
    html http io ipaddress itertools json keyword logging lzma math mimetypes numbers operator os
    pathlib platform pprint queue random re secrets shlex shutil sqlite3 statistics string struct
    tarfile tempfile textwrap threading time timeit tomllib traceback types typing unicodedata
    unittest uuid warnings xml zipfile zlib zoneinfo
    getopt optparse plistlib quopri reprlib stat stringprep sysconfig
    dateutil hypothesis matplotlib mpl_toolkits numpy pandas parameterized pytest pytz scipy sklearn
    typing_extensions"""
)
# These functions of pyplot are forwarded, since they mean the figures that the solution has drawn.
FIGURE_STATE = _words("gca gcf get_fignums get_figlabels fignum_exists close clf cla")
ONLY = {
    "asyncio": _words("run get_event_loop new_event_loop set_event_loop iscoroutine"),
    "dataclasses": _words("dataclass field FrozenInstanceError InitVar"),
    "importlib": _words("import_module"),
    "inspect": _words("isgenerator isclass ismodule isfunction getdoc cleandoc"),
    "pickle": _words("dump HIGHEST_PROTOCOL PickleError UnpicklingError"),
    "seaborn": _words("axisgrid matrix FacetGrid PairGrid JointGrid color_palette"),
    "subprocess": _words(
        "CompletedProcess CalledProcessError TimeoutExpired SubprocessError PIPE STDOUT DEVNULL"
    ),
    "sys": _words(
        """exit stdin stdout stderr __stdin__ __stdout__ __stderr__ path argv version
        version_info platform maxsize float_info maxunicode byteorder exc_info hexversion intern
        getrecursionlimit setrecursionlimit set_int_max_str_digits tracebacklimit
        get_int_max_str_digits dont_write_bytecode implementation builtin_module_names
        getdefaultencoding"""
    ),
    "urllib": _words("parse error"),
}
PYPLOT = FIGURE_STATE | _words("show switch_backend ion ioff cm get_cmap colormaps matplotlib")
# By their beginnings. Each is state of one process, or runs what the solution may have written.
EXCEPT = tuple(
    _words(
        """builtins.eval builtins.exec builtins.__import__ concurrent.futures.ProcessPoolExecutor
        decimal.getcontext decimal.setcontext decimal.localcontext http.client http.server
        logging.config logging.handlers matplotlib.rc matplotlib.style numpy.errstate numpy.seterr
        numpy.set_printoptions numpy.shares_memory numpy.may_share_memory numpy.random.get_state
        os.dup os.exec os.fork os.getpid os.kill os.link os.mkfifo os.path.islink os.pipe os.popen
        os.readlink os.spawn os.symlink os.system os.umask os.wait pandas.option pandas.set_option
        pandas.read_pickle random.getstate shutil.unpack_archive threading.current_thread
        threading.get_ident threading.active_count threading.enumerate time.tzset types.MethodType
        os.times time.process_time time.thread_time
        types.BuiltinFunctionType types.CoroutineType types.new_class typing.get_type_hints
        types.ModuleType sklearn.base.clone sklearn.utils.validation
        sklearn.inspection sklearn.model_selection.cross_ unittest.mock.create_autospec
        unittest.mock.AsyncMock xml.parsers.expat.ParserCreate xml.sax.make_parser"""
    )
)
# A check of these asks what the solution has done to its own process.
PROCESS_STATE = ("os.getcwd", "pathlib.Path.cwd", "sys.path", "logging.getLogger", "logging.root")
LOGGER_STATE = _words("handlers hasHandlers getEffectiveLevel isEnabledFor level propagate")
UNPATCHABLE = _words("sys.modules sys.meta_path builtins.__import__ builtins.isinstance")
REAL_STREAMS = _words("__stdin__ __stdout__ __stderr__")
METHODS = _words("syspath_prepend is_symlink symlink_to")
KEYWORDS = _words("autospec allow_pickle")
FIXTURES = _words(
    "capfd capfdbinary pytester testdir benchmark event_loop freezer fs requests_mock"
)

SPECIAL_ATTRIBUTES = _words(
    """__class__ __module__ __mro__ __bases__ __cause__ __context__ __suppress_context__ __notes__
    __file__ __stdin__ __stdout__ __stderr__ __defaults__ __test__"""
)
READING = _words("open read_text read_bytes read_csv read_json loadtxt")
LOOKING = _words("exists isfile isdir is_file is_dir getsize listdir remove unlink rmtree")
COPYING = _words("copy copy2 copyfile copytree")
MODES = _words("w wb wt w+ a ab a+ x xb r+ rb+ r+b")
WRITING = _words("write_text write_bytes makedirs mkdir to_csv")
TEMPORARY = _words("tempfile tmp_path tmpdir tmp_path_factory")
MUTATORS = _words("append appendleft extend insert add update pop clear remove discard setdefault")


def is_portable(path: "list[str]") -> bool:
    if ".".join(path).startswith(EXCEPT):
        return False
    if path[:2] == ["matplotlib", "pyplot"] and path[2:]:
        return path[2] in PYPLOT or path[2][0].isupper()
    if path[0] in ONLY:
        # A module that is only passed around may be used for anything, but `sys` is patched so.
        return path[1] in ONLY[path[0]] if path[1:] else path[0] == "sys"
    return path[0] in WHOLE_MODULES
