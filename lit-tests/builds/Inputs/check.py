#!/usr/bin/env python3
"""Requires that one way of building a program gives the plain result, and accelerates its nests.

usage: %{check} [--program FILE] [--source FILE]... [compiler flags]

The sources are solver.c and main.c unless others are named, and have the markers of compare.py.
They are built with the flags, without the plugin and then with it, in the current directory.
--program names a build with the plugin that the test has made itself.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
sys.path.append(str(INPUTS.parents[1] / "Inputs"))
import compare  # noqa: E402

CHEAP = ["-fplugin-arg-stencil-targets=none", "-fplugin-arg-stencil-vectors=baseline"]


def only_rough_lines(outcome: compare.Outcome) -> compare.Outcome:
    return replace(outcome, lines=[line for line in outcome.lines if line.startswith("~")])


def check(options: argparse.Namespace, flags: list[str]) -> None:
    sources: list[Path] = options.source or [INPUTS / "solver.c", INPUTS / "main.c"]
    compiler = "clang++" if sources[0].suffix == ".cpp" else "clang"
    build: list[str | Path] = [compiler, "-O2", "-Werror", *flags, *sources, "-lm"]
    for profile in Path().glob("*.gcda"):
        profile.unlink()
    compare.succeed([*build, "-Wno-unknown-pragmas", "-o", "plain"])
    if not options.program:
        compare.succeed([*build, f"-fplugin={options.plugin}", *CHEAP, "-o", "ours"])

    # The files that they write are profiles, which the tests read themselves.
    want = replace(compare.run(Path("plain").resolve(), []), files={})
    got = compare.run(Path(options.program or "ours").resolve(), [], compare.TILING)
    got = replace(got, files={})
    if want.status or got.errors or not got.report:
        raise compare.CheckError(f"the runs say:\n{want.errors}{got.errors}")
    if options.tolerance:
        want, got = only_rough_lines(want), only_rough_lines(got)
    compare.check_outcome(want, got, options.tolerance, "the plain build")
    for source in sources:
        markers = compare.read_markers(source)
        rows = [row for row in got.report.rows if row.file == source.name]
        for marker in markers:
            compare.check_placement(marker, [row for row in rows if row.line == marker.line], "cpu")
        if not options.untiled:
            compare.check_tiling(markers, rows)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--plugin", required=True)
    parser.add_argument("--program")
    parser.add_argument("--source", type=Path, action="append")
    parser.add_argument("--tolerance", type=float, default=0, help="compare only lines led by ~")
    parser.add_argument("--untiled", action="store_true", help="launches need not be tiled")
    try:
        check(*parser.parse_known_args())
    except compare.CheckError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
