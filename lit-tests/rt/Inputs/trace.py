"""Prints how many events of each name each track of a trace has, and checks that they nest."""

import json
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

LONGEST_RUN = 10**9  # microseconds

trace = json.loads(Path(sys.argv[1]).read_text(), parse_float=Decimal)
names: dict[int, str] = {}
spans: dict[int, list[tuple[Decimal, Decimal, str]]] = defaultdict(list)
begun: dict[int, list[Decimal]] = defaultdict(list)
for event in trace["traceEvents"]:
    assert event["ph"] == "M" or 0 <= event["ts"] < LONGEST_RUN, event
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
    ends: list[Decimal] = []
    for start, end, name in sorted(spans[thread], key=lambda span: (span[0], -span[1])):
        ends = [outer for outer in ends if outer > start]
        assert all(end <= outer for outer in ends), name
        ends.append(end)
    for name, count in sorted(Counter(span[2] for span in spans[thread]).items()):
        print(f"{names[thread]}: {count} {name}")
print(trace["otherData"]["dropped_events"], "dropped")
