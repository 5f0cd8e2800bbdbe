"""Starts Embedding Explorer from a checkout: `python main.py [PATH ...]`."""

from explorer.__main__ import main

if __name__ == "__main__":
    main()
