"""The evenhand command: the library's own, with openers for the formats that need Arrow."""

import os
import signal
import sys

from . import _native
from ._files import Payload, loaded, open_path
from ._recipe import Builder, builder_for
from ._tables import Table


class _Host:
    """What the command calls to open an input, and to write a rebalanced table."""

    def __init__(self, rebalances: bool) -> None:
        self._rebalances = rebalances
        self._opened: list[Payload] = []

    def open(self, path: bytes, sheet: str | None) -> Payload:
        opened = open_path(os.fsdecode(path), sheet)
        if self._rebalances:  # which reads its input more than once
            opened = loaded(opened, Table)
        self._opened.append(opened)
        return opened

    def builder(self, path: bytes) -> Builder | None:
        return builder_for(self._opened, os.fsdecode(path))


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # output has no name until it is whole
    host = _Host(rebalances=sys.argv[1:2] == ["rebalance"])
    return _native.main([os.fsencode(word) for word in sys.argv], host)


if __name__ == "__main__":
    sys.exit(main())
