"""Put the program into the wheel. .goreleaser.yaml sets the variables for each platform.

Without them the wheel holds only Python, and uses a program that is installed apart.
"""

import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION = os.environ.get("SIGSPACE_WHEEL_VERSION", "0.dev0").replace("-SNAPSHOT-", "+snapshot.")

# The program is static, so it runs with any C library. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class AddProgram(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if program := os.environ.get("SIGSPACE_WHEEL_PROGRAM"):
            build_data["tag"] = "py3-none-" + PLATFORMS[os.environ["SIGSPACE_WHEEL_PLATFORM"]]
            build_data["pure_python"] = False
            build_data["shared_scripts"][program] = Path(program).name
            build_data["extra_metadata"][str(Path(self.root, "../LICENSE"))] = "LICENSE"
