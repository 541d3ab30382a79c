"""Tells a user's style sheet that only styles from one that could change what a page says."""

from typing import Any

# These set type, colour and spacing. They cannot add a word, or put one in the place of another.
PLAIN_PROPERTIES = (
    "background-color", "border", "break-", "color", "font-family", "font-size", "font-style", "font-variant",
    "font-weight", "hyphens", "line-height", "margin", "max-width", "orphans", "padding", "page-break-",
    "size", "text-align", "text-indent", "text-transform", "widows",
)  # fmt: skip
PLAIN_RULES = ("media", "page")
PLAIN_FUNCTIONS = ("rgb", "hsl")


def only_styles(css: str) -> bool:
    """True if every rule is one of a few harmless kinds."""
    from tinycss2 import parse_blocks_contents

    for node in parse_blocks_contents(css, skip_comments=True, skip_whitespace=True):
        if node.type == "declaration":
            plain = node.lower_name.startswith(PLAIN_PROPERTIES) and all(map(_is_plain_value, node.value))
        elif node.type == "qualified-rule" or getattr(node, "lower_at_keyword", "") in PLAIN_RULES:
            plain = only_styles("".join(part.serialize() for part in node.content or []))
        else:
            plain = False
        if not plain:
            return False
    return True


def _is_plain_value(token: Any) -> bool:
    """A picture can show anything, and a negative margin lays one text over another."""
    if token.type == "function":
        return token.lower_name in PLAIN_FUNCTIONS
    if token.type in ("dimension", "number", "percentage"):
        return bool(token.value >= 0)
    return token.type != "url" and getattr(token, "lower_value", "") != "transparent"
