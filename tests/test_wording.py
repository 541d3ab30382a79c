"""Each finding that the code can give has a sentence, and each sentence has a use."""

import ast
import re

from tables import ROOT

from adequa.wording import SENTENCES

SOURCES = [
    path for name in ("fitting", "goals", "validation") for path in (ROOT / "src/adequa" / name).rglob("*.py")
]
TREES = [node for path in SOURCES for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def texts(node):
    """The strings that an argument may be."""
    if isinstance(node, ast.IfExp):
        return texts(node.body) + texts(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_each_code_has_a_sentence():
    calls = [node for node in TREES if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
    named = {
        code
        for call in calls
        if call.func.id in ("Finding", "not_run", "NotEstimable")
        for code in texts(call.args[0])
    }
    assert len(named) > 60
    assert named - set(SENTENCES) == set()


def test_each_sentence_is_used():
    words = {node.value for node in TREES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    topics = {code: re.sub(r"\.(found|clear|nothing_new)$", "", code) for code in SENTENCES}
    assert [code for code, topic in topics.items() if not {code, topic} & words] == []
