import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A developer's own DAT files must not reach the tests.
os.environ.pop("PORTALSPACE_DATS", None)
# Otherwise each process that a test starts would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True, scope="session")
def _failures_are_saved_outside_the_checkout(tmp_path_factory):
    os.environ.setdefault("PORTALSPACE_FAILURES", str(tmp_path_factory.mktemp("failures")))
