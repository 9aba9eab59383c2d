"""Reading people's files as text, and writing files without ever losing their work."""

import os
import re
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any

FilePath = str | os.PathLike[str]

# Unicode, and what Windows saves in most countries. Rarer ones would win too many close guesses.
USUAL_ENCODINGS = [
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "cp1251",
    "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030",
]  # fmt: skip


def decode(data: bytes) -> str:
    """The text, in the encoding that chardet finds.

    >>> decode("h8\\r\\ni9".encode("utf-16")), decode("id,name\\n1,José".encode("cp1252"))
    ('h8\\ni9', 'id,name\\n1,José')
    """
    import chardet  # slow to import, and most programs open no file

    options: dict[str, Any] = {"include_encodings": USUAL_ENCODINGS, "max_bytes": len(data) + 1}
    if tuple(map(int, chardet.__version__.split(".")[:2])) < (7, 7):  # as in Colab
        options = {}
    return tidy(data.decode(chardet.detect(data, **options)["encoding"] or "utf-8", "replace"))


def as_python(data: bytes) -> bytes:
    """A .py file in an encoding that Python reads. Notepad and PowerShell also save in others.

    >>> as_python("# coding: utf-16\\r\\nx = 1".encode("utf-16"))
    b'# coding: utf-8\\nx = 1'
    """
    with suppress(SyntaxError, ValueError):
        if "\0" not in decode_source(data):
            return data
    return re.sub(r"(?m)^(#.*coding[:=] *)[-\w.]+", r"\1utf-8", decode(data)).encode()


def tidy(text: str) -> str:
    """The text with plain line breaks, and no invisible marks."""
    return re.sub("\r\n?", "\n", re.sub("[\ufeff\u200b\x1a\0]", "", text))


def write_new(path: FilePath, content: str | bytes, *, overwrite: bool = False) -> Path:
    """Write a file, but replace a different one that is already there only when told to.

    Writing the same content again is fine, so a notebook cell that saves can be rerun.
    """
    path = Path(path).expanduser()
    data = content.encode("utf-8") if isinstance(content, str) else content
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Make it first.")
    if not path.exists():
        with path.open("xb") as file:
            file.write(data)
    elif path.stat().st_size != len(data) or path.read_bytes() != data:
        if not overwrite:
            raise FileExistsError(
                f"{path} already exists. Choose another name, or pass overwrite=True to replace it."
            )
        # The old file stays whole until the new one is complete.
        draft = path.with_name(f".{path.name}.{os.getpid()}.part")
        draft.write_bytes(data)
        draft.replace(path)
    return path
