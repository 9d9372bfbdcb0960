"""Drives the systolab simulator from Python. See docs/python.md."""

from ._commands import animate, explain, run, sweep
from ._program import InputError, SystolabError
from ._results import Page, Result, Sweep

__all__ = [
    "InputError",
    "Page",
    "Result",
    "Sweep",
    "SystolabError",
    "animate",
    "explain",
    "run",
    "sweep",
]
