import os
import subprocess
import sys

WATCH = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.addaudithook(watch)
import citeboard.search.conversion, citeboard.search.network
"""


def test_the_model_runtime_loads_with_its_telemetry_off():
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", WATCH], capture_output=True, text=True, env=environment)
    assert done.stdout.split()[:1] == ["1"]
