"""All that a seed stands for: a program, the flags to build it with, and the ways to run it."""

from dataclasses import dataclass
from itertools import cycle
from random import Random

from fuzz.choices import Choices, Tree
from fuzz.generate.process import Process
from fuzz.generate.program import Program, generate
from scripts import aarch64
from scripts.runs import LLVM

MI300 = "gfx9-4-generic" if int(LLVM) >= 20 else "gfx942"
AMD_CHIPS = ["gfx90a", MI300, "gfx10-3-generic", "gfx11-generic", "gfx12-generic"]
Variables = dict[str, str]
ON_GPU = {"STENCIL_THREADS": "2", "STENCIL_STEP_WORK": "1"}  # which has small grids fused


@dataclass(frozen=True)
class Mix:
    # Shares of the programs, for what costs more than all the rest of a program's check.
    opencl: float
    images: float
    oddity: float | None  # of every program; None to let each draw its own
    process: float  # the share of programs that change the state of their process
    solvers: float  # the share of time loops that converge
    cuda: float = 0  # the share that runs on the stand-in, beside those with all images
    fields: float = 0  # the share of time loops over several fields
    aarch64: bool = False


@dataclass(frozen=True)
class Case:
    program: Program
    flags: list[str]
    plugin_flags: list[str]
    runs: list[Variables]  # the first one measures what is accelerated
    has_all_images: bool
    has_plain_second_file: bool

    @property
    def own_names(self) -> list[str]:
        """The flags that have harness/names.c define them."""
        return [f"-DOWN_{name}" for name in self.program.process.own_names]


def _processor_has(feature: str) -> bool:
    with open("/proc/cpuinfo") as lines:
        return any(feature in line.split() for line in lines)


HAS_FMA = _processor_has("avx2") and _processor_has("fma")


def _flags(choices: Choices, process: Process, mix: Mix) -> list[str]:
    flags = [choices.weighted((3, "-O2"), (3, "-O0"), (3, "-O1"), (1, "-O3"), (0.5, "-Os"))]
    has_more = choices.chance(0.25)
    if mix.aarch64:
        flags += [*aarch64.FLAGS, *["-mcpu=neoverse-n1"] * has_more]
    elif has_more and HAS_FMA:
        flags += ["-mavx2", "-mfma"]
    others = ["-g", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno", "-ffp-contract=off"]
    flags += [flag for flag in others if choices.chance(0.05)]
    fitting = {"rounding": "-frounding-math", "names": "-fno-builtin"}
    return flags + [
        fitting[kind] for kind in fitting if choices.chance(0.3) and kind in process.kinds
    ]


def _cpu_runs(choices: Choices) -> list[Variables]:
    caches = ["2K,16K", "1K,4K", "8K,32K", "32K,128K"]
    tiled = {"STENCIL_THREADS": choices.pick("23458"), "STENCIL_CACHES": choices.pick(caches)}
    alone = {"STENCIL_THREADS": "1", "STENCIL_CACHES": choices.pick(caches)}
    steps = {
        "STENCIL_THREADS": choices.pick("235"),
        "STENCIL_CACHES": choices.pick(["1M,32M", "2K,32M"]),
        "STENCIL_STEP_WORK": choices.pick(["1", "100"]),
    }
    return [
        {"STENCIL_DEVICE": "cpu", "STENCIL_THREADS": choices.pick("237")},
        {"STENCIL_DEVICE": "cpu", **tiled},
        {"STENCIL_DEVICE": choices.pick(["cpu", "cpu", "auto"]), **alone},
        {"STENCIL_DEVICE": choices.pick(["cpu", "auto"]), **steps},
    ]


def make_case(tree: Tree, mix: Mix) -> Case:
    choices, lot = Choices(tree), Random(tree.seed)
    program = generate(choices.part("program"), mix.oddity, mix.process, mix.solvers, mix.fields)
    runs, targets = _cpu_runs(choices.part("runs")), []
    on_opencl, has_all_images = lot.random() < mix.opencl, lot.random() < mix.images
    if on_opencl or has_all_images:
        targets.append(choices.pick(["spirv", "spirv:nvidia", "spirv:amd"]))
    if has_all_images:
        targets += ["nvptx", f"amdgpu:{choices.pick(AMD_CHIPS)}"]
    on_cuda = has_all_images or lot.random() < mix.cuda
    if on_cuda and not has_all_images:
        targets.append("nvptx")
    if on_opencl:
        runs.append({"STENCIL_DEVICE": "opencl", **ON_GPU})
    if on_cuda:
        runs.append({"STENCIL_DEVICE": "cuda", **ON_GPU})
    if choices.chance(0.2):  # it must find nothing
        runs.append(runs[-1 if on_opencl or on_cuda else 1] | {"STENCIL_CHECK": "1"})
    # A run uses only the widest kernel that the processor can take.
    vectors = choices.weighted((5, "baseline"), (4.5, "avx2"), (0.5, "avx512"))
    if mix.aarch64:
        vectors = "sve"
        lot.shuffle(processors := [*aarch64.PROCESSORS])
        runs = [run | {"QEMU_CPU": name} for run, name in zip(runs, cycle(processors))]
    plugin_flags = [f"targets={','.join(targets) or 'none'}", f"vectors={vectors}"]
    plugin_flags = [f"-fplugin-arg-stencil-{flag}" for flag in plugin_flags]
    flags = _flags(choices.part("flags"), program.process, mix)
    flags += ["-fopenmp-simd"] * ("omp simd" in program.text)
    # A file that is built without the plugin would break the promise of `data`.
    is_plain = choices.part("file").chance(0.2) and "data(" not in program.text
    return Case(program, flags, plugin_flags, runs, has_all_images, is_plain)
