"""Where the user's own files go."""

import os
import re
from datetime import datetime
from pathlib import Path

import platformdirs

from tactics.system import bundled
from tactics.system.settings import data_folder


def is_bundled(path: Path) -> bool:
    return path.resolve().parent == bundled.MAPS


def is_autosave(path: Path) -> bool:
    # Unlike `Path.resolve`, this takes a loop of links.
    folder = Path(os.path.realpath(path)).parent
    return any(folder == (data_folder() / name).resolve() for name in ("autosaves", "fights"))


def is_ours(path: Path) -> bool:
    return is_bundled(path) or is_autosave(path)


def documents() -> Path:
    folder = platformdirs.user_documents_path()
    return folder if folder.is_dir() else Path.home()


def first() -> Path:
    """Where dialogs start: the working folder, unless that is the program's or a drive's root."""
    here = Path.cwd()
    return documents() if here.resolve() in (bundled.MAPS.parent, Path(here.anchor)) else here


def beside(path: Path, otherwise: Path) -> Path:
    """A file's folder, unless that is the program's."""
    return otherwise if is_ours(path) else path.absolute().parent


def data(name: str) -> Path:
    folder = data_folder() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def file_name(title: str) -> str:
    return re.sub(r"[^\w-]+", "-", title).strip("-")[:60] or "tactics"


def stamp() -> str:
    """The start of an autosave's name, by which they sort."""
    return f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"


def told(autosave: Path) -> tuple[str, str]:
    """What an autosave is of, and when it was made."""
    found = re.fullmatch(r"(\d+-\d+-\d+)-(\d\d)(\d\d)(\d\d)-\d+-(.*)-\w+", autosave.stem)
    if found is None:
        return autosave.stem, ""
    return found[5].replace("-", " "), f"{found[1]} {found[2]}:{found[3]}:{found[4]}"
