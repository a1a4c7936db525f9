"""Reads the JSON file that a program writes under STENCIL_REPORT."""

import json
from dataclasses import dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """The launches of one nest on one device."""

    file: str
    line: int
    function: str
    device: str
    launches: int
    points: int
    seconds: float
    reason: str | None
    tiled: int | None = None  # the launches that ran in a tiled chain, if the report says

    @property
    def place(self) -> str:
        return f"{Path(self.file).name}:{self.line}"


def read_report(path: Path) -> list[Row]:
    """The rows in source order; none if the program launched no nest or ended abnormally."""
    if not path.exists():
        return []
    rows = [
        Row(**{field.name: nest[field.name] for field in fields(Row) if field.name in nest})
        for nest in json.loads(path.read_text())["nests"]
    ]
    return sorted(rows, key=lambda row: (row.file, row.line))
