"""The frame around every stage script: its plan, its lock, its stamp and its faults.

A rule calls it as: python -m adequa.pipeline.job results/NAME/stamps/STAGE CORES
"""

import sys
import traceback
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from adequa.audit.process import settle_environment
from adequa.errors import InputError
from adequa.pipeline import layout, state
from adequa.pipeline.faults import describe_os_error
from adequa.pipeline.index import write_index
from adequa.pipeline.publish import study_lock
from adequa.pipeline.state import Fault


def run_stage(stage: str, name: str, cores: int) -> None:
    settle_environment()
    with study_lock(name):
        fault = _attempt(name, stage, cores)
        if fault:
            with suppress(OSError):  # the disk may be full
                state.write(name, fault)
    sys.exit(fault.message if fault else 0)


def _attempt(name: str, stage: str, cores: int) -> Fault | None:
    folder, plan = layout.work_folder(name), state.read_plan(name)
    if plan is None:
        return state.read_fault(name) or Fault(f"{name}: there is no such study in {layout.STUDIES}.")
    try:
        layout.stamp(name, stage).unlink(missing_ok=True)
        for scratch in folder.glob(".*.*.[0-9]*"):  # left by a killed job
            scratch.unlink()
        if not all(state.is_done(name, done, plan) for done in layout.STAGES[: layout.STAGES.index(stage)]):
            raise InputError("its files changed during the run. Run again.")
        _script(stage).main(state.Job(plan, folder, cores))
        state.write_if_changed(layout.stamp(name, stage), plan.signatures[stage].encode())
        if stage == "report":
            write_index()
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


def _script(stage: str) -> ModuleType:
    script = ModuleType(stage)
    SourceFileLoader(stage, str(layout.script(stage))).exec_module(script)
    return script


def _indented(message: str) -> str:
    return "".join(f"\n  {line}" for line in message.splitlines()) if "\n" in message else f" {message}"


if __name__ == "__main__":
    stamp = Path(sys.argv[1])
    run_stage(stamp.name, stamp.parents[1].name, int(sys.argv[2]))
