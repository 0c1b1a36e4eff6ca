import os
import signal
import sys
from contextlib import ExitStack

import pytest
import warm
from hypothesis import HealthCheck, settings

collect_ignore = ["minicourse", "formats/v1", "formats/v2"]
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


def pytest_configure(config):
    if sys.platform == "linux":
        warm.install()
        if not hasattr(config, "workerinput"):  # The processes of xdist share them.
            stack = ExitStack()
            stack.enter_context(warm.nurseries())
            config.add_cleanup(stack.close)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Keep a test that is marked `cold` or `full` from the nurseries, and its fixtures too."""
    with pytest.MonkeyPatch.context() as patch:
        if item.get_closest_marker("cold") or item.get_closest_marker("full"):
            patch.delenv(warm.FOLDER, raising=False)
        return (yield)


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    from plans import Judge

    judge = Judge(tmp_path_factory.mktemp("judge"))
    with judge.worker:
        yield judge
