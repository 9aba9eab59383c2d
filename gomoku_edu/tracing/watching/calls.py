"""Being told of each call of some files' functions, with nothing copied and no line followed."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NamedTuple

from gomoku_edu.tracing.watching import frames

Left = Callable[[Any], None]  # it is given what the call returned, or None if it raised


class CallEntry(NamedTuple):
    """A call that is just starting. It is of no use afterwards."""

    code: CodeType
    frame: FrameType

    def arguments(self) -> dict[str, Any]:
        return frames.arguments(self.frame)

    def callers_line(self) -> int:
        return self.frame.f_back.f_lineno if self.frame.f_back else 0


@contextmanager
def following_calls(files: Container[str], entered: Callable[[CallEntry], Left]) -> Iterator[None]:
    """Generators, lambdas and comprehensions are left out."""

    def on_call(frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code.co_filename not in files or code.co_flags & frames.RESUMABLE:
            return None
        if code.co_name.startswith("<"):
            return None
        left, frame.f_trace_lines = entered(CallEntry(code, frame)), False
        return lambda _, event, result: left(result) if event == "return" else None

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(before)
