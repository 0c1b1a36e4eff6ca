import os
import signal

import pytest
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


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    from plans import Judge

    judge = Judge(tmp_path_factory.mktemp("judge"))
    with judge.worker:
        yield judge
