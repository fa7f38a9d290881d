"""A stock Firefox, driven by Mozilla's Marionette. Playwright drives only a build of its own."""

import gc
from contextlib import contextmanager

from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

_PREFERENCES = {
    # Marionette turns off telemetry and updates. With no names, nothing else is reached.
    "network.dns.disabled": True,
    "gfx.webrender.all": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
_FIND = """
const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(
  (each) => each.checkVisibility() && each.textContent.includes(text));
"""
_FAULTS = """
const faults = Services.console.getMessageArray().filter((said) =>
  said instanceof Ci.nsIScriptError && said.flags === said.errorFlag
  && said.sourceName.startsWith("http://127.0.0.1:"));
Services.console.reset();
return faults.map((said) => said.message);
"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, script, *arguments):
        """What a script returns, once that is something."""
        wait = Wait(self.driver, 60, 0.1, errors.JavascriptException)
        return wait.until(
            lambda _: self.driver.execute_script(script, arguments), message=f"{script} {arguments}"
        )

    def find(self, selector, text=""):
        """The first visible element that holds the text, once there is one."""
        return self.until(_FIND, selector, text)

    def click(self, selector, text=""):
        self.until("return !document.querySelector('.waiting')")  # or things may yet move
        self.find(selector, text).click()

    def choose_file(self, path):
        self.find("[type=file]")
        self.driver.find_element(By.CSS_SELECTOR, "[type=file]").send_keys(str(path))

    def faults(self):
        """The page's script errors and breaches of its security policy, since the last call."""
        with self.driver.using_context("chrome"):
            return self.driver.execute_script(_FAULTS)


@contextmanager
def launched(program, folder):
    (downloads := folder / "downloads").mkdir()
    driver = Marionette(
        bin=program,
        app="fxdesktop",
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs=_PREFERENCES | {"browser.download.dir": str(downloads)},
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=800)
        yield Firefox(driver, downloads)
    finally:
        driver.cleanup()
        driver.instance = None
        gc.collect()  # the profile's finalizer fails if it is left until Python exits
