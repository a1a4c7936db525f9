"""The sets of whole programs in bench/programs, each against its plain build and the best peer."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

from bench.harness import OURS, PLAIN, ROOT, SERIAL, Build, Harness, polly
from bench.results import Result

# The programs hold their own OpenMP directives, and a fused multiply-add would change a digest.
PEERS = [
    replace(build, command=(*build.command, "-ffp-contract=off"))
    for build in (
        SERIAL,
        Build("clang OpenMP", (*SERIAL.command, "-fopenmp")),
        Build("gcc OpenMP", ("gcc", *SERIAL.command[1:], "-fopenmp")),
        polly("Polly", "-polly-invariant-load-hoisting"),
    )
]
FOLDER = ROOT / "bench" / "programs"
SOURCES = sorted(path for path in FOLDER.glob("*/*.c*") if ".part" not in path.suffixes)


def flags_of(source: Path) -> tuple[str, ...]:
    """NAME.part.c is a second file of NAME.c."""
    parts = map(str, source.parent.glob(f"{source.stem}.part.c"))
    return (*parts, *(["-std=c++17", "-lstdc++"] if source.suffix == ".cpp" else []))


def race(harness: Harness, source: Path) -> tuple[float, float]:
    """Our speed against the plain build, and against the fastest of that and the peers."""
    jobs = harness.jobs([PLAIN, *PEERS, OURS], source, flags=flags_of(source))
    jobs = [replace(job, device="auto") for job in jobs]
    want = harness.run(jobs[0]).lines
    # gcc fuses complex products even so. Only our own build must agree.
    jobs = [job for job in jobs if job.build.ours or harness.run(job).lines == want]
    times = harness.measure([(job, want) for job in jobs])
    seconds = {name: run.seconds for name, run in times.items()}
    ours = seconds.pop(OURS.name)
    best = min(seconds, key=seconds.__getitem__)
    against_plain, against_best = seconds[PLAIN.name] / ours, seconds[best] / ours
    print(
        f"  {source.stem:<22}{ours * 1e3:8.1f} ms{against_plain:7.2f}x plain"
        f"{against_best:7.2f}x {best}",
        flush=True,
    )
    return against_plain, against_best


def summary(ratios: dict[str, float], rival: str, mean: float, each: float) -> Iterator[Result]:
    worst = min(ratios, key=ratios.__getitem__)
    yield Result(f"mean speed against {rival}", geometric_mean(ratios.values()), "x", at_least=mean)
    yield Result(f"least speed against {rival}, {worst}", ratios[worst], "x", at_least=each)


def program_set(folder: str, harness: Harness) -> Iterator[Result]:
    against_plain, against_best = {}, {}
    for source in SOURCES:
        name = source.stem
        if source.parent.name == folder and (name in harness.kernels or not harness.kernels):
            against_plain[name], against_best[name] = race(harness, source)
    if against_plain:
        yield from summary(against_plain, "the plain build", mean=1.5, each=0.95)
        yield from summary(against_best, "the best peer", mean=1.5, each=0.85)
