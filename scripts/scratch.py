"""Runs a user's program among copies of the files near it, so that it changes no original."""

import hashlib
import os
import shutil
import subprocess
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

MOST_ENTRIES = 5000
MOST_BYTES = 512 << 20


@dataclass(frozen=True)
class Inputs:
    """What a program finds when it starts."""

    arguments: list[str]
    stdin: bytes
    entries: dict[Path, Path]  # from the relative name to the original, parents first


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None if the program was stopped at its time limit
    seconds: float
    lines: list[str]
    errors: str
    files: dict[Path, str]  # the digest of each file written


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


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def keep_written(directory: Path) -> dict[Path, str]:
    """Removes the copies that the program left alone, and returns the digests of the rest."""
    written = {}
    for path in sorted(directory.rglob("*"), reverse=True):
        if path.is_symlink():
            continue
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
        elif path.is_file() and path.stat().st_mtime_ns == 0:
            path.unlink()
        elif path.is_file():
            written[path.relative_to(directory)] = digest(path)
    return written


def run_in(
    directory: Path,
    program: Path,
    inputs: Inputs,
    variables: dict[str, str],
    limit: float | None = None,
) -> Outcome:
    """Makes `directory`, runs the program there, and leaves in it the files that were written."""
    directory.mkdir()
    for name, original in inputs.entries.items():
        if original.is_dir():
            (directory / name).mkdir()
        else:
            shutil.copy(original, directory / name)
            os.utime(directory / name, ns=(0, 0))

    start = time.perf_counter()
    try:
        result = subprocess.run(
            ["./program", *inputs.arguments],  # the same argv[0] for every build
            executable=program,
            cwd=directory,
            env=os.environ | variables,
            input=inputs.stdin,
            capture_output=True,
            timeout=limit,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome(None, time.perf_counter() - start, [], "", keep_written(directory))
    return Outcome(
        status=result.returncode,
        seconds=time.perf_counter() - start,
        lines=result.stdout.decode(errors="backslashreplace").split("\n"),
        errors=result.stderr.decode(errors="backslashreplace"),
        files=keep_written(directory),
    )
