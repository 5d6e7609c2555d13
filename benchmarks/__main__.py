"""Measure Citeboard beside plain baselines: python -m benchmarks DATA_FOLDER [NAME...]"""

import argparse
import importlib
from pathlib import Path

from benchmarks.figures import show

ALL = (
    *("retrieval", "answers", "startup"),
    *("formats", "reading", "structure"),
    *("names", "checks", "comparison", "tables"),
    *("kills", "continuity", "outbound", "swarm", "blackboards", "evidence_map", "workspace"),
    *("postgres", "studies", "laboratory", "cluster"),
    *("overhead", "scale", "peers"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of evaluation sets")
    parser.add_argument("names", nargs="*", help=f"which to run; by default all: {', '.join(ALL)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(ALL):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(ALL)}")
    for name in arguments.names or ALL:
        print(f"\n{name}", flush=True)
        show(importlib.import_module(f"benchmarks.{name}").run(arguments.data.resolve()))


if __name__ == "__main__":
    main()
