"""Prints each speed and quality target beside what this machine measures.

python -m tests.benchmarks --data-dir FOLDER [TOPIC ...]
"""

import os
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

TOPICS = (
    "counting",
    "trainers",
    "layout",
    "reading",
    "korean",
    "evaluation",
    "classifier",
    "comparing",
    "projects",
    "window",
    "sweep",
    "scale",
)

parser = ArgumentParser("python -m tests.benchmarks")
parser.add_argument(
    "--data-dir", type=Path, required=True, help="folder of third-party corpora and test sets"
)
parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of: {', '.join(TOPICS)}")
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as home:
    os.environ["EMBEDDING_EXPLORER_HOME"] = home
    print("| Job | Measured | Target | Met |\n|---|---|---|---|")
    for topic in arguments.topics or TOPICS:
        for row in import_module(f"tests.benchmarks.{topic}").run(arguments.data_dir.resolve()):
            print(f"| {row.job} | {row.measured} | {row.target} | {'yes' if row.met else 'no'} |", flush=True)
