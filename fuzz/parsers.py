"""The hunt in the parsers of the pragma and of the environment."""

import shutil
from pathlib import Path

from fuzz.pragmas import check_pragmas
from fuzz.tools import FaultError
from fuzz.variables import build_subject, check_variable

VALUES_PER_SEED = 5  # a run costs far less than a compilation


def hunt_in_parsers(seeds: range, plugin: Path, scratch: Path, keep: Path) -> int:
    """Returns the number of failures."""
    program, source = build_subject(plugin, scratch), scratch / "pragmas.c"
    sources = values = failures = 0
    for seed in seeds:
        try:
            sources += check_pragmas(seed, plugin, source)
            for index in range(VALUES_PER_SEED):
                values += check_variable(seed * VALUES_PER_SEED + index, program)
        except FaultError as fault:
            failures += 1
            keep.mkdir(parents=True, exist_ok=True)
            print(f"seed {seed}: {fault}")
            print(f"  its source is {shutil.copy(source, keep / f'pragmas-{seed}.c')}")
    print(
        f"{len(seeds)} sources ({sources} accepted) and {len(seeds) * VALUES_PER_SEED} values"
        f" ({values} accepted) were tried, {failures} failed"
    )
    return failures
