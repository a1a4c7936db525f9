"""Holds the source to the order of its folders: each may use only itself and those before it.

usage: python -m scripts.layers BUILD [ROOT]

It checks the includes, and the symbols that each object of the build leaves undefined.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder's own files come after its subfolders. Those joined by `|` do not see each other.
ORDER = {
    "rt": "abi base site report access legality cpu data tiling queue verify driver gpu choice api",
    "targets": "ir arch workers cpu gpu nvptx|amdgpu|spirv .",
    "passes": "support nest normalise describe host plan kernel kernel/cpu|kernel/gpu emit .",
    "plugin": ".",
}
# What a part may use of the others. The plugin's are headers, with all that they lead to.
IMPORTS = {
    "rt": (),
    "targets": ("rt/abi/",),
    "passes": ("rt/abi/", "targets/"),
    "plugin": ("passes/pipeline.", "passes/support/options.", "passes/support/marker.",
               "passes/support/stack.", "targets/target_list."),
}  # fmt: skip


def place_of(file: str) -> tuple[str, int, str] | None:
    """Its part, its rank there and its folder; or None if the order does not have it."""
    part, *folders, _ = file.split("/")
    ranks = {
        name: rank for rank, names in enumerate(ORDER[part].split()) for name in names.split("|")
    }
    for depth in range(len(folders), 0, -1):
        if (folder := "/".join(folders[:depth])) in ranks:
            return part, ranks[folder], folder
    return (part, ranks["."], ".") if not folders and "." in ranks else None


def may_use(user: str, used: str) -> bool:
    own, other = place_of(user), place_of(used) if used.split("/")[0] in ORDER else None
    if not own or not other:
        return False
    if own[0] != other[0]:
        return used.startswith(IMPORTS[own[0]])
    return own == other or other[1] < own[1]


def sources_of(root: Path) -> list[str]:
    files = (path for part in ORDER for path in sorted((root / part).rglob("*")))
    return [str(path.relative_to(root)) for path in files if path.suffix in (".c", ".cpp", ".h")]


def wrong_includes(root: Path) -> Iterator[str]:
    for file in sources_of(root):
        if not place_of(file):
            yield f"{file} is in no folder of the order"
            continue
        for header in re.findall(r'^#include "(.*)"', (root / file).read_text(), re.MULTILINE):
            if not may_use(file, header):
                yield f"{file} includes {header}"


def objects_of(root: Path, build: Path) -> dict[Path, str]:
    """The source of each."""
    objects: dict[Path, str] = {}
    for file in sources_of(root):
        part, rest = file.split("/", 1)
        made = [*build.glob(f"{part}/CMakeFiles/*/{rest}.o")]
        made += build.glob(f"{part}/{rest.replace('/', '.')}.bc")
        objects |= dict.fromkeys(made, file)
    return objects


def wrong_symbols(root: Path, build: Path) -> Iterator[str]:
    objects = objects_of(root, build)
    if not objects:
        yield f"{build} has no objects"
        return
    command: list[str | Path] = ["llvm-nm-22", "--portability", "--print-file-name", *objects]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # The runtime is a program of its own, and may have the same names as the compiler.
    symbols = [
        (file := objects[Path(path)], (file.startswith("rt/"), name), kind)
        for path, name, kind in re.findall(r"^(.*): (\S+) (\w) ", listing, re.MULTILINE)
    ]
    homes = {symbol: file for file, symbol, kind in symbols if kind in "TDBRC"}
    for file, symbol, kind in symbols:
        if kind == "U" and symbol in homes and not may_use(file, homes[symbol]):
            yield f"{file} uses {symbol[1]} of {homes[symbol]}"


def main() -> int:
    build, root = Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else Path.cwd()
    faults = [*wrong_includes(root), *wrong_symbols(root, build)]
    for fault in faults:
        print(f"against the order of scripts/layers.py: {fault}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
