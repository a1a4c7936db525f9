"""Builds the GPU bundle: programs that check and time a card, on a machine without a compiler."""

import argparse
import lzma
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.bundle_cases import ROOT, Case, all_cases
from scripts.runs import CLANG, CLANGXX

SOURCES = ROOT / "bench" / "gpu"
MAX_BYTES = 48 << 20
CXX_RUNTIME = ["-static-libstdc++", "-static-libgcc"]
NPP_LIBRARIES = ["-lnppif_static", "-lnppim_static", "-lnppc_static", "-lculibos"]

# The compiler's remarks are kept beside each program.
RULES = """\
rule program
  command = $compile -MD -MF $out.d -MT $out -o $out 2> $out.log && strip $out || $
      { cat $out.log; exit 1; }
  depfile = $out.d
  description = $out
"""

Command = list[str | Path]


class Programs:
    """A ninja file, so that the programs are built in parallel, and again only after a change."""

    def __init__(self, work: Path) -> None:
        self.work = work
        self.names: list[str] = []
        self.text = RULES

    def add(self, name: str, command: Command, *inputs: Path) -> None:
        paths = " ".join(re.sub(r"([$ :])", r"$\1", str(path)) for path in inputs)
        words = shlex.join(map(str, command)).replace("$", "$$")
        self.names.append(name)
        self.text += f"build {name}: program {paths}\n  compile = {words}\n"

    def add_case(self, case: Case, plugin: Path, targets: str) -> None:
        compiler = [CLANGXX, *CXX_RUNTIME] if case.source.suffix == ".cpp" else [CLANG]
        flags = [flag for flag in case.flags if flag != "-lpng"]
        if flags != case.flags:
            flags += ["-l:libpng.a", "-l:libz.a"]
        common: Command = [*compiler, "-O2", case.source, *flags, "-lm"]
        ours = [f"-fplugin={plugin}", f"-fplugin-arg-stencil-targets={targets}"]
        ours.append("-fplugin-arg-stencil-vectors=baseline")
        self.add(f"{case.name}.plain", [*common, "-Wno-unknown-pragmas"])
        self.add(case.name, [*common, *ours, "-Rpass-missed=stencil"], plugin)

    def add_peers(self) -> None:
        if not shutil.which("nvcc"):
            print("nvcc is not on PATH, so the bundle has neither CUDA C kernels nor NPP.")
            return
        nvcc = ["nvcc", "-O3", f"-I{ROOT}", *(f"-Xcompiler={flag}" for flag in CXX_RUNTIME)]
        self.add("with_cuda", [*nvcc, "-arch=all-major", "--fmad=false", SOURCES / "with_cuda.cu"])
        npp = SOURCES / "with_npp.cu"
        if subprocess.run([*nvcc, "-M", npp], capture_output=True, check=False).returncode:
            print("nvcc does not find NPP, so the bundle has none of its filters.")
        else:
            self.add("with_npp", [*nvcc, npp, *NPP_LIBRARIES])

    def build(self, jobs: int | None) -> None:
        (self.work / "build.ninja").write_text(self.text)
        options = [f"-j{jobs}"] if jobs else []
        if subprocess.run(["ninja", "-C", self.work, *options], check=False).returncode:
            sys.exit("The bundle's programs do not build.")

    def pack(self, archive: Path) -> None:
        """In one stream, since every program holds the same runtime. unpack.c reads it."""
        with lzma.open(archive, "wb", preset=3) as out:
            for name in self.names:
                contents = (self.work / name).read_bytes()
                out.write(f"{len(contents)} {name}\n".encode() + contents)


def missing_kernels(case: Case, remarks: str) -> list[str]:
    """The remarks that foretell a failure of `run check` on some kind of card."""
    kinds = dict(case.markers())
    return [
        found[0]
        for found in re.finditer(
            r"^(.*):(\d+):\d+: remark: this nest has no (?!fused).*", remarks, re.M
        )
        if Path(found[1]).name == case.source.name
        and kinds.get(int(found[2]), "parallel" if case.nests else "") in ("parallel", "fused")
    ]


def assemble(bundle: Path, programs: Programs, cases: list[Case]) -> None:
    shutil.rmtree(bundle, ignore_errors=True)
    shutil.copytree(SOURCES / "lib", bundle / "lib")
    for directory in ("cases", "data"):
        (bundle / directory).mkdir()
    shutil.copy(SOURCES / "run", bundle)
    shutil.copy(ROOT / "docs" / "gpu-bundle.md", bundle / "README.md")
    unpack: Command = [CLANG, "-O2", "-s", "-D_GNU_SOURCE", SOURCES / "unpack.c"]
    subprocess.run([*unpack, "-l:liblzma.a", "-o", bundle / "unpack"], check=True)
    programs.pack(bundle / "programs.xz")
    for case in cases:
        (bundle / "cases" / case.name).write_text(case.as_shell())
        for picture in case.pictures():
            shutil.copy(picture, bundle / "data")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev gpu-bundle", description=__doc__)
    option = parser.add_argument
    option("names", nargs="*", help="only the programs whose name holds one of these")
    option("--targets", default="nvptx,amdgpu,spirv", metavar="LIST", help="the plugin's flag")
    option("-j", "--jobs", type=int, metavar="N", help="programs to build at once")
    option("--build", type=Path, required=True, help=argparse.SUPPRESS)
    option("--into", type=Path, metavar="DIR", help="write DIR/gpu-bundle, not build/gpu-bundle")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    build = options.build.resolve()
    parent = (options.into or build).resolve()
    cases = all_cases()
    for name in options.names:
        if not any(name in case.name for case in cases):
            sys.exit(f"No program's name holds '{name}'.")
    cases = [case for case in cases if any(name in case.name for name in options.names or [""])]

    programs = Programs(parent / "gpu-bundle.work")
    programs.work.mkdir(parents=True, exist_ok=True)
    runtime = build / "rt" / "runtime.bc"
    programs.add("copy", [CLANG, "-O1", f"-I{ROOT}", SOURCES / "copy.c", runtime], runtime)
    for case in cases:
        programs.add_case(case, build / "stencil.so", options.targets)
    if "nvptx" in options.targets and any(case.name.startswith("bench-") for case in cases):
        programs.add_peers()
    programs.build(options.jobs)

    bundle = parent / "gpu-bundle"
    assemble(bundle, programs, cases)
    size = sum(path.stat().st_size for path in bundle.rglob("*"))
    print(f"{bundle}: {len(cases)} programs in {size / 2**20:.1f} MiB")
    faults = [
        remark
        for case in cases
        for remark in missing_kernels(case, (programs.work / f"{case.name}.log").read_text())
    ]
    if size > MAX_BYTES:
        faults.append(f"The bundle must stay under {MAX_BYTES >> 20} MiB.")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
