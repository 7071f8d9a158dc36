"""The `springfield` command, which runs in the package's own copy of the engine."""

import signal
import sys

from . import _native


def main() -> None:
    # The command catches Ctrl-C itself, unless another handler is there.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["springfield", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
