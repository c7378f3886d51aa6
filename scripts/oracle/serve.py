#!/usr/bin/python3
"""Runs cases on a native OpenCL driver, for the fuzzer. Each request and each reply is a line of JSON.

{ "source": ..., "options": ... } builds a program, and is answered with {}.
{ "case": host steps, "inputs": base64 by name } runs it, and is answered with { "results": base64 by name }.
A failure is answered with { "error": text }.
"""

import json
import sys

from opencl import Device
from record import decode, encode, run


def main() -> None:
    device, program = Device(), None
    for line in sys.stdin:
        request, reply = json.loads(line), {}
        try:
            if "source" in request:
                program = device.build(request["source"], request["options"])
            else:
                case = request["case"]
                data = decode(case, request["inputs"])
                run(device, program, case, data)
                reply = {"results": encode({name: data[name] for name in case["check"]})}
        except RuntimeError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
