"""Times the peers of the named jobs, or of all, and prints their milliseconds as JSON. algorithms.ts runs it."""

import json
import statistics
import sys
import time
from collections.abc import Callable

import numpy
import torch
from scipy.spatial import cKDTree


def median_ms(job: Callable[[], object], repeats: int, samples: int, wait: Callable[[], None] = lambda: None) -> float:
    times = []
    for _ in range(samples):
        wait()
        start = time.perf_counter()
        for _ in range(repeats):
            job()
        wait()
        times.append((time.perf_counter() - start) * 1000 / repeats)
    return statistics.median(times)


def wanted(job: str) -> bool:
    return len(sys.argv) == 1 or job in sys.argv


floats = torch.rand(2**26, device="cuda")
keys = torch.randint(-(2**31), 2**31 - 1, (2**24,), dtype=torch.int32, device="cuda")
wait = torch.cuda.synchronize
peers = {
    "sum": median_ms(lambda: torch.sum(floats), 1000, 7, wait),
    "scan": median_ms(lambda: torch.cumsum(floats, 0), 200, 7, wait),
    "sort": median_ms(lambda: torch.sort(keys, stable=True), 10, 7, wait),
}
if wanted("tree"):
    points, queries = numpy.random.default_rng(1).random((2, 1_000_000, 3), dtype=numpy.float32)
    tree = cKDTree(points)
    peers["build"] = median_ms(lambda: cKDTree(points), 1, 3)
    peers["nearest1"] = median_ms(lambda: tree.query(queries, 1, workers=-1), 1, 3)
    peers["nearest8"] = median_ms(lambda: tree.query(queries, 8, workers=-1), 1, 3)
print(json.dumps(peers))
