"""From a path to the reader of its form."""

import os
from pathlib import Path

from evolvebench.core.errors import InputError
from evolvebench.running.importing import competition, iohprofiler
from evolvebench.running.importing.labels import Asked
from evolvebench.running.importing.source import Source
from evolvebench.running.importing.spec import Spec, some
from evolvebench.running.importing.tables import read_table

MAX_ENTRIES = 50_000
MAX_FOLDER = 2 * 2**30


def read_source(spec: Spec, asked: Asked) -> Source:
    path = spec.path
    if not path.is_dir() and not iohprofiler.is_description(path):
        file = competition.named(path) if path.suffix.lower() != ".csv" else None
        return competition.read_competition(spec, [file], []) if file else read_table(spec, asked)
    paths = _files(path) if path.is_dir() else [path]
    descriptions = list(filter(iohprofiler.is_description, paths))
    name = competition.named if any(map(competition.named, paths)) else competition.numbered
    named = {each: name(each) for each in paths}
    files = [file for file in named.values() if file]
    if sum(each.stat().st_size for each in paths if named[each]) > MAX_FOLDER:
        raise InputError(f"{path} is too large: the limit is {MAX_FOLDER // 2**30} GB of results.")
    if descriptions:
        return iohprofiler.read_iohprofiler(spec, descriptions)
    if any(each.suffix == ".info" for each in paths):
        raise InputError(f"{path} has the .info files of COCO or an old IOHprofiler. Only the JSON format is read.")
    if files:
        return competition.read_competition(spec, files, [each for each in paths if not named[each]])
    found = f" It has {some(each.name for each in paths)}." if paths else ""
    raise InputError(
        f"{path} has no IOHprofiler files, and no files named as in NAME_F4_D30.txt or NAME_4_30.txt.{found} "
        "For a table, name the CSV file itself."
    )


def _files(folder: Path) -> list[Path]:
    """Those in all its subfolders too, but for the hidden ones that archives and editors leave."""
    paths: list[Path] = []
    entries = 0
    for parent, folders, names in os.walk(folder):
        entries += len(folders) + len(names)
        if entries > MAX_ENTRIES:
            raise InputError(f"{folder} is too large: the limit is {MAX_ENTRIES:,} files and folders.")
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in paths if path.is_file())
