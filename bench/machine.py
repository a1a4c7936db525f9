"""What the benchmarks need to know of the hardware."""

import os
import re
import subprocess
from pathlib import Path

USUAL_CACHE_BYTES = 32 << 20


def usable_cpus() -> int:
    """What affinity and the cgroup's quota allow."""
    cpus = len(os.sched_getaffinity(0))
    limit = Path("/sys/fs/cgroup/cpu.max")
    if limit.exists() and (quota := re.match(r"(\d+) (\d+)", limit.read_text())):
        cpus = min(cpus, max(1, int(quota[1]) // int(quota[2])))
    return cpus


def last_level_cache_bytes() -> int:
    """The total over the separate last-level caches of the CPUs that this process may use."""
    caches = {
        (int((cache / "level").read_text()), (cache / "shared_cpu_list").read_text()): cache
        for cpu in os.sched_getaffinity(0)
        for cache in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*")
        if (cache / "size").exists()
    }
    if not caches:
        return USUAL_CACHE_BYTES
    last = max(level for level, _ in caches)
    sizes = [(cache / "size").read_text() for (level, _), cache in caches.items() if level == last]
    return sum(int(size.strip().removesuffix("K")) << 10 for size in sizes)


def describe(threads: int) -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text()

    def fact(name: str) -> str:
        found = re.search(rf"^{name}\s*: (.*)", cpuinfo, re.MULTILINE)
        return found[1] if found else "unknown"

    def version(compiler: str) -> str:
        return subprocess.check_output([compiler, "--version"], text=True).split("\n")[0]

    flags = fact("flags").split()
    vectors = "AVX-512" if "avx512f" in flags else "AVX2" if "avx2" in flags else "SSE"
    return (
        f"{fact('model name')} (family {fact('cpu family')}, model {fact('model')}), {vectors}, "
        f"{last_level_cache_bytes() >> 20} MiB last-level cache, {threads} threads, "
        f"load {os.getloadavg()[0]:.1f}\n{version('clang-22')}; {version('gcc')}"
    )
