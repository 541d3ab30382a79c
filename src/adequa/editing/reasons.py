"""Why each column has its role, and the doubts that one key of a study settles."""

from adequa.editing.reading import Reading
from adequa.propose.choices import Question
from adequa.propose.draft import written_reason
from adequa.study.roles import Role
from adequa.study.schema import StudyFile

BY_ROLE = {
    Role.RESULT: "the measured result that you chose",
    Role.SPECIMEN: "one of the result's specimens",
    Role.PREDICTOR: "the study lists it as set, or known beforehand",
    Role.FACTOR: "the study lists it as categories",
    Role.LABEL: "names the rows",
    Role.GROUP: "rows that share it share an error, as those of one mix or one paper do",
    Role.MARKS_ROWS: "marks the control rows or the plain mix",
    Role.FILTER: "decides which rows are kept",
    Role.PREDICTIONS: "another model's predictions",
    Role.IN_A_FORMULA: "a formula reads it",
    Role.UNUSED: "the study does not use it",
}
WAYS_OUT = {
    "place": "Look for the sheet and the header again",
    "exclude": "Put back every row that I left out",
    "control": "Have no control rows",
    "baseline": "Have no plain mix",
    "data.join": "Join no table",
}


def reasons(file: StudyFile, reading: Reading, text: str) -> dict[str, str]:
    """By name. `text` is the study file's, in whose comments `init` left its reasons."""
    results = {name for own in file.parts.values() for name in own.measured}
    found = {}
    for name, column in reading.columns.items():
        is_unused = column.role is Role.UNUSED
        if not column.pieces:
            found[name] = "the study names it, but the workbook has no such column"
        elif is_unused and name in results:
            found[name] = "another result, which is analysed on its own"
        elif name in reading.study.ratios:
            found[name] = f"a ratio of {' : '.join(reading.study.ratios[name])}"
        else:
            found[name] = written_reason(text, name, not is_unused) or BY_ROLE[column.role]
    return found


def ways_out(reading: Reading) -> dict[str, str]:
    """The keys that no longer fit the workbook, each with what giving it up means."""
    keys, source = {fault.key for fault in reading.faults}, reading.study.data_source
    if not reading.extract and (source.sheet or source.header_row) and keys - {"data.file", "data.decimal"}:
        keys.add("place")
    return {key: words for key, words in WAYS_OUT.items() if key in keys}


def doubts(reading: Reading) -> list[Question]:
    """Those that stop the study, and those whose answer it holds, so that it can be changed."""
    study, faults = reading.study, {fault.key for fault in reading.faults}
    texts = {
        "replicates": "What are the rows that share one setting of the predictors?",
        "data.decimal": "Which sign is the decimal mark?",
        "data.percentages": "How are percentages meant?",
        "data.below_limit": "What does a value such as <5 stand for?",
    }
    held = {
        "replicates": None if study.specimens else study.replicates,
        "data.percentages": study.data_source.percentages,
        "data.below_limit": study.data_source.below_limit,
    }
    return [
        Question.of_key(key, text, held.get(key) or "")
        for key, text in texts.items()
        if key in faults or held.get(key)
    ]
