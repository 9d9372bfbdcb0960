"""Builds the program with CMake, and puts it in the Python package."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent


def built_program() -> Path:
    """`./dev package` has one already, and names it in $SYSTOLAB."""
    if "SYSTOLAB" in os.environ:
        return Path(os.environ["SYSTOLAB"])
    folder = ROOT / "build" / "pip"
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    subprocess.run(
        ["cmake", "-GNinja", "-S", ROOT, "-B", folder, "-DSYSTOLAB_TESTS=OFF"], check=True
    )
    subprocess.run(["cmake", "--build", folder, jobs, "--target", "systolab"], check=True)
    return folder / "systolab"


class BuildWithProgram(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = Path(self.build_lib) / "systolab" / "bin"
        folder.mkdir(exist_ok=True)
        subprocess.run(["strip", shutil.copy(built_program(), folder)], check=True)


setup(
    version=re.findall(r"systolab VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithProgram},
    options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},  # but for any Python
)
