"""Configuration for lit. `./dev test` runs it with the test OpenCL device made visible."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
lit_config = globals()["lit_config"]

config.name = "clang-stencil"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "lit-tests")
config.test_exec_root = os.path.join(config.build_root, "lit-tests")

config.environment["PATH"] = config.llvm_tools + os.pathsep + os.environ["PATH"]
config.environment["STENCIL_VALIDATE"] = "1"
os.environ["STENCIL_LLVM"] = config.llvm_major
sys.path.append(config.source_root)
from scripts import runs  # noqa: E402

if runs.HAS_SPIRV:
    config.available_features.add("spirv")
else:
    for name in ("OCL_ICD_VENDORS", "SECOND_ICD_VENDORS"):
        os.environ.pop(name, None)
for name in (
    "STENCIL_LLVM",
    "STENCIL_LIBCLC",
    "HOME",
    "OCL_ICD_VENDORS",
    "POCL_CACHE_DIR",
    "CUDA_STAND_IN",
    "NVDISASM",
):
    if name in os.environ:
        config.environment[name] = os.environ[name]
# Debian allows one version of libomp's link library, and any clang can use it.
if not Path(config.llvm_tools, "../lib/libomp.so").exists():
    for library in Path("/usr/lib").glob("llvm-*/lib/libomp.so"):
        config.environment["LIBRARY_PATH"] = str(library.parent)

root, build = shlex.quote(config.source_root), shlex.quote(config.build_root)
plugin = f"{build}/stencil.so"


def sanitized_runtime(kind: str) -> str:
    """Flags that replace the embedded runtime with an instrumented one, if they come first."""
    library = f"{build}/lit-tests/libruntime-{kind}.a"
    return f"-fno-sanitize-recover=all -Wl,--whole-archive {library} -Wl,--no-whole-archive"


compare = f"python3 {root}/lit-tests/Inputs/compare.py --plugin {plugin}"
if "aarch64" in config.hosts[1:]:
    config.available_features.add("cross-aarch64")
# `./dev test -Daarch64 lit-tests/run` has every comparison run under qemu-user.
if "aarch64" in lit_config.params:
    config.available_features.add("aarch64")
    compare += " --aarch64"

config.substitutions += [
    ("%{stencil}", f"clang -fplugin={plugin}"),
    ("%{marked}", f"clang -fplugin={plugin} -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -"),
    ("%{opt}", f"opt -load-pass-plugin={build}/stencil-passes.so"),
    ("%{compare}", compare),
    ("%{oclgrind}", f"python3 {root}/lit-tests/gpu/Inputs/oclgrind.py"),
    ("%{on-stand-in}", f"env LD_LIBRARY_PATH={build}/cuda-stand-in STENCIL_DEVICE=cuda"),
    ("%{asan-runtime}", f"-fsanitize=address,undefined {sanitized_runtime('asan')}"),
    ("%{tsan-runtime}", f"-fsanitize=thread {sanitized_runtime('tsan')}"),
    ("%{and-spirv}", ",spirv" * runs.HAS_SPIRV),
    ("%{llvm}", config.llvm_major),
    ("%{root}", root),
    ("%{build}", build),
]
# lit leaves its own paths unquoted, which fails where they have a space in them.
if (root, build) != (config.source_root, config.build_root):
    config.substitutions += [(path, f"'{path}'") for path in ("%s", "%S", "%p", "%t")]

if "OCL_ICD_VENDORS" in os.environ:
    config.available_features.add("pocl")
if "SECOND_ICD_VENDORS" in os.environ:
    config.available_features.add("second-opencl")
    vendors = shlex.quote(os.environ["SECOND_ICD_VENDORS"])
    config.substitutions.append(("%{on-second-opencl}", f"env OCL_ICD_VENDORS={vendors}"))
config.available_features.update(filter(shutil.which, ("ptxas", "ocloc")))
if runs.HAS_SPIRV and shutil.which("oclgrind") and shutil.which("llvm-spirv-14"):
    config.available_features.add("oclgrind")
config.available_features.update(f"clang-{n}-or-later" for n in range(20, int(runs.LLVM) + 1))
if "ocloc" in lit_config.params:
    config.environment["OCLOC_DEVICE"] = lit_config.params["ocloc"] or "pvc"
# `./dev test -Dhuge` adds the tests that take minutes and 12 GiB of memory.
if "huge" in lit_config.params:
    config.available_features.add("huge")
