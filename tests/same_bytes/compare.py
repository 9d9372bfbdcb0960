"""Runs two builds of systolab on the same seeded experiments, and compares every byte.

It is for a change that is meant to move no figure. Usage: compare.py OLD NEW [CASES [FIRST_SEED]]
"""

import multiprocessing
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from cases import Case, models_under

ROOT = Path(__file__).resolve().parents[2]
MODELS = models_under(ROOT / "tests/data", ROOT / "../shared/reference/models")


def outputs_of(program, seed, folder):
    """What the case's commands print, and every file that is there after them."""
    folder.mkdir()
    outputs = {}
    for command in Case(seed, folder, MODELS).commands():
        done = subprocess.run([program, *command.split()], cwd=folder, capture_output=True)
        outputs[command] = b"status %d\n" % done.returncode + done.stdout + done.stderr
    for file in sorted(folder.rglob("*")):
        if file.is_file():
            contents = file.read_bytes()
            # A page holds its own scripts, which may change. Its data is on one line.
            is_page = file.suffix == ".html"
            data = [line for line in contents.splitlines() if b'type="application/json"' in line]
            outputs[str(file.relative_to(folder))] = b"".join(data) if is_page else contents
    shutil.rmtree(folder)
    return outputs


def compare(programs, work, seed):
    """Gives the names of what differs, whose two versions it keeps, and whether the case ran."""
    old, new = (outputs_of(program, seed, work / "running" / str(seed)) for program in programs)
    differing = [name for name in old | new if old.get(name) != new.get(name)]
    for number, name in enumerate(differing):
        (work / f"{seed}.{number}.old").write_bytes(old.get(name, b""))
        (work / f"{seed}.{number}.new").write_bytes(new.get(name, b""))
    return seed, differing, next(iter(old.values())).startswith(b"status 0")


def main(old, new, cases="4000", first_seed="0"):
    work = Path(tempfile.mkdtemp(prefix="same_bytes_"))
    (work / "running").mkdir()
    seeds = range(int(first_seed), int(first_seed) + int(cases))
    job = partial(compare, [Path(old).resolve(), Path(new).resolve()], work)
    different = refused = 0
    with multiprocessing.Pool() as pool:
        for seed, differing, has_run in pool.imap(job, seeds):
            different += bool(differing)
            refused += not has_run
            if differing:
                print(f"seed {seed}: {'; '.join(differing)}", flush=True)
    print(f"{different} of {cases} cases differ. The old build refused {refused} of them all.")
    if different:
        sys.exit(f"Both versions of each difference are in {work}.")
    shutil.rmtree(work)


if __name__ == "__main__":
    main(*sys.argv[1:])
