"""Timing contenders side by side, and the table of results."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from data import ROOT

COMMAND = ROOT / "build" / "evenhand"
TIMED_CALL = ROOT / "build" / "timed_call"
MOST_RUNS, LEAST_RUNS, SECONDS_EACH = 15, 3, 1.5


class SelfTimed(float):
    """Seconds that a contender measured itself."""


@dataclass
class Result:
    suite: str
    case: str
    rows: int
    ours: dict[str, float]
    peers: dict[str, float]

    @property
    def best_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name])

    def ratio(self, interface: str) -> float:
        return self.peers[self.best_peer] / self.ours[interface]


def race(contenders: Mapping[str, Callable[[], Any]]) -> dict[str, float]:
    """The median seconds of each. They take turns, so that all meet the same conditions."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for run in range(MOST_RUNS):
        for name, contender in contenders.items():
            if run < LEAST_RUNS or sum(times[name]) < SECONDS_EACH:
                start = time.perf_counter()
                outcome = contender()
                times[name].append(
                    outcome if isinstance(outcome, SelfTimed) else time.perf_counter() - start
                )
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def compete(
    suite: str,
    case: str,
    rows: int,
    ours: Mapping[str, Callable[[], Any]],
    peers: Mapping[str, Callable[[], Any]],
) -> Result:
    times = race({**ours, **peers})
    result = Result(
        suite,
        case,
        rows,
        {name: times[name] for name in ours},
        {name: times[name] for name in peers},
    )
    print(table_row(result), "  ", {name: show_time(times[name]) for name in peers}, flush=True)
    return result


def flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        for item in value if isinstance(value, list) else [value]:
            words.append(f"--{name.replace('_', '-')}={'true' if item is True else item}")
    return words


def run_command(*words: Any, stdin: Any = None) -> bytes:
    return subprocess.run([COMMAND, *words], stdin=stdin, stdout=subprocess.PIPE, check=True).stdout


def call_from_c(job: str, *words: Any, stdin: Any = None) -> SelfTimed:
    return SelfTimed(subprocess.check_output([TIMED_CALL, job, *words], stdin=stdin))


def peak_megabytes(*words: Any) -> float:
    run = subprocess.run(
        ["/usr/bin/time", "-f", "%M", COMMAND, *words], capture_output=True, check=True
    )
    return int(run.stderr) / 1024


def show_time(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"


TABLE_HEAD = "| Case | Rows | Fastest peer | Command | C | Python |\n|---|--:|---|--:|--:|--:|"


def table_row(result: Result) -> str:
    def cell(name: str) -> str:
        ratio = f", **{result.ratio(name):.1f}×**" if result.peers else ""
        return show_time(result.ours[name]) + ratio

    ours = [cell(name) if name in result.ours else "" for name in ("command", "C", "Python")]
    peer = f"{result.best_peer} {show_time(result.peers[result.best_peer])}" if result.peers else ""
    return "| " + " | ".join([result.case, f"{result.rows:,}", peer, *ours]) + " |"
