"""Builds the image filters in OpenCV and in Halide."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

from bench.harness import KERNELS, NATIVE, BenchError, Build, Harness, Job

IMAGE = KERNELS / "image"
OPENCV = Build("OpenCV", ("clang++-22", *NATIVE, "-isystem", "/usr/include/opencv4"))
HALIDE = Build("Halide", ("clang-22", *NATIVE))
SOURCES = {OPENCV.name: IMAGE / "with_opencv.cpp", HALIDE.name: IMAGE / "with_halide.py"}


def opencv_job(harness: Harness, name: str) -> Job:
    libraries = ("-lopencv_imgproc", "-lopencv_core")
    [job] = harness.jobs([OPENCV], SOURCES[OPENCV.name], flags=libraries)
    return replace(job, leading_arguments=(name,))


def halide_jobs(harness: Harness, home: Path, name: str) -> list[Job]:
    """One for each schedule. `home` is a virtual environment with Halide, and keeps the code."""
    script = [home / "bin" / "python", SOURCES[HALIDE.name], home / "schedules"]
    command = [*map(str, script), name, str(harness.side), str(harness.threads)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise BenchError(f"Halide could not compile {name}:\n{result.stderr}")
    [include] = home.glob("lib/python*/site-packages/halide/include")
    jobs = []
    for schedule, objects in json.loads(result.stdout).items():
        [job] = harness.jobs([HALIDE], IMAGE / "with_halide.c", flags=(f"-I{include}", *objects))
        jobs.append(replace(job, name=f"{HALIDE.name} {schedule}", leading_arguments=(name,)))
    return jobs
