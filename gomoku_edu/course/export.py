"""`gomoku-edu export`: run notebooks, and write them as web pages and slides."""

import sys
from pathlib import Path

from gomoku_edu.course.lessons import lessons_folder
from gomoku_edu.course.web import documents
from gomoku_edu.course.web.cells import Links
from gomoku_edu.course.web.running import read_notebook, run_copy
from gomoku_edu.files import write_new

INDEX = "index.html"


def export_notebooks(notebooks: list[Path], out: Path, *, overwrite: bool) -> int:
    """Write a page for each notebook, slides for each lecture, and an index.

    A folder stands for the notebooks in it, and an empty list for all the lessons.
    The exit code is 0 if everything was written, and otherwise 1.
    """
    pages = _page_names(_find(notebooks or [lessons_folder()]))
    if out.exists() and not out.is_dir():
        raise NotADirectoryError(f"{out} is a file. Give --out the name of a folder.")
    out.mkdir(parents=True, exist_ok=True)
    done = 0
    for path in pages:
        try:
            written = _export(path, pages, out, overwrite)
        except Exception as error:  # whatever is wrong with one notebook, the others go on
            print(f"{path.name}: not exported. {error}", file=sys.stderr, flush=True)
        else:
            print(f"{path.name}: wrote {' and '.join(written)}", flush=True)
            done += 1
    indexed = _write_index(out, overwrite)
    print(f"Exported {done} of {len(pages)}." + (f" Open {out / INDEX}" if indexed else ""))
    return 0 if indexed and done == len(pages) else 1


def _find(paths: list[Path]) -> list[Path]:
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(path)
        elif inside := sorted(path.glob("[!.]*.ipynb")):
            found += inside
        else:
            raise ValueError(f"There is no notebook (.ipynb) in {path}. Name a folder with some.")
    return [path.resolve() for path in found]


def _page_names(notebooks: list[Path]) -> dict[Path, str]:
    """A different file name for each notebook's page, even where a disk ignores case."""
    pages, taken = {}, {INDEX}
    for path in dict.fromkeys(notebooks):
        name, number = f"{path.stem}.html", 1
        while name.lower() in taken or name.lower().endswith(documents.SLIDES):
            number += 1
            name = f"{path.stem}-{number}.html"
        taken.add(name.lower())
        pages[path] = name
    return pages


def _export(path: Path, pages: dict[Path, str], out: Path, overwrite: bool) -> list[str]:
    notebook = read_notebook(path)
    makers = {pages[path]: documents.page}
    if documents.has_slides(notebook):
        makers[documents.slides_name(pages[path])] = documents.slides
    for name in makers:
        if (out / name).exists() and not overwrite:
            raise FileExistsError(_kept(out / name))
    run_copy(notebook, path.parent, out)
    links = Links(path, pages, out)
    texts = {name: make(notebook, links) for name, make in makers.items()}
    for name, text in texts.items():
        write_new(out / name, text, overwrite=overwrite)
    return list(texts)


def _write_index(out: Path, overwrite: bool) -> bool:
    """List all of our pages in the folder, those of earlier exports too."""
    titles = documents.titles_in(out)
    if not titles:
        return False
    try:
        write_new(out / INDEX, documents.index(titles, out), overwrite=overwrite)
    except FileExistsError:
        print(_kept(out / INDEX), file=sys.stderr)
        return False
    return True


def _kept(path: Path) -> str:
    return f"{path} already exists, and was kept. Add --overwrite, or choose another --out."
