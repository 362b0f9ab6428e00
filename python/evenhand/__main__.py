"""The evenhand command: the library's own, with openers for the formats that need Arrow."""

import os
import signal
import sys

from . import _native
from ._files import Payload, loaded, open_path
from ._recipe import Builder, builder_for
from ._tables import Table


class _Host:
    def __init__(self, rebalances: bool) -> None:
        self._rebalances = rebalances
        self._opened: list[Payload] = []

    def open(self, path: bytes, sheet: str | None) -> Payload:
        opened = open_path(os.fsdecode(path), sheet)
        self._opened.append(loaded(opened, Table) if self._rebalances else opened)
        return self._opened[-1]

    def builder(self, path: bytes) -> Builder | None:
        return builder_for(self._opened, os.fsdecode(path))


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # output has no name until it is whole
    return _native.main(
        [os.fsencode(word) for word in sys.argv], _Host("rebalance" in sys.argv[1:2])
    )


if __name__ == "__main__":
    sys.exit(main())
