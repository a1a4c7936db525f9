"""Runs the compiler and the programs, and turns what goes wrong into a Fault."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from scripts import runs
from scripts.aarch64 import emulator_for
from scripts.runs import Result
from scripts.runs import spelled as spelled

GPUS = {"opencl": "opencl", "cuda": "the stand-in for cuda"}
PLUGIN_FAULT = re.compile(r".*(fault in the plugin|back end failed|kernel is malformed).*")
FaultError = runs.RunError  # shrinking looks for others of the same `kind`


def call(
    command: runs.Command,
    variables: Mapping[str, str] | None = None,
    directory: Path | None = None,
) -> Result:
    inherited = {name: value for name, value in os.environ.items() if "STENCIL_" not in name}
    environment = {**inherited, "STENCIL_VALIDATE": "1", **(variables or {})}
    return runs.call(command, environment, directory)


def run_briefly(program: Path, variables: Mapping[str, str]) -> Result:
    """Ends a small program that spins. OpenCL needs time to compile, and PTX is interpreted."""
    emulator = emulator_for(program)
    seconds = 120 if emulator or variables.get("STENCIL_DEVICE") in GPUS else 10
    return call(["prlimit", f"--cpu={seconds}", *emulator, program], variables)


def succeed(kind: str, command: runs.Command) -> Result:
    result = call(command)
    if result.returncode:
        lines = [
            line for line in result.stderr.split("\n") if not re.search("remark:|warning:", line)
        ]
        raise FaultError(kind, f"exit status {result.returncode}\n" + "\n".join(lines[:20]))
    return result


def clang(*arguments: str | Path) -> list[str | Path]:
    quiet = ["-fno-caret-diagnostics", "-fno-crash-diagnostics", "-Wno-unknown-pragmas"]
    return [runs.CLANG, *quiet, *arguments]


def build_with_plugin(plugin: Path, *arguments: str | Path) -> str:
    """Returns the diagnostics, with the reasons for refusals."""
    command = clang(f"-fplugin={plugin}", "-Rpass-missed=stencil", *arguments)
    diagnostics = succeed("the build with the plugin fails", command).stderr
    if fault := PLUGIN_FAULT.search(diagnostics):
        raise FaultError("the plugin admits a fault", fault[0])
    return diagnostics


def require_same_status(want: Result, got: Result, variables: Mapping[str, str]) -> None:
    if got.returncode != want.returncode:
        detail = f"exit status {got.returncode}\n{got.stderr[-2000:]}"
        raise FaultError(f"the program fails with {spelled(variables)}", detail)


def require_same(want: Result, got: Result, variables: Mapping[str, str]) -> None:
    require_same_status(want, got, variables)
    for _, a, b in runs.differing_lines(want.stdout.split("\n"), got.stdout.split("\n")):
        raise FaultError(
            f"the output differs with {spelled(variables)}", f"{b!r} in place of {a!r}"
        )
