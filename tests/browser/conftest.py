import pytest

from tests.browser.lab import NoChromium, chromium, running_lab


# Playwright keeps an event loop running, which must be gone before other files call asyncio.run.
@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except NoChromium as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with running_lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab
        assert lab.outside_requests == []
