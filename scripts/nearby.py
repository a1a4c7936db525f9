"""Finds the files near a user's program. It runs among copies, so that it changes no original."""

import os
from collections import deque
from pathlib import Path

MOST_ENTRIES = 5000
MOST_BYTES = 512 << 20


def nearby_entries(directories: list[Path], skip: Path) -> dict[Path, Path]:
    """The visible files and folders under `directories`, nearest first, as many as fit the limits.

    Where two directories have the same name in them, the first wins.
    """
    entries: dict[Path, Path] = {}
    room = MOST_BYTES
    pending = deque((directory, Path()) for directory in directories)
    while pending:
        directory, prefix = pending.popleft()
        if not os.access(directory, os.R_OK | os.X_OK):
            continue
        for path in sorted(directory.iterdir()):
            name = prefix / path.name
            if len(entries) == MOST_ENTRIES:
                return entries
            if path.name.startswith(".") or not os.access(path, os.R_OK) or path.samefile(skip):
                continue
            if path.is_dir():
                if entries.setdefault(name, path).is_dir():
                    pending.append((path, name))
            elif path.is_file() and name not in entries and path.stat().st_size <= room:
                room -= path.stat().st_size
                entries[name] = path
    return entries
