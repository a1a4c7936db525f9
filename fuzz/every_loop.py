"""Puts the pragma before every loop of a real program, which must then behave as before."""

import re
from collections import Counter
from pathlib import Path

from fuzz.tools import FaultError, build_with_plugin, call, clang, require_same, succeed
from scripts.report import read_report

TOKEN = re.compile(r"""^#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S""", re.MULTILINE)
RUNS = [
    {"STENCIL_DEVICE": "cpu", "STENCIL_THREADS": "1"},
    {"STENCIL_DEVICE": "cpu", "STENCIL_THREADS": "3", "STENCIL_CACHES": "2K,16K"},
    {"STENCIL_DEVICE": "auto"},
]


def mark_loops(preprocessed: str) -> tuple[str, int]:
    """Returns the text with the pragmas, and their number."""
    open_dos, previous, count = [0], "", 0  # for each level of braces

    def mark(token: re.Match[str]) -> str:
        nonlocal previous, count
        word, ends_a_statement = token[0], previous in (";", "}")
        follows_pragma, previous = previous.startswith("#"), word
        if word == "{":
            open_dos.append(0)
        elif word == "}":
            open_dos.pop()
        elif word == "while" and open_dos[-1] and ends_a_statement:
            open_dos[-1] -= 1
        elif word in ("for", "while", "do"):
            open_dos[-1] += word == "do"
            # Another pragma may need the loop right after it.
            count += not follows_pragma
            return word if follows_pragma else f'_Pragma("stencil") {word}'
        return word

    return TOKEN.sub(mark, preprocessed), count


def check_every_loop(
    source: Path, flags: list[str], plugin: Path, on_opencl: bool, scratch: Path, keep: Path
) -> None:
    preprocessed = succeed("it does not compile", clang("-E", "-P", source, *flags)).stdout
    text, loops = mark_loops(preprocessed)
    keep.mkdir(parents=True, exist_ok=True)
    marked, plain, ours = keep / f"{source.stem}.marked.c", scratch / "plain", scratch / "ours"
    marked.write_text(text)
    print(f"{marked} has the pragma before {loops} loops")

    common: list[str | Path] = ["-O2", marked, *flags, "-lm"]
    succeed("it does not compile", clang(*common, "-o", plain))
    targets = f"-fplugin-arg-stencil-targets={'spirv' if on_opencl else 'none'}"
    remarks = build_with_plugin(plugin, targets, "-Rpass=stencil", *common, "-o", ours)
    want, report = call([plain]), scratch / "report.json"
    if not want.stdout:
        raise FaultError("there is nothing to compare", "the plain program prints nothing")
    places = Counter[str]()
    for run in RUNS + [{"STENCIL_DEVICE": "opencl"}] * on_opencl:
        require_same(want, call([ours], run | {"STENCIL_REPORT": str(report)}), run)
        ran = Counter(row.device.split(":")[0] for row in read_report(report))
        places[run["STENCIL_DEVICE"]] = ran[run["STENCIL_DEVICE"]]
    print(
        f"It behaves the same; {remarks.count('nest accelerated')} nests were built,"
        f" {places['cpu']} ran on cpu and {places['opencl']} on opencl"
    )
