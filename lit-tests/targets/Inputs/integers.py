"""Prints one function for each integer operation at each of the widths given as arguments."""

import sys


def functions(width: int) -> dict[str, tuple[str, str]]:
    """Maps a name to a result type and a body that computes %r from %a, %b and %c."""
    t = f"i{width}"
    a, ab = f"{t} %a", f"{t} %a, {t} %b"
    calls = dict.fromkeys(["ctpop", "bitreverse"] + ["bswap"] * (width % 16 == 0), a)
    calls |= dict.fromkeys(["abs", "ctlz", "cttz"], f"{a}, i1 false")
    calls |= dict.fromkeys(["smin", "smax", "umin", "umax"], ab)
    calls |= dict.fromkeys(["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"], ab)
    calls |= dict.fromkeys(["fshl", "fshr"], f"{ab}, {t} %c")
    found = {name: (t, f"%r = call {t} @llvm.{name}({args})") for name, args in calls.items()}
    for name in ("scmp", "ucmp"):
        found[name] = "i8", f"%r = call i8 @llvm.{name}({ab})"
    for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul"):
        call = f"%p = call {{{t}, i1}} @llvm.{name}.with.overflow({ab})"
        found[name] = t, f"{call}\n%r = extractvalue {{{t}, i1}} %p, 0"
        found[f"{name}.overflows"] = "i1", f"{call}\n%r = extractvalue {{{t}, i1}} %p, 1"
    for name in ("add", "sub", "mul", "and", "or", "xor"):
        found[name] = t, f"%r = {name} {a}, %b"
    for name in ("eq", "ne", "ult", "uge", "slt", "sge"):
        found[name] = "i1", f"%r = icmp {name} {a}, %b"
    for name in ("sitofp", "uitofp"):
        found[name] = "float", f"%r = {name} {a} to float"
    if width < 64:
        for name in ("zext", "sext"):
            found[name] = "i64", f"%r = {name} {a} to i64"
    if width > 1:
        for name in ("shl", "lshr", "ashr"):
            found[name] = t, f"%n = urem {t} %b, {width}\n%r = {name} {a}, %n"
        divisor = f"%n = add {t} %b, 1\n%bad = icmp ult {t} %n, 2\n"  # 0 or -1
        divisor += f"%d = select i1 %bad, {t} 1, {t} %b"
        for name in ("udiv", "sdiv", "urem", "srem"):
            found[name] = t, f"{divisor}\n%r = {name} {a}, %d"
        found["trunc"] = "i1", f"%r = trunc {a} to i1"
    return found


for width in map(int, sys.argv[1:]):
    for name, (result, body) in functions(width).items():
        print(f"define {result} @{name}.i{width}(i{width} %a, i{width} %b, i{width} %c) {{")
        print(f"{body}\nret {result} %r\n}}")
