"""Prints the closing line of `./dev test` from the results that lit wrote with -o."""

import json
import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    tests = json.loads(Path(sys.argv[1]).read_text())["tests"]
    codes = Counter(test["code"] for test in tests)
    passed = codes.pop("PASS", 0) + codes.pop("FLAKYPASS", 0)
    skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED", "XFAIL"))
    codes.pop("EXCLUDED", 0)
    print(f"{passed} passed, {codes.total()} failed" + (f", {skipped} skipped" if skipped else ""))


if __name__ == "__main__":
    main()
