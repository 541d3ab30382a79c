"""Which code page a text file is in. A short table says too little for a detector to be sure."""

import re

from adequa.headings.units import BRACKETED, is_unit
from adequa.ingest.cells.files import LabFiles, is_workbook
from adequa.ingest.cells.text_file import ENCODINGS, likely_encoding
from adequa.propose.choices import Choices, Item, Question, Unsettled
from adequa.study.columns import folded

CODE_PAGES = {
    "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek",
    "cp1254": "Turkish", "cp1257": "Baltic", "cp1256": "Arabic", "gb18030": "Chinese", "cp932": "Japanese",
}  # fmt: skip
# Words as the two code pages that are detected should give them. Text in another comes out otherwise.
SOUND_WORD = re.compile(r"(?i)(?:[a-z]|[áéíóúàâçêîôûãõñäöüßåæ](?![^\0-\x7f]{2}))+|[а-яё]+|\W|[µºª]")
BYTES_JUDGED = 4000


def code_page(files: LabFiles, file: str, choices: Choices) -> str | None:
    """None for Unicode. A name that the user typed shows the code page; else its words must look sound."""
    if is_workbook(files.paths[file], file):
        return None
    content = files.paths[file].read_bytes()
    guess = likely_encoding(content, ENCODINGS) or "cp1252"
    if guess.startswith("utf"):
        return None
    top = content[:BYTES_JUDGED]
    readings = {page: top.decode(page, "replace") for page in dict.fromkeys([guess, *CODE_PAGES])}
    names = [*choices.responses, *",".join(choices.roles).split(",")]
    typed = [folded(name) for name in names if not name.isascii()]
    fitting = [
        page for page, text in readings.items() if typed and all(name in folded(text) for name in typed)
    ]
    page = next(iter(fitting), guess)
    if not fitting and (odd := _odd_words(readings[page])):
        raw = odd[0].encode(page, "replace")
        spellings = {other: raw.decode(other, "replace") for other in CODE_PAGES}
        answers = {
            other: f"{CODE_PAGES[other]}: {text}" for other, text in spellings.items() if "\ufffd" not in text
        }
        text = f"{file} is not saved as UTF-8, and its encoding is in doubt. How should '{odd[0]}' read?"
        raise Unsettled(Question("encoding", text, [Item(answers)]))
    return page


def _odd_words(text: str) -> list[str]:
    """Units, in brackets or not, say nothing of the language."""
    words = re.findall(r"[A-Za-z\x80-\U0010ffff]+", BRACKETED.sub(" ", text))
    return [
        word
        for word in dict.fromkeys(words)
        if not (word.isascii() or is_unit(word) or len(word) < 3)
        and not (SOUND_WORD.fullmatch(word) and (word.isupper() or word[1:] == word[1:].lower()))
    ]
