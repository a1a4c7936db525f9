"""The time that the plugin adds to a compile."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import mkdtemp

from bench.harness import EXAMPLES, OURS, PLAIN, BenchError, Harness
from bench.results import Result

NO_GPU = "-fplugin-arg-stencil-targets=none"

# Each is repeated in the body of one nest, with its number for `@`.
INNER_LOOPS = {
    "sums": "for (int k = 0; k < m; k++) sum += in[i + k] * (float)(k + @);",
    "rows": "for (int k = 0; k < m; k++) out[i * m + k] += in[i + k + @];",
    "short": "for (int k = 0; k < 3; k++) sum = sum * in[i + k] + @;",
    "searches": "for (int k = 0; k < m; k++) if (in[i + k] > @) { sum += (float)k; break; }",
}
NEST = """void nest(long n, long m, const float *in, float *out, float *sums) {
#pragma stencil
  for (long i = 0; i < n; i++) {
    float sum = 0;
%s
    sums[i] = sum;
  }
}
"""


def added_for_a_nest(harness: Harness, source: Path) -> tuple[float, float]:
    """Prints and returns the seconds without GPU kernels, and with the default targets."""
    dump = Path(mkdtemp(dir=harness.scratch))
    output = dump / "example.o"
    harness.compile(OURS, source, output, "-c", NO_GPU, f"-fplugin-arg-stencil-dump={dump}")
    nests = len(list(dump.glob("*.txt")))
    if not nests:
        raise BenchError(f"the plugin found no nest in {source.name}")
    ways = [(PLAIN, ("-c",)), (OURS, ("-c", NO_GPU)), (OURS, ("-c",))]
    rounds = [
        [harness.compile(build, source, output, *flags) for build, flags in ways]
        for _ in range(min(harness.repetitions, 3))
    ]
    plain, *ours = map(min, zip(*rounds, strict=True))
    none, default = ((seconds - plain) / nests for seconds in ours)
    print(f"  {source.name:<20}{nests:6}{plain:9.2f}{none:9.3f}{default:9.3f}")
    return none, default


def growth(harness: Harness, name: str) -> float:
    """How many times as much 200 inner loops add as 20 do."""
    added = []
    for count in (20, 200):
        source = harness.scratch / f"{count}-{name}.c"
        loops = (INNER_LOOPS[name].replace("@", str(number)) for number in range(count))
        source.write_text(NEST % "\n".join(loops))
        added.append(added_for_a_nest(harness, source)[1])
    return added[1] / added[0]


def compile_time(harness: Harness) -> Iterator[Result]:
    print(f"  {'seconds':<20}{'nests':>6}{'plain':>9}{'no GPU':>9}{'default':>9}")
    sources = [*sorted(EXAMPLES.glob("*.c")), *sorted(EXAMPLES.glob("image/*.c"))]
    none, default = zip(*(added_for_a_nest(harness, source) for source in sources), strict=True)
    yield Result("mean for a nest, with the default targets", mean(default), " s", at_most=0.25)
    yield Result("mean for a nest, with targets=none", mean(none), " s", at_most=0.08)
    worst = max(growth(harness, name) for name in INNER_LOOPS)
    yield Result("ten times the inner loops", worst, "x", at_most=12)
