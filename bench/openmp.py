"""The OpenMP directives that an expert would put on each program in place of our pragma.

They are kept here so that every build of a benchmark has the same source, and the examples stay
free of them. Outer loops are shared among threads and inner loops are marked `simd`, which gives
the compilers the independence that they cannot prove without `restrict`. The kernels' set-up is
shared among the threads too, so that each page lies near the thread that will use it.

The same table says where our pragma goes when it is moved from the time loop to the inner nests.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

THREADS = "parallel for schedule(static)"
PRAGMA = "#pragma stencil"
LOOP = re.compile(r"\s*for \(")


@dataclass(frozen=True)
class Nest:
    after: str  # text that occurs once in the source, before the nest
    directives: list[str | None]  # for each `for` line that follows, in order
    clauses: str = ""  # for our pragma


def threads_and_simd(after: str, depth: int, private: str = "", clauses: str = "") -> Nest:
    """Threads on the outer loop and vectors on the inner; `private` names its counters too."""
    outer = f"{THREADS} private({private}) {clauses}" if private else THREADS
    return Nest(after, [outer, *[None] * (depth - 2), "simd"])


FIRST_TOUCH = Nest("void set_up(", [THREADS])
LBM_TEMPORARIES = "c, e, n, w, s, ne, nw, sw, se, rho, ux, uy, base"
PRESSURE_CLAUSES = "private(sum, correction) reduction(+ : residual)"

NESTS = {
    "sweep": [threads_and_simd("void sweep(", 2)],
    "jacobi": [FIRST_TOUCH, threads_and_simd("void relax(", 2)],
    "shallow-water": [
        FIRST_TOUCH,
        Nest("// The north and south", ["simd"]),
        Nest("// So do the west", [f"{THREADS} if(n > 256)"]),
        threads_and_simd("// The slope", 2),
        threads_and_simd("// The flow", 2),
    ],
    "row-solver": [
        FIRST_TOUCH,
        threads_and_simd("void relax(", 2),
        threads_and_simd("void copy_back(", 2),
    ],
    "heat3d": [FIRST_TOUCH, threads_and_simd("void diffuse(", 3)],
    "acoustic": [FIRST_TOUCH, threads_and_simd("void advance(", 3)],
    "sharpen": [threads_and_simd("void sharpen(", 2)],
    "life": [threads_and_simd("void life(", 2)],
    "heat": [threads_and_simd("void diffuse(", 2)],
    "wave": [threads_and_simd("void advance(", 3)],
    "pressure": [
        Nest(
            "/* Relax into",
            [f"{THREADS} private(j, k) {PRESSURE_CLAUSES}", None, f"simd {PRESSURE_CLAUSES}"],
            "reduction(+ : residual)",
        ),
        threads_and_simd("/* Copy back", 3, "j, k"),
    ],
    "lbm": [
        Nest("/* Wrap the", [f"{THREADS} private(y)"]),
        Nest(
            "/* Stream from",
            [f"{THREADS} private(x, {LBM_TEMPORARIES})", f"simd private({LBM_TEMPORARIES})"],
        ),
    ],
    "multigrid": [
        Nest("void smooth(", [None, f"{THREADS} private(j) if(n > 64)", "simd"]),
        threads_and_simd("void find_residual(", 2, "j", "if(n > 64)"),
        Nest("void coarsen(", [f"{THREADS} private(jc, i, j) if(nc > 32)", "simd private(j)"]),
        Nest("void correct(", [f"{THREADS} private(jc, i, j) if(nc > 32)", "simd private(j)"]),
    ],
    "fdtd": [
        *(threads_and_simd(f"/* {field} */", 3, "j, k") for field in ("Hx", "Hy", "Hz")),
        *(
            Nest(f"/* {field} */", [f"{THREADS} private(j, k, curl)", None, "simd private(curl)"])
            for field in ("Ex", "Ey", "Ez")
        ),
    ],
}


def directives_of(nest: Nest, source: Path, lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each of the nest's directives, outermost first, after the index of its loop's line."""
    anchors = [number for number, line in enumerate(lines) if nest.after in line]
    if len(anchors) != 1:
        raise ValueError(f"{source}: {nest.after!r} occurs {len(anchors)} times, not once")
    loops = [number for number in range(anchors[0] + 1, len(lines)) if LOOP.match(lines[number])]
    for number, directive in zip(loops[: len(nest.directives)], nest.directives, strict=True):
        if directive:
            yield number, directive


def with_directives(source: Path, *, simd: bool) -> str:
    """The source text with its directives inserted, less the `simd` ones if those are unwanted."""
    lines = source.read_text().split("\n")
    inserted = {
        number: f"#pragma omp {directive}\n"
        for nest in NESTS[source.stem]
        for number, directive in directives_of(nest, source, lines)
        if simd or not directive.startswith("simd")
    }
    return "\n".join(inserted.get(number, "") + line for number, line in enumerate(lines))


def with_pragma_on_nests(source: Path) -> str:
    """The source text with our pragma on each inner nest, and nowhere else."""
    lines = [line for line in source.read_text().split("\n") if not line.startswith(PRAGMA)]
    inserted = {
        next(directives_of(nest, source, lines))[0]: f"{PRAGMA} {nest.clauses}\n"
        for nest in NESTS[source.stem]
        if nest is not FIRST_TOUCH
    }
    return "\n".join(inserted.get(number, "") + line for number, line in enumerate(lines))
