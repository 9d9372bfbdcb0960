"""Finds the program, and runs it."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


class SystolabError(RuntimeError):
    """The program failed. The text is its own message."""


class InputError(SystolabError, ValueError):
    """The experiment or a file is at fault. The text says where, and how to mend it."""


def program() -> Path:
    """The one that $SYSTOLAB names, or else the wheel's own."""
    path = Path(os.environ.get("SYSTOLAB") or Path(__file__).parent / "bin" / "systolab")
    if not path.is_file():
        raise SystolabError(f"there is no program at {path}; install the wheel, or set $SYSTOLAB")
    return path.resolve()


def call(arguments: Sequence[str], text: str = "") -> str:
    """Gives what the program prints, with `text` as its standard input."""
    done = subprocess.run(
        [program(), *arguments],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        message = done.stderr.strip().removeprefix("systolab: ")
        error = InputError if done.returncode == 2 else SystolabError
        raise error(message or f"the program ended with status {done.returncode}")
    return done.stdout
