"""Times the peers of cleat/algorithms, and prints their milliseconds as JSON. algorithms.ts runs it."""

import json
import statistics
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


floats = torch.rand(2**26, device="cuda")
keys = torch.randint(-(2**31), 2**31 - 1, (2**24,), dtype=torch.int32, device="cuda")
points, queries = numpy.random.default_rng(1).random((2, 1_000_000, 3), dtype=numpy.float32)
tree = cKDTree(points)
wait = torch.cuda.synchronize

print(
    json.dumps(
        {
            "sum": median_ms(lambda: torch.sum(floats), 1000, 7, wait),
            "scan": median_ms(lambda: torch.cumsum(floats, 0), 200, 7, wait),
            "sort": median_ms(lambda: torch.sort(keys, stable=True), 10, 7, wait),
            "build": median_ms(lambda: cKDTree(points), 1, 3),
            "nearest1": median_ms(lambda: tree.query(queries, 1, workers=-1), 1, 3),
            "nearest8": median_ms(lambda: tree.query(queries, 8, workers=-1), 1, 3),
        }
    )
)
