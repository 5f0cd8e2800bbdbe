"""Picks the window or a subcommand."""

import gc
import os
import sys

from explorer.cli.arguments import parse
from explorer.core.errors import ExplorerError


def main() -> None:
    # A Windows pipe would otherwise get the ANSI code page, which has no room for most of the world's words.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    arguments = parse(sys.argv[1:])
    try:
        if arguments.command:
            from explorer.cli.commands import COMMANDS

            COMMANDS[arguments.command](arguments)
            sys.stdout.flush()
            gc.freeze()  # or leaving takes a tenth of a second
        else:
            from explorer.gui.display import check_display, check_libraries

            check_display()
            check_libraries()
            from explorer.gui.app import run

            run(arguments.paths, arguments.language, arguments.tour)
    except ExplorerError as error:
        sys.exit(f"embedding-explorer: {error}")
    except MemoryError:
        sys.exit("embedding-explorer: There is not enough memory. Use less text, or lower --max-words.")
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
