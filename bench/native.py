"""Times a benchmark case on the native OpenCL driver, and prints the result as JSON.

native.py CASE.cl FOLDER

A sample is the wall time from the first enqueue to the end of clFinish, divided by the number of passes over the
case's steps. The inputs and the results of one pass are left in FOLDER, for checking another implementation.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, "scripts/oracle")
from opencl import Device
from record import allocate, build, enqueue, initial, kernel_for, parse_case

SAMPLES, SAMPLE_SECONDS, MOST_PASSES = 7, 0.1, 500


def measure(device: Device, source: str, folder: Path) -> float:
    case = parse_case(source)
    random = np.random.default_rng(1)
    data = {name: initial(spec, random) for name, spec in case["buffers"].items()}
    memory, program = allocate(device, case, data), build(device, source, case)
    kernels = [kernel_for(device, program, step, memory) for step in case["steps"]]

    def seconds(passes: int) -> float:
        start = time.perf_counter()
        for _ in range(passes):
            for kernel, step in zip(kernels, case["steps"]):
                enqueue(device, kernel, step)
        device.finish()
        return (time.perf_counter() - start) / passes

    seconds(1)
    for name, array in data.items():
        array.tofile(folder / f"{name}.in")
    for name in case["check"]:
        device.read(memory[name], data[name])
        data[name].tofile(folder / f"{name}.out")
    passes = min(MOST_PASSES, max(1, round(SAMPLE_SECONDS / seconds(3))))
    return 1000 * statistics.median(seconds(passes) for _ in range(SAMPLES))


if __name__ == "__main__":
    gpu = Device()
    print(json.dumps({"device": gpu.name, "ms": measure(gpu, Path(sys.argv[1]).read_text(), Path(sys.argv[2]))}))
