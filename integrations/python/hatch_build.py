"""Builds Kedge's JavaScript into the package, with the Deno that pip has installed for the build."""

import subprocess
from importlib.metadata import files
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildKedge(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        # A source distribution has it built already.
        if (here / "PKG-INFO").exists():
            return
        subprocess.run(
            [find_deno(), "run", "-q", "--no-lock", "-A", "packaging/python.ts"], cwd=here / "../..", check=True
        )


def find_deno() -> str:
    """Deno's own search misses the environment that pip makes for a build."""
    program = next(file for file in files("deno") or [] if file.name in ("deno", "deno.exe"))
    return str(Path(program.locate()).resolve())
