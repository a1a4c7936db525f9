"""The OpenMP directives that an expert would put on each program in place of our pragma.

They are kept here so that every build of a benchmark has the same source, and the examples stay
free of them. Outer loops are shared among threads and inner loops are marked `simd`, which gives
the compilers the independence that they cannot prove without `restrict`.
"""

import re
from dataclasses import dataclass
from pathlib import Path

THREADS = "parallel for schedule(static)"


@dataclass(frozen=True)
class Nest:
    after: str  # text that occurs once in the source, before the nest
    directives: list[str | None]  # for each `for` line that follows, in order


def threads_and_simd(after: str, depth: int, private: str = "", clauses: str = "") -> Nest:
    """Threads on the outer loop and vectors on the inner; `private` names its counters too."""
    outer = f"{THREADS} private({private}) {clauses}" if private else THREADS
    return Nest(after, [outer, *[None] * (depth - 2), "simd"])


LBM_TEMPORARIES = "c, e, n, w, s, ne, nw, sw, se, rho, ux, uy, base"
PRESSURE_CLAUSES = "private(sum, correction) reduction(+ : residual)"

NESTS = {
    "sweep": [threads_and_simd("void sweep(", 2)],
    "pressure": [
        Nest(
            "/* Relax into",
            [f"{THREADS} private(j, k) {PRESSURE_CLAUSES}", None, f"simd {PRESSURE_CLAUSES}"],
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


def with_directives(source: Path, *, simd: bool) -> str:
    """The source text with its directives inserted, less the `simd` ones if those are unwanted."""
    lines = source.read_text().split("\n")
    loops = [number for number, line in enumerate(lines) if re.match(r"\s*for \(", line)]
    for nest in NESTS[source.stem]:
        anchors = [number for number, line in enumerate(lines) if nest.after in line]
        if len(anchors) != 1:
            raise ValueError(f"{source}: {nest.after!r} occurs {len(anchors)} times, not once")
        following = [number for number in loops if number > anchors[0]][: len(nest.directives)]
        for number, directive in zip(following, nest.directives, strict=True):
            if directive and (simd or not directive.startswith("simd")):
                lines[number] = f"#pragma omp {directive}\n{lines[number]}"
    return "\n".join(lines)
