"""Measure Citeboard beside plain baselines: python -m benchmarks DATA_FOLDER [NAME...]"""

import argparse
import importlib
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("names", nargs="*", help="the benchmarks to run")
    arguments = parser.parse_args()
    for name in arguments.names:
        print(f"\n{name}", flush=True)
        for figure in importlib.import_module(f"benchmarks.{name}").run(arguments.data.resolve()):
            beside = "" if figure.baseline is None else f"   {figure.baseline_name}: {figure.baseline:.4g}"
            print(f"  {figure.measure:<72}{figure.value:>9.4g}{beside}", flush=True)


if __name__ == "__main__":
    main()
