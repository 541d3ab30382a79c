"""What a careful forger does to a report folder."""

import json

from msgspec.structs import replace
from projects import hashes

from adequa.audit import record
from adequa.audit.hashing import sha256
from adequa.records.storage import to_json


def edit_json(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_bytes(to_json(content))


def edit_text(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode()))


def claim(folder, **system):
    """Says in the record that another machine made the report."""
    edit_json(folder / "audit.json", lambda audit: audit["system"].update(system))


def cover_up(folder):
    """Fresh hashes of the data and the files, and a fresh fingerprint."""
    audit = record.read_audit(folder / "audit.json")
    old = audit.fingerprint
    audit = replace(audit, data_sha256={part: sha256(data) for part, data in audit.data.items()})
    new = record.fingerprint(audit, hashes(folder)["results.json"])
    edit_text(folder / "report.html", old, new)
    outputs = {
        name: sha for name, sha in hashes(folder).items() if name != "audit.json" and ".git" not in name
    }
    (folder / "audit.json").write_bytes(record.encode_audit(replace(audit, fingerprint=new, outputs=outputs)))
