"""Time a user's actions in Chromium, from the input event to the last frame."""

from benchmarks.support.measurement import Cost, read_megabytes, reset_peak_memory
from tests.support.browser import BrowserUser

# Sets `window.elapsed` to a promise of the seconds from the next input event until the page is
# idle. The promise resolves once the page has been idle for 400 ms.
START_TIMER = """() => {
    let startTime;
    let lastBusyTime;
    for (const type of ["click", "keydown", "change"]) {
        addEventListener(type, (event) => {
            startTime = event.timeStamp;
            lastBusyTime = event.timeStamp;
        }, { capture: true });
    }
    const isBusy = () =>
        document.querySelector("[data-test-script-state]").dataset.testScriptState !== "notRunning"
        || document.querySelector("[data-testid=stFileChipIconSpinner]")
        // Only on the Train page does a progress bar mean that a job is running.
        || (location.pathname === "/train" && document.querySelector("[data-testid=stProgress]"))
        || [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
            .some((host) => host.shadowRoot?.querySelector("[aria-busy=true]"));
    window.elapsed = new Promise((resolve) => {
        let wasBusy = false;
        let lastPollTime = performance.now();
        const timer = setInterval(() => {
            const isBusyNow = isBusy();
            const now = performance.now();
            const wasBlocked = now - lastPollTime > 50;
            if (isBusyNow || wasBusy || wasBlocked) lastBusyTime = now;
            wasBusy = isBusyNow;
            lastPollTime = now;
            if (startTime && now - lastBusyTime > 400) {
                clearInterval(timer);
                resolve((lastBusyTime - startTime) / 1000);
            }
        }, 5);
    });
}"""


class TimedUser(BrowserUser):
    """A user whose actions return their `Cost`."""

    def time_action(self, action, *arguments):
        self.page.wait_for_timeout(100)
        reset_peak_memory(self.server.process.pid)
        self.page.evaluate(START_TIMER)
        action(*arguments)
        return Cost(self.page.evaluate("window.elapsed"), read_megabytes(self.server.process.pid))

    def open_and_wait(self, path):
        self.open_page(path)
        self.time_action(self.page.keyboard.press, "Shift")

    def time_typing(self, path, label, text, key="Enter"):
        self.open_and_wait(path)
        self.page.get_by_label(label).fill(text)
        return self.time_action(self.page.keyboard.press, key)

    def time_upload(self, path, file):
        self.open_and_wait(path)
        return self.time_action(self.page.locator("input[type=file]").first.set_input_files, file)

    def time_click(self, path, button):
        self.open_and_wait(path)
        return self.time_action(self.click_element, button)

    def time_view(self, path, view):
        self.open_and_wait(path)
        return self.time_action(self.select_view, view)
