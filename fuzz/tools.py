"""Runs the compiler and the programs, and turns what goes wrong into a Fault."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

TIME_LIMIT_SECONDS = 600  # only a deadlock takes so long, even on a busy machine
PLUGIN_FAULT = re.compile(r".*(fault in the plugin|back end failed|kernel is malformed).*")
Result = subprocess.CompletedProcess[str]


class FaultError(Exception):
    """A fault that has been found. Shrinking looks for others of the same `kind`."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail.strip()}")
        self.kind = kind


def call(
    command: Sequence[str | Path],
    variables: Mapping[str, str] | None = None,
    directory: Path | None = None,
) -> Result:
    inherited = {name: value for name, value in os.environ.items() if "STENCIL_" not in name}
    try:
        return subprocess.run(
            command,
            cwd=directory,
            env=inherited | {"STENCIL_VALIDATE": "1"} | dict(variables or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="backslashreplace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise FaultError("a hang", f"{command[0]} ran for {TIME_LIMIT_SECONDS} s") from None


def run_briefly(program: Path, variables: Mapping[str, str]) -> Result:
    """Ends a small program that spins. OpenCL needs time to compile."""
    seconds = 120 if variables.get("STENCIL_DEVICE") == "opencl" else 10
    return call(["prlimit", f"--cpu={seconds}", program], variables)


def succeed(kind: str, command: Sequence[str | Path]) -> Result:
    result = call(command)
    if result.returncode:
        lines = [
            line for line in result.stderr.split("\n") if not re.search("remark:|warning:", line)
        ]
        raise FaultError(kind, f"exit status {result.returncode}\n" + "\n".join(lines[:20]))
    return result


def clang(*arguments: str | Path) -> list[str | Path]:
    quiet = ["-fno-caret-diagnostics", "-fno-crash-diagnostics", "-Wno-unknown-pragmas"]
    return ["clang-22", *quiet, *arguments]


def build_with_plugin(plugin: Path, *arguments: str | Path) -> str:
    """Returns the diagnostics, with the reasons for refusals."""
    command = clang(f"-fplugin={plugin}", "-Rpass-missed=stencil", *arguments)
    diagnostics = succeed("the build with the plugin fails", command).stderr
    if fault := PLUGIN_FAULT.search(diagnostics):
        raise FaultError("the plugin admits a fault", fault[0])
    return diagnostics


def spelled(variables: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in variables.items())


def require_same_status(want: Result, got: Result, variables: Mapping[str, str]) -> None:
    if got.returncode != want.returncode:
        detail = f"exit status {got.returncode}\n{got.stderr[-2000:]}"
        raise FaultError(f"the program fails with {spelled(variables)}", detail)


def require_same(want: Result, got: Result, variables: Mapping[str, str]) -> None:
    require_same_status(want, got, variables)
    if got.stdout != want.stdout:
        pairs = zip([*want.stdout.split("\n"), None], [*got.stdout.split("\n"), None], strict=False)
        detail = next(f"{b!r} in place of {a!r}" for a, b in pairs if a != b)
        raise FaultError(f"the output differs with {spelled(variables)}", detail)
