"""A headless browser for tests: Chromium, or Firefox if IOC_TEST_BROWSER is "firefox".

    with browser.Browser() as page:
        page.open(path.as_uri())
        page.click("#tab-problems")
        page.press("ArrowDown")
        assert page.run("document.title") == "..."
        assert not page.errors
"""

import os

from .chromium import Chromium
from .firefox import Firefox

NAME = os.environ.get("IOC_TEST_BROWSER", "chromium")
Browser = {"chromium": Chromium, "firefox": Firefox}[NAME]
find = Browser.find
