"""The `springfield` command, which runs in the package's own copy of the engine."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # The command catches Ctrl-C itself, unless another handler is there.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        # Mesa looks for a display, and prints errors where this is not set.
        os.environ.setdefault("XDG_RUNTIME_DIR", "/nonexistent")
    sys.exit(_native.main(["springfield", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
