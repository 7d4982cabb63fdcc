"""Steps through shared memory. `mailbox.rs` is the other end, and says when and why."""

import mmap
from pathlib import Path

import numpy as np

from .lifeline import Lifeline
from .session import LABEL_AND_FLAGS, Session

ASKED, OVER, ACTION = 0, 1, 128
# They take about 0.2 ms. Counting them is quicker than reading a clock.
POLLS = range(4000)


class Mailbox:
    def __init__(self, session: Session, lifeline: Lifeline) -> None:
        self.session, self.lifeline = session, lifeline

    def share(self, path: bytes) -> bytes:
        """Answers with nothing if the file is out of reach, as it is from another container."""
        try:
            with Path(path.decode()).open("r+b") as file:
                self.memory = memoryview(mmap.mmap(file.fileno(), 0))
        except OSError:
            return b""
        self.action = np.frombuffer(self.memory, np.float32, self.session.actions.width, ACTION)
        self.answer = self.memory[ACTION + self.action.nbytes :]
        self.state = np.frombuffer(self.answer, np.float32, offset=LABEL_AND_FLAGS.size)
        return b"shared"

    def attend(self, _: bytes) -> bytes:
        """Serves steps until the parent closes the run, or pauses."""
        memory, action, answer, state = self.memory, self.action, self.answer, self.state
        advance, lifeline, pack = self.session.advance, self.lifeline, LABEL_AND_FLAGS.pack_into
        try:
            while True:
                for _poll in POLLS:
                    if memory[ASKED] or memory[OVER]:
                        break
                if not memory[ASKED]:
                    return b""
                lifeline.counter += 2
                bits, terminated, truncated = advance(action, state)
                pack(answer, 0, bits, terminated, truncated)
                memory[ASKED] = False
        finally:
            memory[OVER] = True
