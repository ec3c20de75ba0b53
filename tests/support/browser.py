"""Chromium, and a page object for one user of the app."""

import json
import os
import shutil
import time
from contextlib import closing

from playwright.sync_api import expect

from tests.support.server import HOST
lazy from db import sentences
lazy from db.database import Database
lazy from seqcore.text.sentence import is_chinese
lazy from seqcore.text.splitting import split_sentences
lazy from seqlab.services import project_management

# The headless shell comes first, because it opens a page with a third less CPU time.
CHROMIUM_NAMES = "chromium-headless-shell chromium chromium-browser google-chrome chrome".split()
# The full browser would render its address bar as two more pages for each user.
DISABLED_FEATURES = (
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "PreloadTopChromeWebUI",
    "InitialWebUI",
    "WebUIReloadButton",
    "SpareRendererForSitePerProcess",
)
# A test's page is too short-lived to gain from V8's optimizing compilers. The next page load reuses
# the bytecode, unless V8 has flushed it or ScriptStreaming parses the script again.
CPU_SAVING_ARGUMENTS = (
    "--js-flags=--max-opt=1 --no-flush-bytecode --min-semi-space-size=32",
    f"--disable-features={','.join([*DISABLED_FEATURES, 'ScriptStreaming', 'RenderDocument'])}",
    "--disable-gpu",
    "--process-per-site",  # a second tab shares the first tab's bytecode
)
OFFLINE_ARGUMENT = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
TIMEOUT_MILLISECONDS = 45_000  # only a failing test waits this long, or one on a busy machine
COMPILE_TIMEOUT_MILLISECONDS = 120_000  # for a step that may wait for kernels to compile
POLL_INTERVAL_MILLISECONDS = 30
WORD_SELECTOR = ".words:not(.conflict *) > .word"
RUNNING_APP_SELECTOR = "[data-test-script-state=running]"
# An expander clips and scrolls its content while it opens, and ignores `prefers-reduced-motion`.
SKIP_ANIMATIONS_SCRIPT = """{
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (keyframes, options) {
        return animate.call(this, keyframes, { ...options, duration: 0 });
    };
}"""


def find_chromium():
    """Return SEQLAB_CHROMIUM, or else the path of a Chromium on PATH, or else None."""
    installed_paths = filter(None, map(shutil.which, CHROMIUM_NAMES))
    return os.environ.get("SEQLAB_CHROMIUM") or next(installed_paths, None)


def launch_browser(playwright, *, is_for_tests=False):
    """Return a headless Chromium that `playwright` controls.

    With `is_for_tests`, the browser reaches only `HOST`, and its timings differ from a user's.
    """
    arguments = [f"--disable-features={','.join(DISABLED_FEATURES)}"]
    if is_for_tests:
        arguments = [*CPU_SAVING_ARGUMENTS, OFFLINE_ARGUMENT]
    return playwright.chromium.launch(executable_path=find_chromium(), args=arguments)


def create_stable_page(context):
    """Return a new page of `context`, on which no element moves during an action.

    A click is lost if its target moves between the press and the release. The page therefore has
    no animations, and each action and assertion waits until Streamlit's current rerun has ended.
    """
    page = context.new_page()
    page.emulate_media(reduced_motion="reduce")
    page.add_init_script(SKIP_ANIMATIONS_SCRIPT)
    # After it calls the handler, Playwright waits until the locator is hidden.
    page.add_locator_handler(page.locator(RUNNING_APP_SELECTOR), lambda: None)
    return page


def format_annotation(text, annotation_json):
    """Return the stored annotation `annotation_json` of `text` as "word/TAG word/TAG"."""
    spans = json.loads(annotation_json)
    return " ".join(f"{text[start:end]}/{tag}" for start, end, tag, *_form in spans)


def _remove_whitespace(text):
    return "".join(text.split())


