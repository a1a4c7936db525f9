"""Compares lines of program output whose numbers may differ."""

import math
import re

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def relative_difference(want: str, got: str) -> float:
    """The largest over the lines' numbers; infinite if anything else but spacing differs."""
    if NUMBER.sub(" # ", want).split() != NUMBER.sub(" # ", got).split():
        return math.inf
    pairs = zip(map(float, NUMBER.findall(want)), map(float, NUMBER.findall(got)), strict=True)
    return max((abs(a - b) / max(abs(a), abs(b)) for a, b in pairs if a != b), default=0)
