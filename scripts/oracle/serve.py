#!/usr/bin/python3
"""Runs cases on a native OpenCL driver, for the fuzzer. Each request and each reply is a line of JSON.

{ "source": ..., "options": ... } builds a program, and is answered with {}.
{ "case": host steps, "inputs": base64 by name } runs it, and is answered with { "results": base64 by name }.
A failure is answered with { "error": text }.
"""

import base64
import json
import sys

import numpy as np
from opencl import Device
from record import TYPES, encode, run


def main() -> None:
    device, program = Device(), None
    for line in sys.stdin:
        request, reply = json.loads(line), {}
        try:
            if "source" in request:
                program = device.build(request["source"], request["options"])
            else:
                case = request["case"]
                types = {name: TYPES[spec["type"]] for name, spec in case["buffers"].items()}
                data = {name: np.frombuffer(base64.b64decode(text), types[name]).copy() for name, text in request["inputs"].items()}
                run(device, program, case, data)
                reply = {"results": encode({name: data[name] for name in case["check"]})}
        except RuntimeError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
