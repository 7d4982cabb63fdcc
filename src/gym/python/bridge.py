"""Answers the parent's requests. `link.rs` is the other end, and describes the messages."""

from __future__ import annotations

import faulthandler
import os
import struct
import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

from . import UnfitError
from .lifeline import Lifeline

if TYPE_CHECKING:
    from .session import Session

HEADER = struct.Struct("=BI")
DONE, EXCEPTION, UNFIT, MISSING_PACKAGE = range(4)
INSTALLED_WITH_ROBOTS = {"gymnasium", "gymnasium_robotics", "mujoco", "numpy", "PIL", "safety_gymnasium"}


class Server:
    def __init__(self, lifeline: Lifeline) -> None:
        self.lifeline = lifeline
        self.session: Session | None = None
        self.handlers: list[Callable[[bytes], bytes]] = [self.open]

    def open(self, source: bytes) -> bytes:
        # Imported within a request, so that a missing package can be reported.
        from .session import Session

        self.session = opened = Session(source)
        from .mailbox import Mailbox

        mailbox = Mailbox(opened, self.lifeline)
        self.handlers += [opened.reset, opened.step, opened.label, opened.advise]
        self.handlers += [opened.start_film, opened.save_film, mailbox.share, mailbox.attend]
        return opened.description


def serve(requests: BinaryIO, answers: BinaryIO, timeout: float) -> None:
    faulthandler.enable()
    # The folder in which the parent happens to run must not shadow a package.
    sys.path[:] = filter(None, sys.path)
    if sys.platform != "win32":
        # A forked worker that held the pipe would hide this process's death from the parent.
        pipe, nowhere = answers.fileno(), os.open(os.devnull, os.O_WRONLY)
        os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, pipe))
    lifeline = Lifeline(timeout)
    server = Server(lifeline)
    answers.write(b"tiloil bridge\n")
    answers.flush()
    while header := requests.read(HEADER.size):
        request, length = HEADER.unpack(header)
        lifeline.counter += 1
        try:
            kind, body = DONE, server.handlers[request](requests.read(length))
        except Exception as error:  # noqa: BLE001 (it goes to the parent)
            kind, text = explain(error)
            body = text.encode(errors="backslashreplace")
        lifeline.counter += 1
        answers.write(HEADER.pack(kind, len(body)) + body)
        answers.flush()
    if server.session is not None:
        server.session.env.close()


def explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, UnfitError):
        return UNFIT, str(error)
    for cause in (error, error.__cause__):
        if isinstance(cause, ModuleNotFoundError) and cause.name in INSTALLED_WITH_ROBOTS:
            return MISSING_PACKAGE, cause.name
    # The traceback starts where the bridge called other code, if it did.
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(("_tiloil/", "<frozen ")):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames or error.__traceback__)
    return EXCEPTION, "".join(lines).rstrip()
