"""Prints how many events of each name each track of a trace has, and checks that they nest."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

SLACK = 0.002  # microseconds, for rounding

trace = json.loads(Path(sys.argv[1]).read_text())
names: dict[int, str] = {}
spans: dict[int, list[tuple[float, float, str]]] = defaultdict(list)
begun: dict[int, list[float]] = defaultdict(list)
for event in trace["traceEvents"]:
    if event["name"] == "thread_name":
        names[event["tid"]] = event["args"]["name"]
    elif event["ph"] == "B":
        begun[event["tid"]].append(event["ts"])
    elif event["ph"] in "XE":
        start = event["ts"] if event["ph"] == "X" else begun[event["tid"]].pop()
        spans[event["tid"]].append((start, event["ts"] + event.get("dur", 0), event["name"]))
        names.setdefault(event["tid"], "main" if event["tid"] == event["pid"] else "other")
assert not any(begun.values())

for thread in sorted(spans, key=names.__getitem__):
    ends: list[float] = []
    for start, end, name in sorted(spans[thread], key=lambda span: (span[0], -span[1])):
        ends = [outer for outer in ends if outer > start + SLACK]
        assert all(end <= outer + SLACK for outer in ends), name
        ends.append(end)
    for name, count in sorted(Counter(span[2] for span in spans[thread]).items()):
        print(f"{names[thread]}: {count} {name}")
print(trace["otherData"]["dropped_events"], "dropped")
