"""Reads the JSON file that a program writes under STENCIL_REPORT."""

import json
from dataclasses import dataclass, fields
from pathlib import Path


@dataclass(frozen=True)
class Row:
    """The launches of one nest on one device."""

    file: str  # its base name
    line: int
    function: str
    device: str
    launches: int
    points: int
    seconds: float
    reason: str | None
    tiled: int  # the launches that ran together with others

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def kind(self) -> str:
        """The device without its number."""
        return self.device.split(":")[0]


@dataclass(frozen=True)
class Report:
    rows: list[Row]  # in source order
    bytes_crossed: int


def load_report(path: Path) -> Report | None:
    """There is none if the program launched no nest or ended abnormally."""
    if not path.exists() or not path.stat().st_size:
        return None
    report = json.loads(path.read_text())
    nests = (nest | {"file": Path(nest["file"]).name} for nest in report["nests"])
    rows = (Row(*(nest[field.name] for field in fields(Row))) for nest in nests if nest["launches"])
    return Report(
        sorted(rows, key=lambda row: (row.file, row.line)),
        report["bytes_to_device"] + report["bytes_to_host"],
    )


def read_report(path: Path) -> list[Row]:
    report = load_report(path)
    return report.rows if report else []
