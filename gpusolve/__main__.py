"""The start of the `gpusolve` program."""

import atexit
import gc
import os
import signal
import sys


def run() -> None:
    """Run the command line as a process of its own.

    Importing takes a tenth of a second. A KeyboardInterrupt raised in the middle of it would end in a
    traceback, and there is nothing to save yet, so until the command starts Ctrl-C simply ends the process.
    """
    interruptible = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if interruptible:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(130))
    gc.disable()  # imports make many objects and no garbage

    def imported() -> None:
        gc.freeze()
        gc.enable()
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, it saves what is done
        if interruptible:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    status: list[int] = []

    @atexit.register  # first, and so it runs last
    def leave() -> None:
        """Skip freeing the modules one by one, which takes longer than a small search."""
        if status:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(status[0])

    from gpusolve.cli import main

    try:
        main(prog_name="gpusolve", obj=imported)
    except SystemExit as end:
        import threading

        if any(thread.name == "gpusolve device lane" for thread in threading.enumerate()):
            os._exit(int(end.code or 0))  # all is written and flushed, and nobody waits for a GPU to start
        if isinstance(end.code, int):
            status.append(end.code)
        raise


if __name__ == "__main__":
    run()
