"""usage: check_transfers.py REPORT.json MOST_TO_DEVICE MOST_TO_HOST"""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
for key, most in zip(("bytes_to_device", "bytes_to_host"), sys.argv[2:], strict=True):
    print(key, report[key])
    if not 0 < report[key] <= int(most):
        sys.exit(f"{key} is {report[key]}, but must be from 1 to {most}")
