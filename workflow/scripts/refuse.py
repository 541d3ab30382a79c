"""Fails with the message of each study that could not be read."""

import sys

from adequa.pipeline import layout, state

if __name__ == "__main__":
    faults = [state.read_fault(name) for name in layout.study_files() if not state.read_plan(name)]
    sys.exit("\n".join(dict.fromkeys(fault.message for fault in faults if fault)))
