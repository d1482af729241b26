"""Clocks, and the line that reports a ratio."""

import resource
import time
from collections.abc import Callable
from statistics import median


def race(*jobs: Callable[[], object], rounds: int = 5, warm_up: bool = True) -> list[float]:
    """Each job's median seconds. The jobs take turns, so that a busy moment hits them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(warm_up + rounds):
        for job, own in zip(jobs, times):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    return [median(own[warm_up:]) for own in times]


def report_cost(work: str, seconds: float, baseline: float) -> None:
    print(f"{work}: {seconds / baseline:.2f} times the time ({seconds:.3g} s, {baseline:.3g} s)", flush=True)


def report_gain(work: str, seconds: float, baseline: float) -> None:
    print(f"{work}: {baseline / seconds:.2f} times as fast ({seconds:.3g} s, {baseline:.3g} s)", flush=True)


def peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
