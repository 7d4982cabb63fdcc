"""Ends this process when the parent is gone, or has waited too long."""

import ctypes
import faulthandler
import os
import signal
import sys
import threading
import time

TICK = 0.2
OVERDUE = 124
PR_SET_PDEATHSIG = 1


class Lifeline:
    """The server adds 1 to `counter` before each request and after it."""

    def __init__(self, timeout: float) -> None:
        self.counter = 0
        if sys.platform == "linux":
            # The thread cannot run while a call into C holds the interpreter's lock. This still works.
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        threading.Thread(target=self.watch, args=(os.getppid(), timeout), daemon=True).start()

    def watch(self, parent: int, timeout: float) -> None:
        seen, waited = 0, 0.0
        while os.getppid() == parent:
            time.sleep(TICK)
            waited = waited + TICK if self.counter == seen and seen % 2 == 1 else 0.0
            seen = self.counter
            if waited >= timeout:
                faulthandler.dump_traceback(2)
                os._exit(OVERDUE)
        os._exit(1)
