"""Builds one kernel for each case of a test, and prints what each target says of it.

refusals.py BUILD_IMAGE TEST PREFIX TARGETS

A case starts with "case NAME". Its lines that start with "@", "declare" or "define" are put at the
top level; its other indented lines are the kernel's body. Targets that agree share one line.
"""

import re
import subprocess
import sys
from pathlib import Path

KERNEL = """
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
define void @kernel(ptr addrspace(1) %p, i64 %n) "stencil-group-size"="8,1,1" "stencil-approx" {{
{body}
  ret void
}}
{top}
"""

tool, test, prefix, targets = sys.argv[1:]
for name, text in re.findall(r"^case (\S+)\n((?:  .*\n)*)", Path(test).read_text(), re.MULTILINE):
    lines = text.splitlines()
    top = [line for line in lines if re.match("  (@|declare|define)", line)]
    body = [line for line in lines if line not in top]
    path = f"{prefix}.{name}.ll"
    Path(path).write_text(KERNEL.format(body="\n".join(body), top="\n".join(top)))
    command = [tool, targets, path, prefix]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1) or result.stderr:
        sys.exit(f"{name} ended with {result.returncode}: {result.stderr}")
    outcomes = re.findall(r"^(\w+)\S*: (.*)", result.stdout, re.MULTILINE)
    if len({outcome for _, outcome in outcomes}) == 1:
        outcomes = [("all", outcomes[0][1])]
    for target, outcome in outcomes:
        print(f"{name}: {target}: {outcome}")
