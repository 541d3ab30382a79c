"""Who is let in, what is served, and that users' text stays text."""

import io
import socket
import zipfile

import pytest
from projects import cubes as table
from werkzeug.test import Client

from adequa.cli.open import open_page
from adequa.errors import InputError
from adequa.page.gate import Gate

HERE = "http://127.0.0.1:8123"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def gate(cubes):
    gate = Gate()
    gate.app = cubes.app
    cubes.project.write("reports/cubes/report.html", "<p>report")
    return gate


def status(gate, path, method="GET", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Client(gate).open(path, base_url=HERE, method=method, headers=headers).status_code


def test_the_key_is_needed_everywhere(gate):
    for path in ("/", "/page.js", "/reports/cubes/report.html", "/study/cubes/sheet"):
        assert [status(gate, key + path) for key in (f"/{gate.key}", "", "/wröng", f"/{gate.key[:-1]}")] == [
            200,
            403,
            403,
            403,
        ]
    assert Gate().key != gate.key


def test_the_browser_s_ticket_works_once(gate):
    ticket = gate.ticket()
    assert Client(gate).get(f"/{ticket}", base_url=HERE).location == f"/{gate.key}/"
    assert status(gate, f"/{ticket}") == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org:8123"},
        {"Host": "127.0.0.1:8124"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:8124"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_other_hosts_and_sites_are_refused_even_with_the_key(gate, headers):
    stop = f"/{gate.key}/study/cubes/stop"
    assert status(gate, stop, "POST", Origin=HERE, Sec_Fetch_Site="same-origin") == 303
    environ = {f"HTTP_{name.upper()}": value for name, value in headers.items()}
    for path, method in ((stop, "POST"), (f"/{gate.key}/", "GET")):
        assert (
            Client(gate).open(path, base_url=HERE, method=method, environ_overrides=environ).status_code
            == 403
        )


def test_another_site_cannot_embed_a_report(gate):
    report = f"/{gate.key}/reports/cubes/report.html"
    assert status(gate, report, Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="iframe") == 403


def test_only_reports_are_served(cubes):
    cubes.project.write("reports/cubes/figures/a.svg", "<svg/>")
    (cubes.project / "reports/cubes/link.csv").symlink_to(cubes.project / "data/cubes.csv")
    (cubes.project / "reports/data").symlink_to(cubes.project / "data")
    for path in (
        "../data/cubes.csv",
        "%2e%2e/data/cubes.csv",
        "..%5cdata",
        "cubes/link.csv",
        "data/",
        "x%00",
    ):
        assert cubes.client.get(f"/reports/{path}").status_code == 404, path
    assert zipfile.ZipFile(io.BytesIO(cubes.client.get("/reports/cubes/").data)).namelist() == [
        "cubes/figures/a.svg"
    ]
    assert "attachment" in cubes.client.get("/reports/cubes/figures/a.svg").headers["Content-Disposition"]
    for address in (
        "/new?file=config/config.yaml",
        "/new?file=data/../config/config.yaml",
        "sheet?with=config/config.yaml",
    ):
        assert cubes.get(address).status_code == 400


@pytest.mark.parametrize(
    "name", ["../../x.csv", "C:\\Users\\me\\x.csv", "con.csv", ".hidden", "x", "~$x.csv", "é" * 300 + ".csv"]
)
def test_an_upload_lands_in_data_whatever_its_name(visitor, tmp_path, name):
    assert "Which result" in visitor.send("/upload", name, table()).words
    assert [path.parent for path in tmp_path.rglob("*") if path.is_file()] == [visitor.project / "data"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "this is a PDF"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"a," * 20_000, "limit"),
    ],
    ids=["empty", "pdf", "damaged", "wide"],
)
def test_a_refused_upload_says_why_and_leaves_nothing(visitor, tmp_path, content, words):
    answer = visitor.send("/upload", "t.xlsx", content)
    assert (answer.status_code, words in answer.words) == (400, True), answer.words
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_an_upload_past_the_reader_s_limit_is_refused_unread(visitor):
    length = {"CONTENT_LENGTH": str(2 << 30), "CONTENT_TYPE": "multipart/form-data; boundary=x"}
    answer = visitor.client.post("/upload", environ_overrides=length)
    assert (answer.status_code, "limit of 1 GiB" in answer.text) == (413, True)


def test_names_and_cells_stay_text(visitor):
    content = table().replace("Water", f"Water {MARKUP}").replace("M2,", f"M2{MARKUP},")
    pages = [visitor.send("/upload", "cubes.csv", content), visitor.start(content, "Strength")]
    answers = {f"roles:Water {MARKUP}": "predictor", "roles:Cement": "predictor"}
    pages += [visitor.post(pages[-1].request.full_path, **answers)]
    pages += [visitor.get("row/3"), visitor.get("column", column=f"Water {MARKUP}")]
    pages += [visitor.post("row/3", action="leave-out", reason=MARKUP), visitor.get("column", column=MARKUP)]
    pages += [visitor.post("decide", title=MARKUP, formats="pdf")]
    for page in pages:
        assert "<img" not in page.text and "&lt;img" in page.text
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert visitor.study.title == visitor.study.exclude[0].reason == MARKUP


def test_the_server_listens_on_this_machine_only(tmp_path, monkeypatch, capsys):
    servers = []
    monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", lambda own: servers.append(own))
    assert open_page(tmp_path, 0, browser=False) == 0
    host, port = servers[0].socket.getsockname()
    assert host == "127.0.0.1" and capsys.readouterr().out.startswith(f"http://{host}:{port}/")
    servers[0].server_close()
    with socket.create_server((host, 0)) as taken, pytest.raises(InputError, match="cannot be used"):
        open_page(tmp_path, taken.getsockname()[1], browser=False)
