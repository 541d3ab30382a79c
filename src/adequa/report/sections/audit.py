"""The audit record in brief."""

from collections.abc import Iterator

from adequa.formatting import short
from adequa.report.document import Block, Code, Facts, Heading, Paragraph, Text
from adequa.report.inputs import Provenance


def audit(provenance: Provenance) -> Iterator[Block]:
    yield Heading(1, "Audit record", "audit")
    yield Paragraph(
        (
            Code("audit.json"),
            " holds the data used, the study with each value marked as declared or default, and the "
            "SHA-256 of every input and output. ",
            Code("adequa verify"),
            " checks those and recomputes every number, to a relative tolerance of "
            f"{short(provenance.tolerance)}. The PDF has two attachments: the results, and that record "
            "without the data. The record cannot prove that α, the candidates or an "
            "exclusion were chosen before the results were seen.",
        ),
        "lead-in",
    )
    facts: list[tuple[Text, Text]] = [("Fingerprint", (Code(provenance.fingerprint),))]
    facts += [("Input", (f"{name}: ", Code(digest))) for name, digest in provenance.inputs.items()]
    if provenance.overrides:
        facts.append(("Set for this run", (Code(provenance.overrides),)))
    if provenance.commit:
        state = ", with uncommitted changes" if provenance.dirty else ", with no uncommitted change"
        facts.append(("Git commit", (Code(provenance.commit), state)))
    facts.append(("Versions", versions_line(provenance.versions)))
    yield Facts(facts)


def versions_line(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())
