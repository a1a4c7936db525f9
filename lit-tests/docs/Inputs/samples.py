"""Runs the fenced blocks of pages, as lit-tests/docs/README.md describes.

usage: samples.py BUILD FEATURES [page ...]

FEATURES is a list, with commas, of what a `needs` mark may ask for and this machine has.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pages import ROOT, Block, all_pages, blocks_of

MARKS = {"given", "file", "from", "needs", "not run"}
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("math", "stdio", "stdlib", "string"))
QUICK = ["-fplugin-arg-stencil-targets=none", "-fplugin-arg-stencil-vectors=baseline"]
APP = Path(__file__).with_name("app.c")


class SampleError(Exception):
    """A block does not do what its page says."""


def squeeze(text: str) -> str:
    return " ".join(text.split())


def check_output(want: str, got: str) -> None:
    """Each line, with the indented ones that continue it, must start a later line of the output."""
    lines = map(squeeze, got.replace("\u2018", "'").replace("\u2019", "'").splitlines())
    for wanted in map(squeeze, re.split(r"\n(?! )", want.strip())):
        pattern = ".*".join(map(re.escape, re.split(r" \.\.\.$|\.\.\.", wanted))) + "( |$)"
        if not any(re.match(pattern, line) for line in lines):
            raise SampleError(f"no line is like {wanted!r} in:\n{got}")


def check_dev_command(line: str) -> None:
    command = line.split()[1]
    if not re.search(rf"^  {re.escape(command)}\b", (ROOT / "dev").read_text(), re.MULTILINE):
        raise SampleError(f"./dev has no command {command}")


def apply_diff(text: str, directory: Path) -> None:
    header, changes = text.split("\n", 1)
    path = directory / header.removeprefix("--- ")
    for hunk in changes.split("@@\n"):
        old, new = (
            "".join(f"\n{line[1:]}" for line in hunk.splitlines() if line[0] != other) + "\n"
            for other in "+-"
        )
        if (source := path.read_text()).count(old) != 1:
            raise SampleError(f"{path.name} does not have these lines exactly once:{old}")
        path.write_text(source.replace(old, new))


class Reader:
    """Someone who follows one page from its top, in a checkout of their own."""

    def __init__(self, home: Path, build: Path, features: list[str]) -> None:
        self.home, self.features = home, features
        self.plugin = build / "stencil.so"
        self.output: str | None = None  # of the last commands, unless they were not run
        self.environment = os.environ | {
            "HOME": str(home),
            "PWD": str(home),
            "LD_LIBRARY_PATH": str(build),  # as if the plugin were installed
            "STENCIL_CACHES": "512K,32M",
        }
        (home / "build").mkdir()
        for library in build.glob("stencil*.so*"):
            (home / "build" / library.name).symlink_to(library)
        shutil.copytree(ROOT / "examples", home / "examples")
        shutil.copy(ROOT / "examples" / "image" / "sample.png", home / "photo.png")
        shutil.copy(APP, home)

    @property
    def directory(self) -> Path:
        return Path(self.environment["PWD"])

    def call(self, *command: str | Path) -> str:
        """Uses no pipe, since perf would send its data through one."""
        log = self.home / ".output"
        with log.open("a") as output:
            output.truncate(0)
            status = subprocess.call(
                command,
                cwd=self.directory,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=600,
            )
        if status:
            raise SampleError(f"exit status {status}:\n{log.read_text()}")
        return log.read_text()

    def compile(self, text: str, *flags: str) -> None:
        source = self.home / ".sample.c"
        source.write_text(text)
        self.call("clang", "-O2", "-Werror", f"-fplugin={self.plugin}", *QUICK, source, *flags)

    def run_commands(self, text: str) -> None:
        """The directory and the exported variables carry over to the next block."""
        if re.search(r"\b(sudo|apt-get|apt|dpkg)\s", text):
            raise SampleError("a test may not change the system: mark this block 'not run'")
        text = re.sub(
            r"\b(clang|clang\+\+|opt|llvm-[a-z]+)-22\b", rf"\1-{os.environ['STENCIL_LLVM']}", text
        )
        lines = text.replace("\\\n", "").splitlines()
        for line in lines:
            if line.startswith("./dev "):
                check_dev_command(line)
        if "./app" in text and not (self.directory / "app").exists():
            self.compile(APP.read_text(), "-o", "app")
        script = "\n".join(line for line in lines if not line.startswith("./dev "))
        self.output = self.call(
            "bash", "-euc", f'{script}\nenv -0 > "$0"', self.home / ".variables"
        )
        variables = (self.home / ".variables").read_text().split("\0")[:-1]
        self.environment = dict(variable.split("=", 1) for variable in variables)

    def follow(self, block: Block) -> None:
        marks, text = block.marks, block.text
        if unknown := marks.keys() - MARKS:
            raise SampleError(f"there is no mark '{unknown.pop()}'")
        if "not run" in marks or ("needs" in marks and marks["needs"] not in self.features):
            self.output = None
            if block.language == "sh":
                self.call("bash", "-nc", text)
        elif "from" in marks:
            if squeeze(text) not in squeeze((ROOT / marks["from"]).read_text()):
                raise SampleError(f"{marks['from']} does not have these lines")
        elif "file" in marks:
            (self.directory / marks["file"]).write_text(text)
        elif block.language == "c":
            if "given" in marks:
                text = f"{HEADERS}{marks['given']}\nvoid sample(void) {{\n{text}}}\n"
            self.compile(text, "-c", "-o", "/dev/null")
        elif block.language == "sh":
            self.run_commands(text)
        elif block.language == "output":
            if self.output is not None:
                check_output(text, self.output)
        elif block.language == "diff":
            apply_diff(text, self.directory)
        elif block.language == "json":
            json.loads(text)
        elif block.language != "text":
            raise SampleError("this block needs a language or a mark: see lit-tests/docs/README.md")


def follow_page(page: Path, build: Path, features: list[str]) -> bool:
    if re.search(r"^<!-- samples tested by: \S+ -->$", page.read_text(), re.MULTILINE):
        return True
    with TemporaryDirectory(prefix="stencil-docs-") as home:
        reader = Reader(Path(home), build, features)
        for block in blocks_of(page):
            try:
                reader.follow(block)
            except (SampleError, OSError, ValueError) as error:
                print(f"{page}:{block.line}: {error}")
                return False
    return True


def main() -> int:
    build, features = Path(sys.argv[1]).resolve(), sys.argv[2].split(",")
    pages = [Path(name) for name in sys.argv[3:]] or all_pages(ROOT)
    return sum(not follow_page(page, build, features) for page in pages)


if __name__ == "__main__":
    sys.exit(main())
