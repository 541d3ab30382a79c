"""Tables. Python estimates what each column needs, and TeX fits that to the thesis's font and margins."""

from adequa.report.document import Document, Table, Text
from adequa.report.formats.columns import GUTTER, Panel, is_indented, is_short, panels
from adequa.report.formats.latex.inline import inline, label

PAGE = 57.0  # ems of 8 pt type across the report's own text width
SAFETY = 1.05  # for faces a little wider than the one that the estimates are for


def numbered(table: Table, document: Document) -> str:
    """A short table stays on one page; a long one runs over pages under a repeated head."""
    parts = panels(table, document, PAGE / SAFETY)
    if len(parts) == 1 and is_short(table, document):
        return environment("adequablock", boxed(parts[0], document))
    return "\n\n".join(
        _long(panel, document, first=panel is parts[0], last=panel is parts[-1]) for panel in parts
    )


def environment(name: str, *lines: str, arguments: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{arguments}", *filter(None, lines), rf"\end{{{name}}}"])


def caption(name: str, text: Text, document: Document) -> str:
    return rf"\caption{{{inline(text, document)}}}\label{{{label(name, document)}}}"


def boxed(panel: Panel, document: Document) -> str:
    table = panel.table
    body = [_row(row, document, number in table.marked) + r" \\" for number, row in enumerate(table.rows)]
    grid = environment("tabular", _head(table, document), *body, r"\bottomrule", arguments=_columns(panel))
    return "\n".join(
        [
            r"\adequacaptions{table}" + caption(table.label, table.caption, document),
            environment("adequatable", grid, arguments=_size(panel)),
            *([rf"\adequatablenote{{{inline(table.note, document)}}}"] if table.note else []),
        ]
    )


def _long(panel: Panel, document: Document, first: bool, last: bool) -> str:
    table, count = panel.table, len(panel.table.columns)
    head = _head(table, document)
    name = rf"\tablename~\ref{{{label(table.label, document)}}}"
    continued = rf"\multicolumn{{{count}}}{{@{{}}l@{{}}}}{{\rlap{{{name}, continued}}}} \\[0.5ex]"
    title = caption(table.label, table.caption, document) + r" \\"
    note = rf"\adequalongnote{{{count}}}{{{inline(table.note, document)}}} \\" if table.note and last else ""
    body = [
        _row(row, document, number in table.marked)
        + (r" \\*" if number < 2 or number >= len(table.rows) - 3 else r" \\")
        for number, row in enumerate(table.rows)
    ]
    grid = environment(
        "longtable",
        *(title if first else continued, head, r"\endfirsthead"),
        *(continued, head, r"\endhead"),
        *(r"\bottomrule", r"\endfoot"),
        *("" if note else r"\bottomrule", r"\endlastfoot"),
        *body,
        note,
        arguments=_columns(panel),
    )
    return environment("adequalongtable", "" if first else r"\adequasametable", grid, arguments=_size(panel))


def _size(panel: Panel) -> str:
    return f"{{{panel.least * SAFETY:.2f}}}{{{panel.wanted * SAFETY:.2f}}}{{{len(panel.widths)}}}"


def _alignment(table: Table, index: int) -> str:
    if is_indented(table, index):
        return r"\adequaindented"
    return r"\adequaright" if table.columns[index].numeric else r"\adequaleft"


def _columns(panel: Panel) -> str:
    each = [
        rf"  >{{{_alignment(panel.table, index)}}}"
        rf"p{{\adequawidth{{{(width.least + GUTTER) * SAFETY - GUTTER:.2f}}}{{{share:.3f}}}}}"
        for index, (width, share) in enumerate(zip(panel.widths, panel.shares, strict=True))
    ]
    return "{@{}\n" + "\n".join(each) + "@{}}"


def _head(table: Table, document: Document) -> str:
    titles = [
        rf"\adequahead{{{_alignment(table, index)}}}{{{inline(column.title, document)}}}"
        for index, column in enumerate(table.columns)
    ]
    return "\\toprule\n" + " & ".join(titles) + " \\\\\n\\midrule"


def _row(cells: list[Text], document: Document, marked: bool) -> str:
    texts = [inline(cell, document) for cell in cells]
    return " & ".join(rf"\textbf{{{text}}}" if marked and text else text for text in texts)
