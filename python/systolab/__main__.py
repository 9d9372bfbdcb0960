"""The `systolab` command of the wheel."""

import os
import signal
import sys

from ._program import program


def main() -> None:
    # Python ignores this, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program(), ["systolab", *sys.argv[1:]])


if __name__ == "__main__":
    main()
