"""Requires a report to be JSON that holds the given names, as UTF-8 or else as Latin-1."""

import codecs
import json
import sys
from pathlib import Path

codecs.register_error("latin", lambda error: (chr(error.object[error.start]), error.start + 1))

rows = json.loads(Path(sys.argv[1]).read_bytes().decode("utf-8"))["nests"]
names = [bytes.fromhex(line) for line in Path(sys.argv[2]).read_text().split()]
assert names
for row, name in zip(rows, names, strict=True):
    assert row["file"] == row["function"] == row["reason"] == name.decode("utf-8", "latin"), row
