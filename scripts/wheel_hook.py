"""Fills the wheel that `pip install` builds, from what `scripts/install` places."""

import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        prefix = Path(self.scratch.name)
        subprocess.run([Path(self.root, "scripts", "install"), prefix], check=True)
        driver = (prefix / "lib" / "spirloom" / "libOpenCL.so").resolve()
        # The loader in pyopencl's wheel reads the `.icd` files beside it, and `$ORIGIN` is that folder.
        registration = prefix / "spirloom.icd"
        registration.write_text(f"$ORIGIN/{driver.name}\n")
        build_data["force_include"] = {str(file): f"pyopencl/.libs/{file.name}" for file in (driver, registration)}
        build_data["shared_scripts"] = {str(prefix / "bin" / "spirloom"): "spirloom"}
        # The command looks in its prefix's `lib`. So does conda's loader, which is there too.
        build_data["shared_data"] = {
            str(driver): f"lib/{driver.name}",
            str(registration): f"etc/OpenCL/vendors/{registration.name}",
        }
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
