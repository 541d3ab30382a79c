"""What a build tells its caller as it goes. Snakemake and its jobs send events as lines of their output."""

import os
from contextlib import suppress
from typing import Literal

from msgspec import Struct, json

LISTENING = "ADEQUA_EVENTS"  # set in the environment when a caller reads the events
MARK = b"\x1e"


class Event(Struct, frozen=True):
    kind: Literal["waiting", "planned", "started", "progress", "output"]  # output: any other line
    text: str = ""
    study: str = ""
    stage: str = ""
    total: int = 0  # in `planned`, the number of stages to run


def emit(event: Event) -> None:
    if line := MARK + json.encode(event) if LISTENING in os.environ else event.text.encode():
        with suppress(OSError):  # the caller may be gone
            os.write(1, line + b"\n")


def read_event(line: bytes) -> Event:
    text, marked, sent = line.partition(MARK)
    return (
        json.decode(sent, type=Event) if marked else Event("output", text.decode(errors="replace").rstrip())
    )
