import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

collect_ignore = ["minicourse", "formats/v1", "formats/v2", "lti/open_edx.py"]
# Several share one module name, which the search for doctests would refuse.
collect_ignore_glob = ["*conftest.py"]

settings.register_profile(
    "quick",
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "50")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit it.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Nearly all that collecting the tests makes is there to stay, so a search for garbage finds none.
gc.set_threshold(100_000)

# These folders have the longest files. One of them that started last would leave a core idle.
FIRST = ("platforms", "product", "terms", "integrations", "lti", "web", "course", "workflows")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    ranks = {folder: rank for rank, folder in enumerate(FIRST)}
    items.sort(key=lambda item: ranks.get(item.path.parent.name, len(FIRST)))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    from plans import Judge

    judge = Judge(tmp_path_factory.mktemp("judge"))
    with judge.worker:
        yield judge
