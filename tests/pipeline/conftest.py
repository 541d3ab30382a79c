import pytest
from projects import Project


@pytest.fixture(autouse=True)
def undated(monkeypatch):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("built"))
    project.build()
    return project


@pytest.fixture
def built(built_once, tmp_path):
    """A project of its own whose report is up to date."""
    return built_once.copy(tmp_path / "lab's {new} project")


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project that is not built, as the working directory."""
    made = Project.make(tmp_path / "project")
    monkeypatch.chdir(made.folder)
    return made
