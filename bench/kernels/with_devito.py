"""heat3d.c and acoustic.c in Devito. They print what the C programs do, but for the checksums.

usage: with_devito.py heat3d|acoustic POINTS_PER_SIDE STEPS
"""

# Devito and NumPy are installed only on request.
# mypy: disable-error-code="import-not-found, import-untyped, misc"

import sys
from typing import Any, TypeAlias

import devito
import numpy as np

Array: TypeAlias = Any
PULSE_STEPS = 41


def ripple(n: int) -> Array:
    i, j, k = np.ogrid[:n, :n, :n]
    return 1 + ((i * 7 + j * 13 + k * 29) & 63)


def sum_of_squares(values: Array) -> float:
    return float(np.square(np.asarray(values), dtype=np.float64).sum())


def interior(grid: devito.Grid, halo: int) -> devito.SubDomain:
    class Interior(devito.SubDomain):
        name = "inside"

        def define(self, dimensions: tuple[object, ...]) -> dict[object, object]:
            return dict.fromkeys(dimensions, ("middle", halo, halo))

    return Interior(grid=grid)


def run(grid: devito.Grid, equations: list[object], steps: int) -> None:
    """Prints the time that the generated code reports, without compilation and autotuning."""
    operator = devito.Operator(equations, subs=grid.spacing_map, language="openmp")
    sections = operator.apply(time_m=0, time_M=steps - 1, autotune=("aggressive", "preemptive"))
    print(f"{sum(section.time for section in sections.values()):.6f} seconds", file=sys.stderr)


def heat3d(n: int, steps: int) -> None:
    grid = devito.Grid(shape=(n,) * 3, extent=(n - 1,) * 3, dtype=np.float64)
    u = devito.TimeFunction(name="u", grid=grid, space_order=2)
    u.data[0] = u.data[1] = ripple(n)
    run(grid, [devito.Eq(u.forward, u + 0.1 * u.laplace, subdomain=interior(grid, 1))], steps)
    print(f"sum of squares {sum_of_squares(u.data[steps % 2]):.17g}")
    print(f"near a corner {u.data[steps % 2, 1, 1, 1]:.17g}")


def acoustic(n: int, steps: int) -> None:
    grid = devito.Grid(shape=(n,) * 3, extent=(n - 1,) * 3, dtype=np.float32)
    velocity = devito.Function(name="velocity", grid=grid)
    velocity.data[:] = np.where(2 * np.arange(n) < n, 0.3, 0.45)[:, None, None]
    # As in C, the next field overwrites the previous one.
    p = devito.TimeFunction(name="p", grid=grid, time_order=2, space_order=4, save=devito.Buffer(2))
    p.data[0] = p.data[1] = 1e-6 * ripple(n)

    def point(name: str, depth: int) -> devito.SparseTimeFunction:
        series = devito.SparseTimeFunction(name=name, grid=grid, npoint=1, nt=steps)
        series.coordinates.data[0] = (depth, n // 2, n // 2)
        return series

    source, probe = point("source", n // 2 - 2), point("probe", n // 2 + 2)
    phase = (np.arange(min(steps, PULSE_STEPS)) - 20) / 5
    source.data[: len(phase), 0] = (1 - 2 * phase**2) * np.exp(-(phase**2))
    wave = 2 * p - p.backward + velocity**2 * p.laplace
    equations = [
        devito.Eq(p.forward, wave, subdomain=interior(grid, 2)),
        source.inject(field=p.forward, expr=source),
        probe.interpolate(expr=p.forward),
    ]
    run(grid, equations, steps)
    print(f"energy of the field {sum_of_squares(p.data[steps % 2]):.17g}")
    print(f"energy of the trace {sum_of_squares(probe.data):.17g}")


if __name__ == "__main__":
    devito.configuration["log-level"] = "ERROR"
    devito.configuration["language"] = "openmp"
    devito.configuration["first-touch"] = True
    name, side, steps = sys.argv[1:]
    {"heat3d": heat3d, "acoustic": acoustic}[name](int(side), int(steps))