class BrowserUser:
    """One user of `server`, in the Playwright `page`."""

    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.editor = page.locator(".editor")

    def open_page(self, path=""):
        """Load the app's page at `path`, and wait for its heading."""
        self.page.goto(f"{self.server.url}/{path}")
        self.page.locator("h1").wait_for(timeout=COMPILE_TIMEOUT_MILLISECONDS)

    def click_element(self, name, role="button"):
        """Click the first element with the accessible `name` and `role`."""
        self.page.get_by_role(role, name=name).first.click()

    def select_menu_page(self, menu_title, page_title):
        """Open the navigation menu called `menu_title`, and follow its link to `page_title`."""
        self.page.get_by_test_id("stTopNav").get_by_role("button", name=menu_title).click()
        self.click_element(page_title, "menuitem")

    def select_view(self, name):
        """Select the view called `name` in the page's view switch."""
        self.page.locator("[class*=st-key-view]").get_by_text(name, exact=True).click()

    def select_option(self, label, option, query=""):
        """Select `option` in the select box called `label`.

        A long list draws only some options, so `query` filters it. `option` may then be partial.
        """
        select_box = self.page.get_by_role("combobox", name=label, exact=True).first
        # A scroll event closes the list, so the scrolling must end before the click.
        select_box.hover()
        select_box.click()
        if query:
            select_box.fill(query)
        self.page.get_by_role("option", name=option, exact=not query).first.click()

    def tag_text(self, text):
        """Submit `text` on the Tag page, and wait for its words."""
        self.open_page()
        self.page.locator(".word").first.wait_for()
        self.page.get_by_label("Chinese or English text").fill(text)
        self.click_element("Tag it")
        self.wait_for_text(text)

    def wait_for_text(self, text):
        """Wait until the displayed words spell `text`, ignoring white space."""
        deadline = time.monotonic() + TIMEOUT_MILLISECONDS / 1000
        while True:
            displayed_text = _remove_whitespace("".join(self.get_words()))
            if displayed_text == _remove_whitespace(text):
                return
            assert time.monotonic() < deadline, f"expected {text!r}, got {displayed_text!r}"
            self.page.wait_for_timeout(POLL_INTERVAL_MILLISECONDS)

    def correct_text(self, text):
        """Send `text` from the Tag page to the editor, and wait for the editor."""
        self.tag_text(text)
        self.click_element("Correct these sentences")
        self.wait_until_idle()

    def open_editor(self, text):
        """Add the sentences of `text` to the project of their language, and open its editor.

        This takes half the time of `correct_text`, which also draws the Tag page twice.
        """
        texts = [text[start:end] for start, end in split_sentences(text)]
        project_name = "zh" if is_chinese(text) else "en"
        with closing(Database(self.server.data_directory)) as database:
            project = project_management.get_standard_project(database, project_name)
            sentences.add_sentences(database, project.id, texts)
        self.open_page(f"annotate?project={project_name}")
        self.wait_until_idle()

    def wait_until_idle(self):
        """Wait until the editor's command queue is empty."""
        expect(self.editor).to_have_attribute(
            "aria-busy", "false", timeout=COMPILE_TIMEOUT_MILLISECONDS
        )

    def press_keys(self, *keys):
        """Press `keys` without a delay between them, and then wait for the editor."""
        for key in keys:
            self.page.keyboard.press(key)
        self.wait_until_idle()

    def get_words(self, selector=WORD_SELECTOR):
        """Return the text of each displayed word that matches the CSS `selector`."""
        return self.page.locator(f"{selector} .text").all_text_contents()

    def get_tagged_text(self):
        """Return the displayed words as "word/TAG word/TAG"."""
        tags = self.page.locator(f"{WORD_SELECTOR} .tag").all_text_contents()
        return " ".join(f"{word}/{tag}" for word, tag in zip(self.get_words(), tags, strict=True))

    def get_saved_annotations(self, text):
        """Return each stored annotation of the sentence `text`, oldest first."""
        rows = self.server.query_database(
            "SELECT answer FROM corrections JOIN sentences ON sentences.id = sentence_id"
            " WHERE text = ? ORDER BY corrections.id",
            text,
        )
        return [format_annotation(text, annotation_json) for (annotation_json,) in rows]
