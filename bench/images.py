"""The benchmarks `borders` and `filters`: obvious C loops over pixels, against their peers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from operator import sub
from pathlib import Path
from statistics import geometric_mean

from bench.harness import EXAMPLES, OPENMP, OURS, PLAIN, BenchError, Harness, Job
from bench.image_peers import HALIDE, IMAGE, OPENCV, SOURCES, halide_jobs, opencv_job
from bench.results import Result
from bench.source_lines import lines_of

CALLS = 10  # of a filter in one timed run
TRIAL_CALLS = 3
FINALISTS = 2
BORDER_TARGET = 8.0
TARGETS = {OPENCV.name: 1.5, HALIDE.name: 1.0}


@dataclass(frozen=True)
class Filter:
    name: str
    nests: int = 1
    floats: bool = False
    tolerance: float = 0  # for a peer's pixels: in levels, or for floats as a share of the largest
    rim: int = 0  # the outer pixels that Halide, which extends only the input, computes otherwise

    @property
    def source(self) -> Path:
        return IMAGE / f"{self.name}.c"


BORDERS = [Filter("sharpen"), Filter("life")]
FILTERS = [
    Filter("gaussian", nests=2),
    Filter("sobel"),
    Filter("convolve", tolerance=1),
    Filter("dilate"),
    Filter("median"),
    Filter("unsharp", nests=2, tolerance=1),
    Filter("harris", nests=2, floats=True, tolerance=1e-4, rim=1),
]


def chosen(harness: Harness, filters: list[Filter]) -> list[Filter]:
    return [each for each in filters if each.name in harness.kernels or not harness.kernels]


def calling(harness: Harness, job: Job, calls: int, *file: Path) -> Job:
    """The job with so many timed calls of its filter, after the one that is never timed."""
    return job.variant(job.name, harness.side, harness.side, calls, *file)


def picture_of(harness: Harness, job: Job) -> tuple[bytes, list[str]]:
    """The pixels that a job computes, and the lines that it prints."""
    file = harness.scratch / "picture"
    lines = harness.run(calling(harness, job, 0, file)).lines
    return file.read_bytes(), lines


def check_picture(harness: Harness, filter_: Filter, job: Job, want: bytes) -> None:
    got, _ = picture_of(harness, job)
    if got == want:
        return
    if len(got) != len(want) or not filter_.tolerance:
        raise BenchError(f"{job.name} and the plain build differ in {filter_.name}")
    ours, theirs = (memoryview(raw).cast("f" if filter_.floats else "B") for raw in (want, got))
    limit = filter_.tolerance * (max(map(abs, ours)) if filter_.floats else 1)
    side, rim = harness.side, filter_.rim if job.build.name == HALIDE.name else 0
    for y in range(rim, side - rim):
        row = slice(y * side + rim, (y + 1) * side - rim)
        errors = list(map(abs, map(sub, ours[row], theirs[row])))
        if max(errors) > limit or math.isnan(sum(errors)):
            raise BenchError(f"{job.name} is off by {max(errors):g} in row {y} of {filter_.name}")


def seconds_of(harness: Harness, filter_: Filter, peers: list[Job]) -> dict[str, float]:
    """The time of one call for our build and each peer, once all are seen to draw one picture."""
    plain, ours = harness.jobs([PLAIN, OURS], filter_.source)
    picture, want = picture_of(harness, plain)
    harness.check_placement(calling(harness, ours, 0), filter_.nests)
    for peer in peers:
        check_picture(harness, filter_, peer, picture)
    times = harness.measure([(calling(harness, job, CALLS), want) for job in (*peers, ours)])
    return {name: run.seconds / CALLS for name, run in times.items()}


def finalists(harness: Harness, jobs: list[Job]) -> list[Job]:
    def trial(job: Job) -> float:
        return harness.run(calling(harness, job, TRIAL_CALLS)).seconds

    return sorted(jobs, key=trial)[:FINALISTS]


def borders(harness: Harness) -> Iterator[Result]:
    for filter_ in chosen(harness, BORDERS):
        print(f"  {filter_.name}, {harness.side} x {harness.side} bytes")
        peers = finalists(harness, harness.jobs(OPENMP, filter_.source))
        seconds = seconds_of(harness, filter_, peers)
        for name, taken in seconds.items():
            print(f"    {name:<20}{1e3 * taken:8.2f} ms")
        best = min((peer.name for peer in peers), key=seconds.__getitem__)
        speed = seconds[best] / seconds[OURS.name]
        yield Result(f"{filter_.name} against {best}", speed, "x", BORDER_TARGET)


def filters(harness: Harness) -> Iterator[Result]:
    speeds: dict[str, list[float]] = {peer: [] for peer in TARGETS}
    if not harness.halide:
        print("  --peers adds OpenCV and Halide.")
    for filter_ in chosen(harness, FILTERS):
        name, pixels = filter_.name, "floats" if filter_.floats else "bytes"
        print(f"  {name}, {harness.side} x {harness.side} {pixels}")
        peers = []
        if harness.halide:
            schedules = halide_jobs(harness, harness.halide, name)
            peers = [opencv_job(harness, name), *finalists(harness, schedules)]
        seconds = seconds_of(harness, filter_, peers)
        lines = lines_of(
            name, EXAMPLES / "image" / "harris.h" if name == "harris" else filter_.source
        )
        print(f"    {OURS.name:<26}{1e3 * seconds[OURS.name]:8.2f} ms{lines:4} lines")
        for peer, source in SOURCES.items() if peers else ():
            names = (job.name for job in peers if job.build.name == peer)
            best = min(names, key=seconds.__getitem__)
            speeds[peer].append(seconds[best] / seconds[OURS.name])
            print(
                f"    {best:<26}{1e3 * seconds[best]:8.2f} ms{lines_of(name, source):4} lines"
                f"{speeds[peer][-1]:8.2f}x the time"
            )
    for peer, target in TARGETS.items():
        if len(speeds[peer]) == len(FILTERS):
            mean = geometric_mean(speeds[peer])
            yield Result(f"geometric mean of the speed against {peer}", mean, "x", target)
