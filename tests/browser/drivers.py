"""Three browsers, through Selenium: Playwright drives only its own builds of Firefox and WebKit."""

import os
import subprocess
from contextlib import contextmanager
from shutil import which

import pytest
from selenium import webdriver

from tests.browser.lab import QUIET


def program(*names):
    return next(filter(None, map(which, names)), None) or pytest.skip(f"{names[0]} is not on PATH.")


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("google-chrome", "chromium")
    for argument in ["--headless", *QUIET, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    server = program("WebKitWebDriver")
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no graphics card to do it
            service = webdriver.WebKitGTKService(server, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()
