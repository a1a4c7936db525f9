"""Prints some fields of each row of a JSON report, by function and device.

usage: rows.py REPORT FIELD...

A time is shown only as whether it is above zero. The report's sums are checked on the way.
"""

import json
import math
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
rows = sorted(report["nests"], key=lambda row: (row["function"], row["line"], row["device"]))
for row in rows:
    assert row["seconds"] >= row["kernel_seconds"] + row["transfer_seconds"] - 1e-9, row
    fields = [row[name] > 0 if name.endswith("seconds") else row[name] for name in sys.argv[2:]]
    print(row["function"], row["device"], *fields)
for name in ("bytes_to_device", "bytes_to_host", "transfer_seconds"):
    assert math.isclose(sum(row[name] for row in rows), report[name], abs_tol=1e-8), name
# Copies within a device belong to no nest.
assert sum(row["kernel_seconds"] for row in rows) <= report["kernel_seconds"] + 1e-8
