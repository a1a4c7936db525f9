"""The filters in Halide, each compiled once by every autoscheduler for the CPU.

usage: with_halide.py CACHE_DIRECTORY FILTER SIDE THREADS

Prints, as JSON, the object files to link with with_halide.c for each schedule. Those in the cache
are not made again. The arithmetic is as narrow as its values allow, and each stage is a Func
of its own, which leaves the autoschedulers free to store it or to inline it.
"""

# Halide is installed only on request.
# mypy: disable-error-code="import-not-found, import-untyped"

import hashlib
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import halide as hl

Func: TypeAlias = Any
Expr: TypeAlias = Any
NEAR = (-1, 0, 1)
MANY_THREADS = 16  # Halide's default; more tasks than threads can balance better
TARGET = hl.get_host_target()

x, y = hl.Var("x"), hl.Var("y")
amount = hl.Param(hl.Float(32), "amount")


def stage(value: Expr) -> Func:
    func = hl.Func()
    func[x, y] = value
    return func


def gaussian(image: Func) -> Func:
    taps = list(zip(range(-2, 3), (1, 4, 6, 4, 1), strict=True))
    rows = stage(sum(weight * hl.u16(image[x + d, y]) for d, weight in taps))
    return stage(hl.u8((sum(weight * rows[x, y + d] for d, weight in taps) + 128) // 256))


def gradients(f: Func) -> tuple[Expr, Expr]:
    falling, rising = f[x + 1, y + 1] - f[x - 1, y - 1], f[x + 1, y - 1] - f[x - 1, y + 1]
    across, down = f[x + 1, y] - f[x - 1, y], f[x, y + 1] - f[x, y - 1]
    return falling + rising + 2 * across, falling - rising + 2 * down


def sobel(image: Func) -> Func:
    gx, gy = gradients(stage(hl.i16(image[x, y])))
    return stage(hl.u8_sat(hl.abs(gx) + hl.abs(gy)))


def convolve(image: Func, mask: Func) -> Func:
    total = sum(mask[dx + 1, dy + 1] * image[x + dx, y + dy] for dy in NEAR for dx in NEAR)
    return stage(hl.u8_sat(hl.i32(total + 0.5)))


def dilate(image: Func) -> Func:
    columns = stage(hl.max(*(image[x, y + d] for d in NEAR)))
    return stage(hl.max(*(columns[x + d, y] for d in NEAR)))


def middle(a: Expr, b: Expr, c: Expr) -> Expr:
    return hl.max(hl.min(a, b), hl.min(hl.max(a, b), c))


def median(image: Func) -> Func:
    column = [image[x, y + d] for d in NEAR]
    sorted_columns = [stage(pick(*column)) for pick in (hl.min, middle, hl.max)]
    lows, mids, highs = ([f[x + d, y] for d in NEAR] for f in sorted_columns)
    return stage(middle(hl.max(*lows), middle(*mids), hl.min(*highs)))


def unsharp(image: Func) -> Func:
    pixel, blurred = hl.i16(image[x, y]), gaussian(image)[x, y]
    return stage(hl.u8_sat(hl.i32(pixel + amount * (pixel - hl.i16(blurred)) + 0.5)))


def harris(image: Func) -> Func:
    gx, gy = (stage(gradient * hl.f32(1 / 12))[x, y] for gradient in gradients(image))
    products = [stage(product) for product in (gx * gx, gy * gy, gx * gy)]
    xx, yy, xy = (stage(sum(f[x + i, y + j] for j in NEAR for i in NEAR))[x, y] for f in products)
    return stage(xx * yy - xy * xy - hl.f32(0.04) * (xx + yy) * (xx + yy))


def compile_filter(name: str, side: int, scheduler: str, threads: int, output: str) -> None:
    image = hl.ImageParam(hl.Float(32) if name == "harris" else hl.UInt(8), 2, "image")
    mask = hl.ImageParam(hl.Float(32), 2, "mask")  # not shared: a scheduler leaves its mark on it
    filters = {f.__name__: f for f in (gaussian, sobel, dilate, median, unsharp, harris)}
    define = partial(convolve, mask=mask) if name == "convolve" else filters[name]
    result = define(hl.BoundaryConditions.repeat_edge(image))
    for buffer in (image, result.output_buffer(), mask):
        buffer.dim(0).set_min(0).dim(1).set_min(0)
    image.set_estimates([(0, side)] * 2)
    result.set_estimates([(0, side)] * 2)
    mask.set_estimates([(0, 3)] * 2)
    amount.set_estimate(0.8)

    [library] = Path(hl.install_dir()).glob(f"lib*/libautoschedule_{scheduler.lower()}.so")
    hl.load_plugin(str(library))
    target = TARGET.with_feature(hl.TargetFeature.NoRuntime)
    pipeline = hl.Pipeline(result)
    settings = hl.AutoschedulerParams(scheduler, {"parallelism": str(threads)})
    pipeline.apply_autoscheduler(target, settings)
    pipeline.compile_to_object(output, [image, mask, amount], "pipeline", target)


def compile_runtime(output: str) -> None:
    hl.compile_standalone_runtime(output, TARGET)


def cached(path: Path, make: Callable[[str], None]) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".unfinished.o")
        make(str(unfinished))
        unfinished.rename(path)
    return str(path)


def schedules(cache: Path, name: str, side: int, threads: int) -> dict[str, list[str]]:
    home = cache / hashlib.sha256(Path(__file__).read_bytes() + str(TARGET).encode()).hexdigest()
    runtime = cached(home / "runtime.o", compile_runtime)
    objects = {}
    for scheduler in ("Adams2019", "Mullapudi2016", "Li2018"):
        for count in sorted({threads, MANY_THREADS}):
            make = partial(compile_filter, name, side, scheduler, count)
            code = cached(home / f"{name}-{side}-{scheduler}-{count}.o", make)
            objects[f"{scheduler}/{count}"] = [code, runtime]
    return objects


if __name__ == "__main__":
    directory, chosen, *numbers = sys.argv[1:]
    print(json.dumps(schedules(Path(directory), chosen, *map(int, numbers))))
