"""The shapes of WordprocessingML that all else is made of. Users' text enters through `literal`."""

from html import escape

from adequa.report.formats.measure import printable

TWIPS_PER_MM = 1440 / 25.4
TWIPS_PER_POINT = 20
KEEP_WITH_NEXT = "<w:keepNext/>"
TAB = "<w:r><w:tab/></w:r>"


def literal(text: str) -> str:
    return escape(printable(text))


def tag(name: str, /, *children: str, **attributes: object) -> str:
    """An element whose attributes share its namespace."""
    prefix = name.partition(":")[0]
    listed = "".join(f' {prefix}:{key}="{literal(str(value))}"' for key, value in attributes.items())
    return f"<{name}{listed}>{''.join(children)}</{name}>"


def run(text: str, look: str = "") -> str:
    """`look` holds run properties in the schema's order: rStyle, b, i, sz, vertAlign."""
    properties = tag("w:rPr", look) if look else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{literal(text)}</w:t></w:r>' if text else ""


def paragraph(style: str, *content: str, layout: str = "") -> str:
    """`layout` holds paragraph properties in the schema's order: keepNext, pageBreakBefore, spacing, ind."""
    return tag("w:p", tag("w:pPr", tag("w:pStyle", val=style), layout), *content)


def field_start(instruction: str, look: str = "") -> str:
    code = f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>'
    steps = [tag("w:fldChar", fldCharType="begin"), code, tag("w:fldChar", fldCharType="separate")]
    return "".join(tag("w:r", tag("w:rPr", look) if look else "", step) for step in steps)


def field_end(look: str = "") -> str:
    return tag("w:r", tag("w:rPr", look) if look else "", tag("w:fldChar", fldCharType="end"))


def field(instruction: str, shown: str, look: str = "") -> str:
    """A live field, with the value that it shows until it is next updated."""
    return field_start(instruction, look) + run(shown, look) + field_end(look)
