"""Packing a student's code, as it is in memory now, for another process.

cloudpickle does the work. This adds what notebooks and courses bring: cached functions, modules
that only this process can import, and globals that cannot be copied at all.
"""

import functools
import io
import linecache
import marshal
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, NoReturn

import cloudpickle

from gomoku_edu.running.platform import PACKAGE as PACKAGE
from gomoku_edu.running.platform import is_installed

_CACHED = type(functools.cache(len))
_PLAIN = (bool, int, float, str, tuple, list, set, frozenset, dict)
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_TIED_TO_THE_KERNEL = {"IPython", "anywidget", "comm", "ipykernel", "ipywidgets", "zmq"}
_registry_lock = threading.Lock()  # cloudpickle has one list of modules to copy, for all threads


class LeftBehindError(Exception):
    """The student's code used something that could not be copied."""


class LeftBehind:
    """Stands in for an object that cannot be copied. It does no harm until it is used."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise LeftBehindError(self._kind)

    __getattr__ = __call__ = __iter__ = __next__ = __getitem__ = __setitem__ = _refuse
    __enter__ = __exit__ = _refuse


def pack(thing: Any) -> bytes:
    """A pickle that a fresh Python can load.

    >>> pickle.loads(pack(functools.cache(lambda n: n + 1)))(1)
    2
    """
    if additions := _additions():
        thing = _Later(_with_additions, additions, thing)
    try:
        return _dump(thing, copy_modules=True)
    except (pickle.PicklingError, RecursionError):  # as with modules that import each other
        return _dump(thing, copy_modules=False)


def unpack(packed: bytes, swap: Callable[[CodeType], CodeType] | None = None) -> Any:
    """A copy of what was packed. With `swap`, the code of each function is put through it.

    >>> two = (lambda: 2).__code__
    >>> unpack(pack(lambda: 1), swap=lambda code: two)()
    2
    """
    if swap is None:
        return pickle.loads(packed)

    change = swap  # type checkers forget, inside a class, that it is not None

    class Swapping(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return (lambda *parts: change(found(*parts))) if found is _code_again else found

    with classes_apart({}):
        return Swapping(io.BytesIO(packed)).load()


@contextmanager
def classes_apart(known: dict[str, type]) -> Iterator[None]:
    """Unpack classes afresh, into `known`. cloudpickle would write over one that it has seen."""
    module = cloudpickle.cloudpickle
    ours, module._DYNAMIC_CLASS_TRACKER_BY_ID = module._DYNAMIC_CLASS_TRACKER_BY_ID, known
    try:
        yield
    finally:
        module._DYNAMIC_CLASS_TRACKER_BY_ID = ours


def _dump(thing: Any, copy_modules: bool) -> bytes:
    file = io.BytesIO()
    packer = _Packer(file, copy_modules)
    with _registry_lock:
        try:
            packer.dump(thing)
        finally:
            for module in packer.registered:
                cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, copy_modules: bool) -> None:
        super().__init__(file)
        self.copy_modules = copy_modules
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):
            self._copy_if_the_users(thing)
            return NotImplemented
        if isinstance(thing, FunctionType | type):
            self._copy_if_the_users(sys.modules.get(thing.__module__))
            return super().reducer_override(thing)
        if isinstance(thing, CodeType):  # cloudpickle would drop the file's name
            return _code_again, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        if isinstance(thing, _CACHED):
            return _cache_again, (thing.__wrapped__, thing.cache_parameters())
        if isinstance(thing, _LOCKS):
            return (threading.Lock if type(thing) is _LOCKS[0] else threading.RLock), ()
        if type(thing) is threading.local:
            return threading.local, (), vars(thing).copy()
        if (bars := sys.modules.get("tqdm.std")) and isinstance(thing, bars.tqdm):
            return functools.partial(bars.tqdm, disable=True), ()  # nobody watches a check's bar
        if _is_a_log(thing):
            return io.StringIO, ()
        return self._reduce_or_leave(thing)

    def _copy_if_the_users(self, module: ModuleType | None) -> None:
        """Importing a user's module again could fail, or run the whole script that called us."""
        if module is None or not self.copy_modules or sys.modules.get(module.__name__) != module:
            return
        file = vars(module).get("__file__")
        if file:
            users = file.lower().endswith(".py") and not is_installed(file)
        else:  # a module made in memory, unless it is built in
            spec = vars(module).get("__spec__")  # after %reset, __main__ has none at all
            users = spec is None and module.__name__.split(".")[0] not in sys.stdlib_module_names
        if users and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)

    def _reduce_or_leave(self, thing: Any) -> Any:
        kind = type(thing)
        tied = str(kind.__module__).split(".")[0] in _TIED_TO_THE_KERNEL
        if not (tied or isinstance(thing, threading.Thread)):
            with suppress(Exception):
                reducer = self.dispatch_table.get(kind)
                return reducer(thing) if reducer else thing.__reduce_ex__(self.proto)
        return LeftBehind, (kind.__name__,)


class _Later:
    """Unpacks as the result of a call."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> Any:
        return self._call


def _additions() -> list[tuple[type, str, Any]]:
    """What a user may have added to our classes, as in `Board.near = lambda ...`."""
    classes = [each for each in vars(sys.modules["gomoku_edu"]).values() if isinstance(each, type)]
    return [
        (cls, name, value)
        for cls in classes
        for name, value in vars(cls).items()
        if _is_users_code(value) or (name[0] != "_" and type(value) in _PLAIN)
    ]


def _with_additions(additions: list[tuple[type, str, Any]], thing: Any) -> Any:
    for cls, name, value in additions:
        there = vars(cls).get(name)
        if there is None or (_is_users_code(value) and not _is_users_code(there)):
            setattr(cls, name, value)
    return thing


def _is_users_code(value: Any) -> bool:
    for inner in ("fget", "__func__", "__wrapped__"):  # a property, a static method, a cache
        value = getattr(value, inner, value)
    if not isinstance(value, FunctionType):
        return False
    # The methods that dataclasses and named tuples write have no file, and are not the user's.
    written = str(value.__module__).startswith(("gomoku_edu.", "namedtuple_"))
    return not (written or is_installed(value.__code__.co_filename))


def _is_a_log(thing: Any) -> bool:
    """A text stream that is open for writing. What a check writes there is dropped."""
    return isinstance(thing, io.TextIOBase) and not thing.closed and not thing.readable()


def _code_again(marshalled: bytes, lines: list[str]) -> CodeType:
    """The code, with its source at hand for a trace: a notebook's cell is in no file."""
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache[code.co_filename] = (0, None, lines, code.co_filename)
    return code


def _cache_again(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)
