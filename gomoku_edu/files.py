"""Writing files without ever losing a user's work."""

import os
from pathlib import Path

FilePath = str | os.PathLike[str]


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
