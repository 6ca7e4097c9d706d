import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is installed, as in CI, a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("PCALAB_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"PCALAB_NO_SKIPS is set, but this test was skipped: {report.longrepr}"
    return report
