"""Runs an MPI example on 1, 2 and 4 ranks, and checks its result and each rank's report.

usage: ranks.py SERIAL PROGRAM HALO DEVICE
"""

import json
import math
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bench.machine import usable_cpus

SIDE, PLANES, STEPS = 12, 123, 27  # neither the planes nor the steps divide evenly
SIZE = [str(SIDE), str(PLANES + 2), str(STEPS)]
PLANE_BYTES = 8 * SIDE * SIDE
GPUS = 2


def check_report(report: dict[str, Any], rank: int, ranks: int, halo: int, device: str) -> None:
    (row,) = report["nests"]
    assert row["device"] == ("cpu" if device == "cpu" else f"{device}:{rank % GPUS}")
    assert row["reason"] is None
    assert report["threads"] == max(1, usable_cpus() // ranks)

    planes = PLANES * (rank + 1) // ranks - PLANES * rank // ranks
    neighbours = (rank > 0) + (rank < ranks - 1)
    assert row["points"] == STEPS * (planes + neighbours * (halo - 1)) * (SIDE - 2) ** 2
    if halo > 1:
        assert row["tiled"] >= STEPS // 3

    # Beside the halos, each array may cross once each way.
    halos = math.ceil(STEPS / halo) * neighbours * halo * PLANE_BYTES
    most = 0 if device == "cpu" else halos + 2 * (planes + 2 * halo) * PLANE_BYTES
    assert report["bytes_to_device"] <= most and report["bytes_to_host"] <= most


def main() -> None:
    serial, program, halo, device = sys.argv[1:]
    want = subprocess.check_output([serial, *SIZE], text=True)
    assert want.startswith("final checksum")
    for ranks in (1, 2, 4):
        with TemporaryDirectory() as reports:
            variables = {
                "STENCIL_DEVICE": device,
                "STENCIL_REPORT": f"{reports}/%r.json",
                "STENCIL_CACHES": "256,16K",
                "POCL_DEVICES": " ".join(["cpu"] * GPUS),
            }
            command = ["mpiexec.mpich", "-n", str(ranks), program, *SIZE, halo]
            got = subprocess.check_output(
                command, env=os.environ | variables, text=True, timeout=300
            )
            assert got == want, f"{ranks} ranks printed {got}"
            for rank in range(ranks):
                report = json.loads(Path(reports, f"{rank}.json").read_text())
                print(f"rank {rank} of {ranks}: {report}")
                check_report(report, rank, ranks, int(halo), device)


if __name__ == "__main__":
    main()
