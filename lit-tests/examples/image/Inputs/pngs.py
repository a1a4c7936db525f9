"""Writes PNG files without libpng, so that the examples' reader is checked against another coder.

usage: pngs.py kinds|damaged DIRECTORY

Each NAME.png of `kinds` has a NAME.rgba.png with the same pixels as plain 8-bit RGBA.
"""

import random
import struct
import sys
import zlib
from itertools import product
from pathlib import Path

Pixel = tuple[int, ...]

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), PALETTE: (1, 2, 4, 8)}
# For each pass of an interlaced file: the first column and row, and the steps between them.
ADAM7 = list(
    zip(
        (0, 4, 0, 2, 0, 1, 0),
        (0, 0, 4, 0, 2, 0, 1),
        (8, 8, 4, 4, 2, 2, 1),
        (8, 8, 8, 4, 4, 2, 2),
        strict=True,
    )
)
SIGNATURE = b"\x89PNG\r\n\x1a\n"


def chunk(name: bytes, data: bytes = b"") -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def header(width: int, height: int, depth: int = 8, kind: int = RGBA, laced: int = 0) -> bytes:
    fields = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, laced)
    return SIGNATURE + chunk(b"IHDR", fields)


def body(data: bytes) -> bytes:
    return chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND")


def scanline(row: list[Pixel], depth: int) -> bytes:
    bits = "".join(f"{sample:0{depth}b}" for pixel in row for sample in pixel)
    return b"\0" + bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))


def encode(rows: list[list[Pixel]], depth: int, kind: int, laced: int, extra: bytes = b"") -> bytes:
    passes = ADAM7 if laced else [(0, 0, 1, 1)]
    lines = [row[x::dx] for x, y, dx, dy in passes for row in rows[y::dy]]
    data = b"".join(scanline(line, depth) for line in lines if line)
    return header(len(rows[0]), len(rows), depth, kind, laced) + extra + body(data)


def noise(width: int, height: int, depth: int, channels: int) -> list[list[Pixel]]:
    return [
        [tuple(random.getrandbits(depth) for _ in range(channels)) for _ in range(width)]
        for _ in range(height)
    ]


def pair(size: Pixel, depth: int, kind: int, laced: int, keyed: bool) -> tuple[bytes, bytes]:
    """A file, and its equal in RGBA. A keyed one has transparent colours."""
    rows = noise(size[0], size[1], depth, CHANNELS[kind])
    [palette] = noise(1 << min(depth, 8), 1, 8, 4)
    key, extra = rows[0][0], b""
    if kind == PALETTE:
        extra = chunk(b"PLTE", b"".join(bytes(colour[:3]) for colour in palette))
        extra += chunk(b"tRNS", bytes(colour[3] for colour in palette)) if keyed else b""
    elif keyed:
        extra = chunk(b"tRNS", struct.pack(f">{len(key)}H", *key))

    def as_rgba(pixel: Pixel) -> Pixel:
        if kind == PALETTE:
            return (*palette[pixel[0]][:3], palette[pixel[0]][3] if keyed else 255)
        levels = [round(sample * 255 / ((1 << depth) - 1)) for sample in pixel]
        alpha = levels.pop() if kind >= GREY_ALPHA else 0 if keyed and pixel == key else 255
        return (*(levels * 3)[:3], alpha)

    plain = [list(map(as_rgba, row)) for row in rows]
    return encode(rows, depth, kind, laced, extra), encode(plain, 8, RGBA, 0)


def kinds() -> dict[str, bytes]:
    files = {}
    for size, kind, laced, keyed in product([(1, 1), (13, 11)], CHANNELS, (0, 1), (False, True)):
        for depth in () if keyed and kind >= GREY_ALPHA else DEPTHS.get(kind, (8, 16)):
            name = f"{size[0]}x{size[1]}-type{kind}-depth{depth}-laced{laced}-keyed{keyed:d}"
            files[name], files[f"{name}.rgba"] = pair(size, depth, kind, laced, keyed)
    return files


def damaged() -> dict[str, bytes]:
    good = encode(noise(13, 11, 8, 4), 8, RGBA, 0)
    return {
        "empty": b"",
        "text": b"This is no picture.\n",
        "cut-in-header": good[:20],
        "cut-in-pixels": good[:200],
        "cut-at-end": good[:-12],
        "flipped-bit": good[:200] + bytes([good[200] ^ 1]) + good[201:],
        "too-few-rows": header(2, 2) + body(bytes(9)),
        "no-palette": header(1, 1, kind=PALETTE) + body(bytes(2)),
        "no-width": header(0, 1) + body(bytes(1)),
        "huge": header(100_000, 100_000) + body(b""),
        "long": header(2**31 - 1, 1) + body(b""),
    }


if __name__ == "__main__":
    random.seed(1)
    directory = Path(sys.argv[2])
    directory.mkdir(parents=True, exist_ok=True)
    for stem, content in {"kinds": kinds, "damaged": damaged}[sys.argv[1]]().items():
        (directory / f"{stem}.png").write_bytes(content)
