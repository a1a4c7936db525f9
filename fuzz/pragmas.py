"""Random pragmas: those of the grammar must compile, and damaged ones must get a plain error."""

import re
from pathlib import Path
from random import Random

from fuzz.tools import FaultError, call, clang

SOURCE = """struct s {{ int n; float *p, total; }};
#define TWICE(x) ((x) + (x))
#define NOTHING
enum {{ EIGHT = 8 }};
float grid[8][8];
{0}
void f(int n, float *a, float **rows, struct s *s, const char *name) {{
  float sum = 0;
  int i, bits = 0;
{1}
  for (i = 0; i < n; i++) {{
{2}
    a[i] = 2;
{3}
  }}
{4}
  {{ *a = sum + bits; }}
{5}
}}
{6}
"""
PLACES = 7
TOKEN = re.compile(r'"[^"]*"|\w+|->|&&|\|\||\S')
STRAY_WORDS = r"""
    ( ) [ ] { } : , ; ? . -> * & + ++ = # ## \ ' " /* // ... :: <: %> @ é [[ ]]
    data host enter exit read tile if device reduction scratch approx stencil min
    for int struct sizeof void _Pragma __attribute__ defined NOTHING TWICE unknown f
    0 -1 1.5 1e999 99999999999999999999 0x 'a' L"cpu" "" a n s rows grid sum
    ({1;}) (int){1} n++ f() &&f (void)0 [&]{return(1);}()
"""
MODES = [
    ["-c"],
    ["-c", "-O1", "-g"],
    ["-c", "-xc++"],
    ["-c", "-std=c89"],
    ["-c", "-std=c23", "-fopenmp"],
    ["-E"],
]


def _number(random: Random, depth: int = 2) -> str:
    forms = ["n", "1", "EIGHT", "s->n", "sizeof(int)"]
    forms += ["{} + {}", "({})", "n ? {} : {}", "TWICE({})", "(long){}"] * (depth > 0)
    return re.sub("{}", lambda _: _number(random, depth - 1), random.choice(forms))


def _sections(random: Random) -> str:
    forms = ["a[{} : {}]", "a[: {}]", "a[{} : {} : {}]", "rows[{} : {}][0 : {}]", "grid"]
    forms += ["grid[0 : {}][1]", "s->p[0 : {}]", "*s", "a[{}]", "(a + 1)[0 : {}]"]
    listed = ", ".join(random.choices(forms, k=random.randint(1, 3)))
    return re.sub("{}", lambda _: _number(random), listed)


def _directive(random: Random) -> tuple[str, list[int]]:
    """Returns its words, and the places where it may stand."""
    sections = _sections(random)
    if random.random() < 0.15:
        return f"{random.choice(['enter', 'exit'])} data({sections})", [1, 2, 3, 4, 5]
    if random.random() < 0.15:
        return random.choice(["host", f"host({sections})", f"host(read : {sections})"]), [1, 2, 4]
    clauses = [
        "approx",
        "independent",
        f"tile({', '.join(random.choices(['1', 'EIGHT', 'TWICE(2)'], k=random.randint(1, 4)))})",
        f"if({_number(random)})",
        "device({})".format(random.choice(["name", '"cpu"', 'n ? "cuda,cpu" : name'])),
        f"data({sections})",
        f"scratch({_sections(random)})",
        f"reduction({random.choice(['+', '*', 'min'])} : {random.choice(['sum', 's->total'])})",
        f"reduction({random.choice(['&', '^', '||'])} : bits)",
        "reduction(+ : a[0 : n])",
    ]
    return random.choice([" ", ", "]).join(random.sample(clauses, random.randint(0, 4))), [1, 4]


def _damage(random: Random, words: str) -> str:
    tokens = TOKEN.findall(words)
    for _ in range(random.randint(1, 3)):
        at = random.randint(0, len(tokens))
        end = at + random.choice([0, 1, 1, 2, len(tokens)])
        tokens[at:end] = random.choice(
            [[], [random.choice(STRAY_WORDS.split())], tokens[at:end] * 2]
        )
    return " ".join(tokens)


def check_pragmas(seed: int, plugin: Path, source: Path) -> bool:
    """Returns whether the source was accepted."""
    random, lines = Random(seed), [""] * PLACES
    is_valid = random.random() < 0.2
    for _ in range(random.randint(1, 2)):
        words, places = _directive(random)
        if not is_valid and random.random() < 0.8:
            words = _damage(random, words)
        place = random.choice(places if is_valid or random.random() < 0.8 else range(PLACES))
        lines[place] = f"#pragma stencil {words}"
        if random.random() < 0.2:
            escaped = words.replace("\\", "\\\\").replace('"', '\\"')
            lines[place] = f'_Pragma("stencil {escaped}")'
    mode = random.choice(MODES)
    source.write_text(SOURCE.format(*lines) + f"/* {' '.join(mode)} */\n")

    flags = ["-fplugin-arg-stencil-targets=none", "-fplugin-arg-stencil-vectors=baseline"]
    result = call(clang(f"-fplugin={plugin}", *flags, *mode, "-w", source, "-o", "/dev/null"))
    errors = re.findall(r"^.*error: .*", result.stderr, re.MULTILINE)
    if result.returncode != bool(errors) or "PLEASE submit" in result.stderr:
        raise FaultError("clang crashes", result.stderr[:2000])
    if errors and is_valid:
        raise FaultError("a valid pragma is rejected", errors[0])
    if errors and not re.match(rf"{re.escape(str(source))}:\d+:\d+: ", errors[0]):
        raise FaultError("an error has no place", errors[0])
    return not errors
