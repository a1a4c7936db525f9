"""What the GPU kernels cost for each point and step, by count. No card takes part."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import sass
from bench.harness import KERNELS, OURS, PLAIN, ROOT, BenchError, Harness, check_lines
from bench.results import Result
from scripts.occupancy import code_object_usage, occupancy, output_of, ptx_usage
from scripts.report import read_report
from scripts.runs import on_stand_in, succeed

AMD_CHIPS = ("gfx942", "gfx1100")
# The model of an H100 SXM, for each nanosecond.
UNITS, GIGAHERTZ = 132, 1.755
INSTRUCTIONS = SHARED_BYTES = UNITS * 128 * GIGAHERTZ
GLOBAL_BYTES = 3350
FORCED = {"STENCIL_STEP_WORK": "1"}  # so that a scaled grid is fused too


@dataclass(frozen=True)
class Program:
    source: str
    side: int
    axes: int = 2
    fusing_steps: int = 0  # enough for the fused kernel to make all its steps
    most: float | None = None  # instructions for a point
    most_fused: float | None = None
    peers: tuple[str, ...] = ()  # the kernels of with_cuda.cu that make a step

    @property
    def name(self) -> str:
        return Path(self.source).stem

    def arguments(self, scale: float, steps: int) -> list[int]:
        side = round(self.side * scale ** (1 / self.axes))
        return [side, side, steps - 1] if self.source.startswith("image/") else [side, steps]


PROGRAMS = [
    Program("sweep.c", 4100, peers=("sweep",)),
    Program("jacobi.c", 4100, fusing_steps=9, most_fused=14, peers=("jacobi",)),
    Program("heat3d.c", 260, 3, fusing_steps=5, most_fused=28, peers=("heat3d",)),
    Program("row-solver.c", 2050, fusing_steps=13),
    Program("acoustic.c", 260, 3, fusing_steps=7),
    Program("shallow-water.c", 4100, fusing_steps=7),
    Program("../gpu/kernels/clamped.c", 4100, fusing_steps=9, peers=("clamped",)),
    Program("../gpu/kernels/reaction.c", 4100, fusing_steps=9, peers=("reaction",)),
    Program("../../examples/fdtd.c", 200, 3, fusing_steps=3),
    Program("image/sobel.c", 4096, most=35, peers=("sobel",)),
    Program("image/gaussian.c", 2048, peers=("blur_rows", "gaussian")),
    Program("image/unsharp.c", 2048, peers=("blur_rows", "unsharp")),
    Program("image/harris.c", 2048),
    *(
        Program(f"image/{name}.c", 2048, peers=(name,))
        for name in ("convolve", "dilate", "life", "median", "sharpen")
    ),
]


@dataclass(frozen=True)
class Cost:
    """For one point and step."""

    instructions: float
    global_bytes: float
    shared_bytes: float

    def figures(self) -> tuple[float, float, float]:
        return self.instructions, self.global_bytes, self.shared_bytes

    def __str__(self) -> str:
        rate, limit = min(
            (INSTRUCTIONS / self.instructions, "issue"),
            (GLOBAL_BYTES / self.global_bytes, "global memory"),
            (SHARED_BYTES / max(self.shared_bytes, 1), "local memory"),
        )
        return (
            f"{self.instructions:.1f} instructions, {self.global_bytes:.1f} global bytes,"
            f" {self.shared_bytes:.1f} local bytes; model: {rate:.0f} G points/s, bound by {limit}"
        )


def peer_lengths(scratch: Path) -> dict[str, int]:
    """The peers have no loops, so a thread runs each instruction once."""
    if not shutil.which("nvcc"):
        return {}
    source, code = ROOT / "bench" / "gpu" / "with_cuda.cu", scratch / "peers.cubin"
    succeed(["nvcc", "-cubin", "-arch=sm_90", "--fmad=false", f"-I{ROOT}", source, "-o", code])
    return {
        re.sub(r"_Z(\d+)(.*)", lambda found: found[2][: int(found[1])], name): sum(map(len, blocks))
        for name, blocks in sass.disassemble(code).items()
    }


class Counter:
    """One program, built with its images."""

    def __init__(self, harness: Harness, program: Program) -> None:
        self.harness, self.program = harness, program
        self.dump = harness.scratch / f"{program.name}.images"
        source = (KERNELS / program.source).resolve()
        targets = ",".join(["nvptx", *(f"amdgpu:{chip}" for chip in AMD_CHIPS)])
        options = (f"targets={targets}", "vectors=baseline", f"dump={self.dump}")
        flags = tuple(f"-fplugin-arg-stencil-{option}" for option in options)
        self.plain, self.ours = harness.jobs([PLAIN, OURS], source, flags=flags)
        self.images = {
            re.findall(r"\.entry (\w+)", image.read_text())[0]: image
            for image in sorted(self.dump.glob("*.ptx"))
        }
        self.usages = {name: ptx_usage(image) for name, image in self.images.items()}

    def cost(self, steps: int, single: Cost | None = None) -> Cost:
        """Runs the program on the stand-in, which must give the plain build's bits.

        Given what a single step costs, it counts the fused steps, with all the small launches that
        they need.
        """
        fused = single is not None
        arguments = self.program.arguments(self.harness.scale, steps)
        counts, report = self.dump / f"{steps}.counts", self.dump / f"{steps}.json"
        job = self.ours.variant(self.program.name, *arguments)
        units = str(max(round(UNITS * self.harness.scale), 1))
        files = {"STAND_IN_COUNTS": str(counts), "STENCIL_REPORT": str(report)}
        got = self.harness.run(job, **on_stand_in(), **files, STAND_IN_UNITS=units, **FORCED)
        check_lines(job, self.harness.run(self.plain.variant("plain", *arguments)).lines, got.lines)
        rows = read_report(report)
        if any(row.kind != "cuda" for row in rows) or fused != any(row.tiled for row in rows):
            raise BenchError(f"{job.name} did not run on cuda, {'fused' if fused else 'singly'}")
        points = max(row.points // row.launches for row in rows)
        kernels = list(map(json.loads, counts.read_text().splitlines()))
        instructions = 0
        for kernel in kernels:
            (blocks,) = sass.disassemble(self.images[kernel["name"]].with_suffix(".cubin")).values()
            instructions += sass.issued(blocks, dict(kernel["warps"]))
        moved = (sum(kernel[space] for kernel in kernels) for space in ("global", "shared"))
        totals = [total / points for total in (instructions, *moved)]
        counted = max(row.tiled for row in rows) or steps
        others = [(steps - counted) * each for each in (single or Cost(0, 0, 0)).figures()]
        return Cost(
            *((total - other) / counted for total, other in zip(totals, others, strict=True))
        )

    def print_usage(self) -> int:
        """Returns what the kernels spill."""
        spills = 0
        for name, image in self.images.items():
            lengths = {"sm_90": sum(map(len, sass.disassemble(image.with_suffix(".cubin"))[name]))}
            usages = [self.usages[name]]
            for chip in AMD_CHIPS:
                code = image.with_name(image.name.replace("sm_50.ptx", f"{chip}.hsaco"))
                if code.exists():
                    usages.append(code_object_usage(code))
                    text = output_of("llvm-objdump-22", "-d", code).rpartition("s_endpgm")[0]
                    lengths[chip] = text.count("\n\t")
            for usage in usages:
                spills += usage.spills
                print(
                    f"    {name:<36}{usage.chip:<8}{lengths[usage.chip]:5} instructions of code,"
                    f"{usage.registers:4} registers, {usage.spills} spilled,"
                    f"{usage.local_bytes:6} local bytes, occupancy {occupancy(usage):.0%}"
                )
        return spills


def gpu_counts(harness: Harness) -> Iterator[Result]:
    if "NVDISASM" not in os.environ:
        print("  Skipped: this needs ptxas, of the CUDA toolkit, on PATH.")
        return
    print("  For a point and a step on sm_90. The rate is a model of an H100, not a measurement.")
    peers, spills = peer_lengths(harness.scratch), 0
    for program in PROGRAMS:
        name = program.name
        if harness.kernels and name not in harness.kernels:
            continue
        counter = Counter(harness, program)
        single = counter.cost(1)
        print(f"  {name}: {single}")
        if program.most:
            yield Result(f"{name}, instructions", single.instructions, "", at_most=program.most)
        if peers and program.peers:
            length = sum(peers[peer] for peer in program.peers)
            print(f"  {name}, in CUDA C: {length} instructions")
            ratio = single.instructions / length
            yield Result(f"{name}, instructions against CUDA C", ratio, "x", at_most=1)
        if program.fusing_steps:
            fused = counter.cost(program.fusing_steps, single)
            print(f"  {name}, fused: {fused}")
            ratio = fused.global_bytes / single.global_bytes
            yield Result(f"{name}, fused, global bytes against single", ratio, "x", at_most=0.5)
            if most := program.most_fused:
                yield Result(f"{name}, fused, instructions", fused.instructions, "", at_most=most)
        spills += counter.print_usage()
    yield Result("spills of all kernels", spills, "", at_most=0)
