"""Runs one build at a time in the background, and keeps how far it has got."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Event as Flag
from threading import Thread

from adequa.errors import InputError
from adequa.pipeline.build import build
from adequa.pipeline.events import Event
from adequa.pipeline.faults import describe_os_error


@dataclass
class Run:
    """One build of one study."""

    stop: Flag = field(default_factory=Flag)
    is_running: bool = True
    is_ready: bool = False
    stage: str = ""
    text: str = ""  # what the stage is at
    faults: list[str] = field(default_factory=list)
    rescued: list[Path] = field(default_factory=list)

    def note(self, event: Event) -> None:
        if event.kind in ("waiting", "started", "progress"):
            self.stage, self.text = event.stage, event.text


class Builder:
    """The last run of each study. A build ends with the server, whose pipe it listens to."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.runs = folder, dict[str, Run]()

    def require_idle(self) -> None:
        busy = next((other for other, run in self.runs.items() if run.is_running), None)
        if busy is not None:
            raise InputError(f"'{busy}' is being built. Wait for it or stop it, and then build again.")

    def start(self, name: str) -> None:
        self.require_idle()
        run = self.runs[name] = Run()
        Thread(target=self._build, args=[name, run], daemon=True).start()

    def _build(self, name: str, run: Run) -> None:
        try:
            done = build(self.folder, [name], on_event=run.note, stop=run.stop)
            outcome = done.outcomes[name]
            run.is_ready, run.rescued = outcome.ready, done.rescued
            run.faults = [own.text for own in outcome.failure.faults] if outcome.failure else []
        except OSError as error:
            run.faults = [describe_os_error(error)]
        finally:
            run.is_running = False
