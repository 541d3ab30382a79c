"""bundle.zip: a report folder inside a project that rebuilds it, described as an RO-Crate."""

import csv
import io
import math
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from msgspec.structs import replace

from adequa.audit import crate
from adequa.audit.environment import installed_requirements
from adequa.audit.extracts import decode_extract
from adequa.audit.hashing import sha256, sha256_of_file
from adequa.audit.record import Audit, encode_audit
from adequa.audit.sources import renamed
from adequa.records.files import GIT_ATTRIBUTES, KEEP_BYTES
from adequa.records.table import Extract
from adequa.report.formats.csv_tables import as_text
from adequa.study.data_source import EXTRACT_SUFFIX
from adequa.study.load import CONFIG
from adequa.study.schema import StudyFile

BUNDLE = "bundle.zip"
PUBLISHED = "published"
README = """\
# Validation report: {study}

Fingerprint {fingerprint}, made with adequa {version}.

| Path | Holds |
|---|---|
| `published/` | The report, its results and its audit record |
| `data/*.extract.json` | The columns that the study used, exactly as they were read. A rebuild reads these. |
| `data/*.csv` | The same values, to read in a spreadsheet |
| `config/` | The study |
| `environment.yml`, `requirements.txt` | The versions of Python and of every library |
| `ro-crate-metadata.json` | A description of each file, with its SHA-256 |

Install the environment, then adequa {version} from its source:

    conda env create -f environment.yml

To check every file and recompute every number, in this folder:

    adequa verify .

To build the report again, into `reports/`:

    adequa run
"""


def add_bundle(folder: Path, audit: Audit, file: StudyFile) -> list[str]:
    """Zips a finished report folder, and adds the zip to the folder's record. Returns warnings."""
    audit = replace(audit, requirements=installed_requirements())
    (folder / "audit.json").write_bytes(encode_audit(audit))
    members: dict[str, bytes | Path] = {
        **project_files(audit),
        **{f"{PUBLISHED}/{name}": folder / name for name in ["audit.json", *audit.outputs]},
    }
    described = {
        name: (sha256(own), len(own)) if isinstance(own, bytes) else (sha256_of_file(own), own.stat().st_size)
        for name, own in members.items()
    }
    members[crate.METADATA] = crate.describe(audit, file.study, described)
    with zipfile.ZipFile(folder / BUNDLE, "w") as archive:
        for name in sorted(members):
            _add(archive, name, members[name])
    outputs = audit.outputs | {BUNDLE: sha256_of_file(folder / BUNDLE)}
    (folder / "audit.json").write_bytes(encode_audit(replace(audit, outputs=outputs)))
    if crate.publication_date(audit, file.study):
        return []
    return [
        f"the bundle's metadata gives {crate.NO_DATE} as its date. Give the study a `date`, as YYYY-MM-DD."
    ]


def project_files(audit: Audit) -> dict[str, bytes]:
    """The files around the report folder that follow from its record alone."""
    readme = README.format(study=audit.study, fingerprint=audit.fingerprint, version=audit.versions["adequa"])
    environment = {
        "name": "adequa",
        "channels": ["conda-forge"],
        "dependencies": [
            f"python={audit.versions['python']}",
            "pango",
            "pip",
            {"pip": ["-r requirements.txt"]},
        ],
    }
    return {
        GIT_ATTRIBUTES: KEEP_BYTES,
        "README.md": readme.encode(),
        "environment.yml": _yaml(environment),
        "requirements.txt": "".join(f"{line}\n" for line in audit.requirements).encode(),
        **dict(_study_files(audit)),
    }


def _study_files(audit: Audit) -> Iterator[tuple[str, bytes]]:
    styles = {path: f"config/style/{n}-{path.rpartition('/')[2]}" for n, path in enumerate(audit.texts, 1)}
    yield from ((styles[path], text.encode()) for path, text in audit.texts.items())
    declared, defaults = renamed(audit.declared, styles), renamed(audit.defaults, styles)
    responses = declared.get("responses") or defaults.get("responses")
    for part, text in audit.data.items():
        stem = f"data/{part or audit.study}"
        yield stem + EXTRACT_SUFFIX, bytes(text)
        yield f"{stem}.csv", _as_csv(decode_extract(text))
        keys = responses[part] if responses else declared
        source = keys.get("data")
        keys["data"] = (
            {**source, "file": stem + EXTRACT_SUFFIX} if isinstance(source, dict) else stem + EXTRACT_SUFFIX
        )
    if audit.date:
        defaults.setdefault("date", audit.date)
    yield CONFIG, _yaml(defaults)
    yield f"config/studies/{audit.study}.yaml", _yaml(declared)


def _as_csv(extract: Extract) -> bytes:
    columns = extract.columns
    labels = {name: own for name, own in columns.labels.items() if name not in columns.numbers}
    labels = ({"Source part": extract.parts} if extract.parts else {}) | labels
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, ["Source row", *labels, *columns.numbers]))
    writer.writerows(
        zip(
            extract.rows.tolist(),
            *(map(as_text, own.texts()) for own in labels.values()),
            *(("" if math.isnan(x) else x for x in own.tolist()) for own in columns.numbers.values()),
            strict=True,
        )
    )
    return text.getvalue().encode("utf-8-sig")


def _yaml(keys: dict[str, Any]) -> bytes:
    return yaml.safe_dump(keys, sort_keys=False, allow_unicode=True).encode()


def _add(archive: zipfile.ZipFile, name: str, content: bytes | Path) -> None:
    entry = zipfile.ZipInfo(name)  # dated 1980, whatever the clock says
    entry.compress_type, entry.create_system, entry.external_attr = zipfile.ZIP_DEFLATED, 3, 0o100644 << 16
    if isinstance(content, bytes):
        archive.writestr(entry, content)
        return
    entry.file_size = content.stat().st_size
    with content.open("rb") as source, archive.open(entry, "w") as member:
        shutil.copyfileobj(source, member)
