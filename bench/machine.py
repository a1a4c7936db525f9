"""What the benchmarks need to know of the hardware."""

import os
import re
import subprocess
from collections import Counter
from pathlib import Path

USUAL_CACHE_BYTES = {2: 1 << 20, 3: 32 << 20}


def usable_cpus() -> int:
    """What affinity and the cgroup's quota allow."""
    cpus = len(os.sched_getaffinity(0))
    limit = Path("/sys/fs/cgroup/cpu.max")
    if limit.exists() and (quota := re.match(r"(\d+) (\d+)", limit.read_text())):
        cpus = min(cpus, max(1, int(quota[1]) // int(quota[2])))
    return cpus


def cache_bytes() -> dict[int, int]:
    """By level, the total over the separate data caches of the CPUs that this process may use."""
    sizes = {
        (int((cache / "level").read_text()), (cache / "shared_cpu_list").read_text()): size
        for cpu in os.sched_getaffinity(0)
        for cache in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*")
        if (size := cache / "size").exists() and (cache / "type").read_text() != "Instruction\n"
    }
    totals: Counter[int] = Counter()
    for (level, _), size in sizes.items():
        totals[level] += int(size.read_text().strip().removesuffix("K")) << 10
    return dict(totals) if 2 in totals else USUAL_CACHE_BYTES


def last_level_cache_bytes() -> int:
    return max(cache_bytes().items())[1]


def level_2_bytes(threads: int) -> int:
    """The share of the level 2 caches that so many threads can fill."""
    cpus = len(os.sched_getaffinity(0))
    return cache_bytes()[2] * min(threads, cpus) // cpus


def fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else "unknown"


def processor() -> str:
    return f"{fact('model name')} (family {fact('cpu family')}, model {fact('model')})"


def describe(threads: int) -> str:
    def version(compiler: str) -> str:
        return subprocess.check_output([compiler, "--version"], text=True).split("\n")[0]

    flags = fact("flags").split()
    vectors = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "SSE"
    return (
        f"{processor()}, {vectors}, "
        f"{last_level_cache_bytes() >> 20} MiB last-level cache, {threads} threads, "
        f"load {os.getloadavg()[0]:.1f}\n{version('clang-22')}; {version('gcc')}"
    )
