"""The frame around every stage script: its plan, its lock, its stamp and its faults."""

import gc
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from adequa.audit.process import settle_environment
from adequa.errors import InputError
from adequa.pipeline import layout, state
from adequa.pipeline.faults import describe_os_error
from adequa.pipeline.publish import study_lock
from adequa.pipeline.state import Fault, Plan

Work = Callable[[Plan, Path], None]


def run_stage(stage: str, work: Work, then: Callable[[], None] = lambda: None) -> None:
    """Calls `work` with the plan and the folder (results/NAME) that the command line names."""
    settle_environment()
    # Libraries make many objects and little cyclic garbage, so frequent collections are wasted.
    gc.freeze()
    gc.set_threshold(100_000)
    name = Path(sys.argv[1]).name
    with study_lock(name):
        fault = _attempt(name, stage, work, then)
        if fault:
            with suppress(OSError):  # the disk may be full
                state.write(name, fault)
    gc.freeze()
    sys.exit(fault.message if fault else 0)


@contextmanager
def for_part(part: str) -> Iterator[None]:
    """Says which of a study's `responses` a fault belongs to."""
    try:
        yield
    except InputError as error:
        raise InputError(
            *(f"responses.{part}: {fault}" if part else fault for fault in error.faults)
        ) from None


def _attempt(name: str, stage: str, work: Work, then: Callable[[], None]) -> Fault | None:
    folder, plan = layout.work_folder(name), state.read_plan(name)
    if plan is None:
        return state.read_fault(name) or Fault(f"{name}: there is no such study in {layout.STUDIES}.")
    try:
        layout.stamp(name, stage).unlink(missing_ok=True)
        for scratch in folder.glob(".*.*.[0-9]*"):  # left by a killed job
            scratch.unlink()
        if not all(state.is_done(name, done, plan) for done in layout.STAGES[: layout.STAGES.index(stage)]):
            raise InputError("its files changed during the run. Run again.")
        work(plan, folder)
        state.write_if_changed(layout.stamp(name, stage), plan.signatures[stage].encode())
        then()
    except InputError as error:
        named = plan.study_path in str(error)
        return Fault(str(error) if named else f"{plan.study_path}:{_indented(str(error))}")
    except OSError as error:
        return Fault(f"{plan.study_path}: the {stage} stage stopped: {describe_os_error(error)}")
    except MemoryError:
        return Fault(f"{plan.study_path}: the {stage} stage ran out of memory. Use fewer rows or terms.")
    except Exception as error:
        traceback.print_exc()
        # In case a damaged hand-over file was the cause, the next run starts afresh.
        for other in layout.STAGES:
            layout.stamp(name, other).unlink(missing_ok=True)
        return Fault(
            f"{plan.study_path}: adequa failed in the {stage} stage ({type(error).__name__}: {error}). Run "
            f"again; if it recurs, report it with {(folder / 'logs' / stage).as_posix()}.log.",
            internal=True,
        )
    return None


def _indented(message: str) -> str:
    return "".join(f"\n  {line}" for line in message.splitlines()) if "\n" in message else f" {message}"
