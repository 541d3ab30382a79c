import html
import io
import re
import shutil
from urllib.parse import urlencode

import pytest
from projects import CHECKOUT, Project

from adequa.page.app import make_app
from adequa.study.load import load_study


class Visitor:
    """Works the page without a browser. Each form carries the version of the file that it last saw."""

    def __init__(self, folder):
        self.project, self.app = Project(folder), make_app(folder)
        self.app.testing = True
        self.client, self.name, self.version = self.app.test_client(), "cubes", ""

    def told(self, response):
        if found := re.search(r'name="version" value="(\w+)"', response.text):
            self.version = found[1]
        response.words = " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())
        return response

    def get(self, screen, **query):
        address = screen if screen.startswith("/") else f"/study/{self.name}/{screen}"
        return self.told(self.client.get(address + f"?{urlencode(query)}" * bool(query)))

    def post(self, screen, **fields):
        address = screen if screen.startswith("/") else f"/study/{self.name}/{screen}"
        form = {"version": self.version} | {
            key.replace("_", "-") if key[-1].isdigit() else key: own for key, own in fields.items()
        }
        return self.told(self.client.post(address, data=form, follow_redirects=True))

    def send(self, screen, name, content, **fields):
        return self.post(
            screen,
            table=(io.BytesIO(content if isinstance(content, bytes) else content.encode()), name),
            **fields,
        )

    def start(self, content, *responses, name="cubes.csv"):
        address = self.send("/upload", name, content).request.full_path
        return self.post(address, response=list(responses), name="cubes")

    def role(self, column, role, part="", **fields):
        return self.post(f"column?{urlencode({'column': column, 'part': part})}", role=role, **fields)

    @property
    def path(self):
        return self.project / f"config/studies/{self.name}.yaml"

    @property
    def file(self):
        return load_study(self.path, self.project.folder)

    @property
    def study(self):
        return self.file.study


@pytest.fixture
def visitor(tmp_path):
    """In an empty project."""
    return Visitor(tmp_path / "project")


@pytest.fixture
def cubes(visitor):
    """At the sheet of a small study."""
    Project.make(visitor.project.folder)
    visitor.get("sheet")
    return visitor


@pytest.fixture
def example(visitor):
    """Opens one of the shipped studies, which were written by hand."""

    def opened(name):
        for folder in ("config", "data"):
            shutil.copytree(CHECKOUT / folder, visitor.project / folder, dirs_exist_ok=True)
        visitor.name = name
        visitor.get("sheet")
        return visitor

    return opened
