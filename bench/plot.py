"""Draws throughput against grid size as an SVG that follows the page's light or dark scheme."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

WIDTH, PANEL_HEIGHT, LEGEND_HEIGHT, CAPTION_HEIGHT = 760, 310, 40, 22
LEFT, RIGHT, TOP, BOTTOM = 64, WIDTH - 30, 34, PANEL_HEIGHT - 52
# The picture has its own background, so it stays readable where the page's scheme is not the
# browser's. Dashes tell the curves apart without their colours.
STYLE = """<style>
text { font: 13px sans-serif; fill: #1f2328 }
.title { font-weight: bold; font-size: 15px }
.page { fill: #ffffff }
.grid { stroke: #dde1e6 }
.cache { stroke: #808890; stroke-dasharray: 4 4 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .page { fill: #0d1117 }
  .grid { stroke: #30363d }
}
</style>"""
PENS = (
    'stroke="#e0590b" stroke-width="3"',
    'stroke="#2b83d6" stroke-width="2"',
    'stroke="#12a07a" stroke-width="2" stroke-dasharray="8 3"',
    'stroke="#b668c9" stroke-width="2" stroke-dasharray="8 3 2 3"',
    'stroke="#808890" stroke-width="2" stroke-dasharray="2 3"',
)


@dataclass(frozen=True)
class Panel:
    title: str
    footprints: list[int]  # in bytes, rising
    curves: dict[str, list[float]]  # billions of points a second at each footprint; ours first


def text(x: float, y: float, words: str, anchor: str = "middle", attributes: str = "") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f"<text {place}{' ' if attributes else ''}{attributes}>{escape(words)}</text>"


def line(points: list[tuple[float, float]], attributes: str) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" {attributes}/>'


def size_name(size: int) -> str:
    unit = min(max((size.bit_length() - 1) // 10, 1), 3)
    return f"{size / 1024**unit:.4g} {'KMG'[unit - 1]}iB"


def tick_step(top: float) -> float:
    """A round step that reaches `top` in at most six."""
    power = 10.0 ** math.floor(math.log10(top / 6))
    return next(step * power for step in (1, 2, 5, 10) if 6 * step * power >= top)


def draw_panel(panel: Panel, caches: dict[str, int]) -> Iterator[str]:
    low, high = math.log2(panel.footprints[0]) - 0.3, math.log2(panel.footprints[-1]) + 0.3
    top = 1.12 * max(map(max, panel.curves.values()))  # with room for the caches' names
    step = tick_step(top)
    ticks = math.ceil(top / step)

    def x_of(size: int) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(size) - low) / (high - low)

    def y_of(rate: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * rate / (ticks * step)

    yield text(LEFT, TOP - 12, panel.title, "start", 'class="title"')
    yield text((LEFT + RIGHT) / 2, BOTTOM + 40, "size of all the grids (logarithmic)")
    yield text(
        -(TOP + BOTTOM) / 2, 22, "10⁹ points per second", attributes='transform="rotate(-90)"'
    )
    for rate in (tick * step for tick in range(ticks + 1)):
        yield line([(LEFT, y_of(rate)), (RIGHT, y_of(rate))], 'class="grid"')
        yield text(LEFT - 8, y_of(rate) + 4, f"{rate:g}", "end")
    for size in (1 << bits for bits in range(2 * math.ceil(low / 2), math.floor(high) + 1, 2)):
        yield line([(x_of(size), TOP), (x_of(size), BOTTOM)], 'class="grid"')
        yield text(x_of(size), BOTTOM + 18, size_name(size))
    for (name, size), (gap, anchor) in zip(
        caches.items(), ((-5, "end"), (5, "start")), strict=True
    ):
        if low < math.log2(size) < high:
            yield line([(x_of(size), TOP), (x_of(size), BOTTOM)], 'class="cache"')
            yield text(x_of(size) + gap, TOP + 15, f"{name}, {size_name(size)}", anchor)
    for rates, pen in reversed(list(zip(panel.curves.values(), PENS, strict=True))):
        points = zip(map(x_of, panel.footprints), map(y_of, rates), strict=True)
        yield line(list(points), pen)


def draw(panels: list[Panel], caches: dict[str, int], caption: str) -> str:
    """The panels one below the other, with two `caches` marked at their sizes in bytes."""
    height = LEGEND_HEIGHT + len(panels) * PANEL_HEIGHT + CAPTION_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img">',
        "<title>Throughput against grid size</title>",
        STYLE,
        f'<rect class="page" width="{WIDTH}" height="{height}" rx="6"/>',
    ]
    x = LEFT
    for name, pen in zip(panels[0].curves, PENS, strict=True):
        parts += [line([(x, 22), (x + 28, 22)], pen), text(x + 34, 26, name, "start")]
        x += 60 + 8 * len(name)
    for index, panel in enumerate(panels):
        parts.append(f'<g transform="translate(0 {LEGEND_HEIGHT + index * PANEL_HEIGHT})">')
        parts += [*draw_panel(panel, caches), "</g>"]
    return "\n".join([*parts, text(RIGHT, height - 10, caption, "end"), "</svg>\n"])
