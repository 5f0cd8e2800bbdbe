"""The suite's own options. Not in conftest.py, which pytest misses when a value is a path outside it."""

from pathlib import Path


def pytest_addoption(parser):
    parser.addoption("--data-dir", type=Path, help="folder of third-party corpora and test sets")
    parser.addoption("--actions", type=int, default=200, help="how many things the random user does")
    parser.addoption("--seed", type=int, default=1, help="which random user")
