"""Checks and runs ONNX files for export_test.go: one line of JSON in, one out.

Numbers travel as text, since JSON has no NaN.
"""

import json
import sys

import numpy as np
import onnx
import onnxruntime


def run(path: str, inputs: dict[str, list[list[str]]]) -> dict[str, list[list[str]]]:
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    feed = {name: np.array(rows).astype(np.float32) for name, rows in inputs.items()}
    return {
        output.name: values.reshape(len(values), -1).astype(str).tolist()
        for output, values in zip(session.get_outputs(), session.run(None, feed), strict=True)
    }


for line in sys.stdin:
    try:
        reply = {"outputs": run(**json.loads(line))}
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps(reply), flush=True)
