"""Reads the README and the pages under docs/ into prose and fenced blocks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(
    r"(?P<marks>(?:^ *<!-- [a-z ]+: [^\n]* -->\n)*)"
    r"^ *```(?P<language>[^\n]*)\n(?P<text>.*?)^ *```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str
    marks: dict[str, str]


def all_pages(root: Path) -> list[Path]:
    patterns = ["README.md", "docs/*.md", "*/README.md", "lit-tests/*/README.md"]
    return [page for pattern in patterns for page in sorted(root.glob(pattern))]


def blocks_of(page: Path) -> list[Block]:
    source = page.read_text()
    return [
        Block(
            line=source.count("\n", 0, found.start("language")) + 1,
            language=found["language"],
            text=textwrap.dedent(found["text"]),
            marks=dict(re.findall(r"<!-- ([a-z ]+): (.*) -->", found["marks"])),
        )
        for found in BLOCK.finditer(source)
    ]


def prose_of(page: Path) -> str:
    return BLOCK.sub("", page.read_text())
