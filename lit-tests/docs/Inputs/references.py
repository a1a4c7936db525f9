"""Checks that the pages' links and anchors resolve, and that the source files they name exist.

usage: references.py [ROOT]
"""

import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from pages import ROOT, all_pages, blocks_of, prose_of

SOURCE = re.compile(r"[\w*][\w*./-]*\.(c|h|cpp|cu|py|sh|awk|md|test|cfg|svg)")
# The reader's own files, and the system's.
ELSEWHERE = {"app.c", "math.h"}


def paths_of(root: Path) -> list[str]:
    paths = []
    for directory, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not re.fullmatch(r"\.git|build(-.*)?", name)]
        paths += [f"/{Path(directory, name).relative_to(root)}" for name in folders + files]
    return paths


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`]*`", "", prose_of(page))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"the link to {name} leads nowhere"
        elif anchor and anchor not in anchors_of(target):
            yield f"{target.name} has no heading #{anchor}"


def missing_files(page: Path, paths: list[str]) -> Iterator[str]:
    own = {block.marks.get("file") for block in blocks_of(page)} | ELSEWHERE
    for words in re.findall(r"`([^`]*)`|<!-- samples tested by: (\S+) -->", prose_of(page)):
        name = "".join(words)
        in_tree = re.fullmatch(r"[\w-]+/[\w*./-]*", name) and f"/{name.split('/')[0]}" in paths
        is_file = (in_tree or SOURCE.fullmatch(name)) and not name.startswith("build/")
        pattern = f"/{name.rstrip('/')}" if in_tree else f"*/{name}"
        if is_file and name not in own and not any(fnmatch(path, pattern) for path in paths):
            yield f"there is no file {name}"


def main() -> int:
    root = Path(sys.argv[1]) if sys.argv[1:] else ROOT
    paths = paths_of(root)
    faults = [
        f"{page.relative_to(root)}: {fault}"
        for page in all_pages(root)
        for fault in (*broken_links(page), *missing_files(page, paths))
    ]
    print(*faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
