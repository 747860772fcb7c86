"""What `scripts/cross` and `scripts/hosts` need to build for other targets and to run the results."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "cross"
CONDA_RUST = "1.96.0"
HOST, WASM = "x86_64-unknown-linux-gnu", "wasm32-unknown-unknown"
PACKAGES = {
    "qemu-system-arm": "qemu-system-arm", "qemu-system-riscv32": "qemu-system-misc", "node": "nodejs", "make": "make",
    "arm-none-eabi-gcc": "gcc-arm-none-eabi", "cmake": "cmake",
    "aarch64-linux-gnu-gcc": "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
    "powerpc-linux-gnu-gcc": "gcc-powerpc-linux-gnu libc6-dev-powerpc-cross",
    "powerpc64le-linux-gnu-gcc": "gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross",
    "s390x-linux-gnu-gcc": "gcc-s390x-linux-gnu libc6-dev-s390x-cross",
    "wine": "wine wine64", "x86_64-w64-mingw32-gcc": "gcc-mingw-w64-x86-64-win32",
} | {f"qemu-{cpu}": "qemu-user" for cpu in ("aarch64", "ppc", "ppc64le", "s390x", "x86_64")}


class Failed(Exception):
    """A command failed, with this output."""


def call(command: Sequence[str | Path], folder: Path, env: dict[str, str] | None = None,
         timeout: int | None = None) -> str:
    words = " ".join(map(str, command))
    try:
        run = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, text=True, errors="replace", timeout=timeout, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(f"{words}: {error}") from error
    if run.returncode:
        raise Failed(f"{words}: exit status {run.returncode}\n{run.stdout[-6000:]}")
    return run.stdout


def require_tools(tools: set[str]) -> None:
    packages = sorted({package for tool in tools if not shutil.which(tool) for package in PACKAGES[tool].split()})
    if not packages:
        return
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(f"error: some programs are missing. On Debian: sudo {' '.join(install)}")
    print("installing", *packages, flush=True)
    call(["apt-get", "update"], ROOT)
    call(install, ROOT, os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


class Rust:
    """A cargo that can build for the given targets."""

    def __init__(self, triples: set[str]) -> None:
        self.base = os.environ | {"CARGO_TARGET_DIR": str(BUILD)}
        self.base.pop("RUSTFLAGS", None)
        self.builds_std = False
        try:
            if missing := triples - set(call(["rustup", "target", "list", "--installed"], ROOT).split()):
                call(["rustup", "target", "add", *sorted(missing)], ROOT, timeout=300)
        except Failed:
            self.use_conda()

    def use_conda(self) -> None:
        prefix = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "spirloom", f"rust-{CONDA_RUST}")
        if not (prefix / "lib/rustlib" / WASM).exists():
            if not shutil.which("micromamba"):
                sys.exit("error: rustup cannot add the targets, and micromamba is not installed to stand in for it")
            print(f"installing Rust {CONDA_RUST} in {prefix}", flush=True)
            packages = [f"{name}={CONDA_RUST}" for name in ("rust", "rust-src", f"rust-std-{WASM}")]
            call(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", *packages], ROOT)
        self.base |= {"PATH": f"{prefix / 'bin'}{os.pathsep}{self.base['PATH']}", "RUSTC_BOOTSTRAP": "1"}
        self.builds_std = True

    def env(self, triple: str) -> dict[str, str]:
        if not self.builds_std or triple in (HOST, WASM):
            return self.base
        return self.base | {"CARGO_UNSTABLE_BUILD_STD": "core,alloc" if "-none-" in triple else "std"}
