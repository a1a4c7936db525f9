"""Saves saved.c in other ways and under other names, and requires the same result of each.

usage: resave.py DIRECTORY COMPILER [flags]
"""

import json
import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).with_name("saved.c").read_bytes()
BOM = b"\xef\xbb\xbf"
CONTINUED = SOURCE.replace(b" tile(", b" \\\n    tile(").replace(b"stencil\n", b"\\\nstencil\n")
COMMENTED = SOURCE.replace(b"(16)\n", b"(16) // it's \xe9\n").replace(
    b"stencil\n", b"stencil/**/\n"
)
SAVED = {
    b"plain.c": SOURCE,
    b"crlf.c": SOURCE.replace(b"\n", b"\r\n"),
    b"bom.c": BOM + SOURCE.rstrip(),
    b"tabs.c": SOURCE.replace(b"  ", b"\t").replace(b"#pragma stencil", b"\t#\tpragma\tstencil\t"),
    b"continued.c": CONTINUED,
    b"continued-bom-crlf.c": BOM + CONTINUED.replace(b"\n", b"\r\n"),
    b"split-word.c": SOURCE.replace(b"stencil", b"sten\\\ncil"),
    b"comment.c": COMMENTED,
    b"long-comment.c": SOURCE.replace(b" tile(", b" /* two\nlines */ tile("),
    "my files/Wärme 熱.c".encode(): SOURCE,
    b'"quoted" back\\slash %s%n\ttab.c': SOURCE,
    b"latin-\xe9.c": SOURCE,
}
WARNING = b"the read of 'a[i - 1]' depends on the write to 'a[i]'"


def check(name: bytes, text: bytes, compiler: list[str]) -> None:
    path = Path(os.fsdecode(name))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text)
    built = subprocess.run([*compiler, path, "-o", "app"], capture_output=True, check=False)
    assert built.returncode == 0 and WARNING in built.stderr, built.stderr
    variables = {"STENCIL_DEVICE": "cpu", "STENCIL_REPORT": "report.json"}
    assert subprocess.check_output("./app", env=variables) == b"3906 0\n"

    (row,) = json.loads(Path("report.json").read_bytes().decode())["nests"]
    line = 1 + text.count(b"\n", 0, text.index(b"for (int i = 1"))
    file = name.decode("latin-1" if name.startswith(b"latin") else "utf-8")
    assert (row["file"], row["line"], row["device"]) == (file, line, "cpu"), row
    assert (Path("dump") / f"{path.stem}.main.{line}.{3 - (name == b'tabs.c')}.txt").exists()


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for name, text in SAVED.items():
        print(name, flush=True)
        check(name, text, [*sys.argv[2:], "-fplugin-arg-stencil-dump=dump"])
