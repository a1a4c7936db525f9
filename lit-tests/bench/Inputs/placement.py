#!/usr/bin/env python3
"""Runs each program of a set at a small size, requires the plain build's digest, and prints where
its nests ran.

usage: placement.py PLUGIN SET
"""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3]))
from bench.harness import OURS, PLAIN, Harness, check_lines
from bench.sets import SOURCES, flags_of
from scripts.report import read_report


def main(plugin: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        harness = Harness(Path(plugin), Path(scratch), 2, repetitions=1, cache_bytes=0, scale=0.03)
        for source in (source for source in SOURCES if source.parent.name == folder):
            flags = (*flags_of(source), "-fplugin-arg-stencil-targets=none")
            plain, ours = harness.jobs([PLAIN, OURS], source, flags=flags)
            report = Path(scratch, f"{source.stem}.json")
            got = harness.run(ours, STENCIL_REPORT=str(report)).lines
            check_lines(ours, harness.run(plain).lines, got)
            print(f"{source.stem}:", *(f"{row.line} {row.device}" for row in read_report(report)))


if __name__ == "__main__":
    main(*sys.argv[1:])
