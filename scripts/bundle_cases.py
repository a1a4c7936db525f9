"""The programs of the GPU bundle: the tests that compare.py runs, and the benchmark kernels."""

import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTS = ROOT / "lit-tests"
IMAGES = ROOT / "examples" / "image"
sys.path.append(str(TESTS / "Inputs"))

import compare  # noqa: E402

GRID_KERNELS = {
    "bench/kernels/sweep.c": "331 3",
    "bench/kernels/jacobi.c": "331 21",
    "bench/kernels/heat3d.c": "71 5",
    "bench/kernels/acoustic.c": "47 9",
    "bench/kernels/shallow-water.c": "271 9",
    "bench/gpu/kernels/clamped.c": "271 11",
    "bench/gpu/kernels/reaction.c": "271 11",
    "examples/fdtd.c": "37 5",
}
SHAPED_FOR = {"nvptx": "cuda", "spirv:nvidia": "cuda", "spirv:amd": "hip"}
FILTERS = "convolve dilate gaussian harris life median sharpen sobel unsharp"


@dataclass
class Case:
    name: str
    source: Path
    flags: list[str]
    arguments: list[str]
    nests: int = 0
    tolerance: float = 0
    approx: bool = False
    needs: str = ""
    fuses_on: str = ""  # the device whose shapes its `fused` markers assume, if any
    is_benchmark: bool = False  # then the nests of its headers count too

    def markers(self) -> list[tuple[int, str]]:
        markers = compare.read_markers(self.source)
        return [(marker.line, marker.kind) for marker in markers if marker.kind != "warning"]

    def pictures(self) -> list[Path]:
        return [Path(word) for word in self.arguments if Path(word).parent == IMAGES]

    def as_shell(self) -> str:
        """The variables that `run check` reads. It evaluates `arguments`."""
        words = (
            f'"$bundle"/data/{Path(word).name}'
            if Path(word).parent == IMAGES
            else shlex.quote(word)
            for word in self.arguments
        )
        limit = compare.read_transfer_limit(self.source)
        variables = {
            "plain": f"{self.name}.plain",
            "source": "" if self.is_benchmark else self.source.name,
            "arguments": " ".join(words),
            "markers": " ".join(f"{line}:{kind}" for line, kind in self.markers()),
            "nests": self.nests,
            "tolerance": self.tolerance,
            "approx": self.approx or "",
            "transfers": "" if limit is None else limit,
            "needs": self.needs,
            "fuses_on": self.fuses_on,
        }
        return "".join(f"{name}={shlex.quote(str(value))}\n" for name, value in variables.items())


def read_test(test: Path) -> Case | None:
    """The test's first comparison that has GPU kernels and suits any x86-64."""
    text = test.read_text()
    commands = re.findall(
        r"RUN: %\{compare\} (.*?)(?: \*/)?$", re.sub(r"\\\n.*?RUN:", "", text), re.M
    )
    places = {"%s": test, "%S": test.parent, "%{root}": ROOT, "%{image}": IMAGES}

    def expand(word: str) -> str:
        return re.sub(r"%s|%S|%\{root\}|%\{image\}", lambda found: str(places[found[0]]), word)

    for command in commands:
        options, flags = compare.parse_arguments(shlex.split(command))
        if options.targets == "none" or "-march=native" in flags:
            continue
        needs = re.search(r"REQUIRES:.*\b(fma|huge)\b", text)
        return Case(
            name="-".join(test.relative_to(TESTS).with_suffix("").parts).removeprefix("run-"),
            source=Path(expand(str(options.source))),
            flags=[f"-I{compare.INPUTS}", *map(expand, flags)],
            arguments=[expand(word) for word in shlex.split(options.args)],
            nests=options.nests or 0,
            tolerance=options.tolerance,
            approx=options.approx,
            needs=needs[1] if needs else "",
            fuses_on=SHAPED_FOR.get((options.targets or "").split(",")[0], ""),
        )
    return None


def benchmark(source: Path, arguments: str) -> Case:
    name = f"bench-{source.stem}"
    return Case(name, source, [f"-I{ROOT}"], arguments.split(), nests=1, is_benchmark=True)


def all_cases() -> list[Case]:
    tests = sorted(
        path
        for directory in ("examples", "gpu", "run")
        for path in (TESTS / directory).rglob("*")
        if path.suffix in (".c", ".cpp", ".test") and "Inputs" not in path.relative_to(TESTS).parts
    )
    kernels = ROOT / "bench" / "kernels"
    return [
        *filter(None, map(read_test, tests)),
        *(benchmark(ROOT / path, words) for path, words in GRID_KERNELS.items()),
        *(benchmark(kernels / "image" / f"{name}.c", "331 77 0") for name in FILTERS.split()),
    ]
