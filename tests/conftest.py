import pytest
from hypothesis import HealthCheck, settings
from projects import EVERY_FORMAT, Project

# The same examples on every machine, however busy it is.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    """A study in every format. Tests must copy what they change."""
    project = Project.make(
        tmp_path_factory.mktemp("full"),
        EVERY_FORMAT,
        exclude=[{"row": 7, "reason": "honeycombed"}],
        criteria={"ser": 2},
        date="2024-05-06",
        author="The author",
    )
    project.build()
    return project


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """A study in HTML alone, which is quick to verify."""
    project = Project.make(tmp_path_factory.mktemp("plain"))
    project.build()
    return project


@pytest.fixture(scope="session")
def bundled(tmp_path_factory):
    project = Project.make(
        tmp_path_factory.mktemp("bundled"), ["html", "bundle"], exclude=[{"row": 7, "reason": "honeycombed"}]
    )
    project.build()
    return project
