"""The course in the app and as an exported site, and figures that are saved as HTML."""

import pytest
from playwright.sync_api import expect

from seqcore.i18n import LANGUAGES
from seqlab.course.export import export_course
from seqlab.course.sources import BUILT_IN_DIRECTORY, read_course
from tests.support.accessibility import find_serious_violations
from tests.support.browser import COMPILE_TIMEOUT_MILLISECONDS, create_stable_page
from tests.support.figures import FigurePage

PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
MAX_SITE_BYTES = 15_000_000
# Each language is read on another screen, so that two passes cover both screens and both themes.
CONTEXT_OPTIONS = {
    "en": {"viewport": PROJECTOR, "color_scheme": "light"},
    "zh": {"viewport": PHONE, "color_scheme": "dark"},
}
# Submits each question's own answer, and returns the outcomes.
ANSWER_SCRIPT = """(forms) => forms.map((form) => {
    form.elements.answer.value = form.dataset.answer;
    form.requestSubmit();
    return form.querySelector(".explanation").hidden ? "unexplained" : form.dataset.outcome;
})"""
# Sends End to each figure, and returns whether its chart changed, unless it has only one step.
STEP_SCRIPT = """(roots) => Promise.all(roots.map(async (root) => {
    const waitUntilIdle = async () => {
        while (root.ariaBusy !== "false") await new Promise(requestAnimationFrame);
    };
    await waitUntilIdle();
    const chart = root.querySelector(".chart svg");
    const firstStep = chart.innerHTML;
    root.dispatchEvent(new KeyboardEvent("keydown", { key: "End" }));
    await waitUntilIdle();
    const hasChanged = chart.innerHTML !== firstStep || root.querySelector(".step-controls").hidden;
    return hasChanged && chart.textContent !== "";
}))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return export_course(BUILT_IN_DIRECTORY, tmp_path_factory.mktemp("我的 site")).parent


@pytest.fixture
def create_offline_page(browser):
    """Return a factory of pages without a network. A script error or a request fails the test."""
    contexts = []
    errors = []

    def record_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            errors.append(request.url)

    def create_page(**context_options):
        context = browser.new_context(offline=True, **context_options)
        contexts.append(context)
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("request", record_request)
        return create_stable_page(context)

    yield create_page
    for context in contexts:
        context.close()
    assert errors == []


def get_title(page):
    """Return the visible title. Streamlit keeps the previous one, hidden, during a rerun."""
    return page.get_by_role("heading", level=1)


def read_every_chapter(page, language, page_selector):
    """Follow the links from the contents through each chapter, and yield after using each."""
    index, *chapters = read_course(BUILT_IN_DIRECTORY, language).values()
    page.locator(".chapter-list a").first.click()
    for chapter, next_chapter in zip(chapters, [*chapters[1:], index], strict=True):
        expect(get_title(page)).to_have_text(chapter.title)
        expect(get_title(page)).to_be_in_viewport()
        next_link = page.locator(f".chapter-list a[data-chapter={next_chapter.name}]:only-child")
        next_link.wait_for(timeout=COMPILE_TIMEOUT_MILLISECONDS)
        figures = page.locator(".figure-player")
        expect(figures).to_have_count(chapter.body.count("::: figure"))
        assert all(figures.evaluate_all(STEP_SCRIPT)), chapter.name
        assert set(page.locator(".question").evaluate_all(ANSWER_SCRIPT)) == {"correct"}
        assert page.locator(page_selector).evaluate("(e) => e.scrollWidth <= e.clientWidth")
        yield chapter
        next_link.click()
    expect(get_title(page)).to_have_text(index.title)


def test_the_site_is_small(site):
    assert sum(path.stat().st_size for path in site.iterdir()) < MAX_SITE_BYTES


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_chapter_works_offline_and_is_accessible(create_offline_page, site, language):
    page = create_offline_page(**CONTEXT_OPTIONS[language])
    page.goto((site / "index.html").as_uri())
    if language == "zh":
        page.get_by_role("link", name="中文").click()
    for chapter in read_every_chapter(page, language, "html"):
        # The check is slow, and a chapter's markup is the same in both languages.
        if chapter.number % 2 == (language == "en"):
            assert find_serious_violations(page) == [], chapter.name
    assert find_serious_violations(page) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_chapter_works_in_the_app(create_user, language):
    user = create_user(**CONTEXT_OPTIONS[language])
    user.open_page(f"course?lang={language}")
    for chapter in read_every_chapter(user.page, language, "[data-testid=stMain]"):
        assert f"chapter={chapter.name}" in user.page.url
        if chapter.name == "viterbi":
            assert find_serious_violations(user.page, "[data-testid=stMain]") == []


def test_the_chapter_and_its_answers_survive_back_reload_and_the_language_switch(user):
    page = user.page
    user.open_page("course?chapter=missing")
    user.click_element("The Viterbi algorithm", "link")
    answer = page.locator(".question input").first
    answer.fill("0.06")
    user.click_element("2. Evaluation", "link")
    expect(get_title(page)).to_have_text("Evaluation")
    expect(get_title(page)).to_be_focused()
    page.go_back()
    expect(answer).to_have_value("0.06")
    page.get_by_text("中文", exact=True).click()
    expect(get_title(page)).to_have_text("维特比算法")
    page.reload()
    expect(get_title(page)).to_have_text("维特比算法")
    expect(answer).to_have_value("0.06")


def test_a_chapter_works_by_keyboard_alone(create_offline_page, site):
    page = create_offline_page()
    page.goto((site / "dictionaries.html").as_uri())
    figure = page.locator(".figure-player").first
    expect(figure).to_have_attribute("aria-busy", "false")

    def move_focus(locator):
        for _press in range(100):
            page.keyboard.press("Tab")
            if locator.evaluate("(element) => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {locator}")

    def press_keys(*keys):
        for key in keys:
            page.keyboard.press(key)

    prediction = page.locator(".predict").first
    move_focus(prediction.get_by_role("radio").first)
    press_keys("Space", "Enter")
    expect(prediction.get_by_role("status")).to_contain_text("The answer: 研究生")
    move_focus(figure)
    press_keys("ArrowRight")
    expect(figure.locator(".caption")).to_contain_text("2/")

    exercise = page.locator(".exercise").first
    move_focus(exercise.get_by_role("textbox"))
    for key, expected_verdict in [("End", "first"), ("x", "Type a number"), ("8", "not right")]:
        press_keys("Backspace", key, "Enter")
        expect(exercise.get_by_role("status")).to_contain_text(expected_verdict)
        expect(exercise.locator(".explanation")).to_be_hidden()
    press_keys("Tab", "Tab", "Enter")
    expect(exercise.get_by_role("status")).to_have_text("The answer: 16")
    expect(exercise.locator(".explanation")).to_be_visible()


def test_a_saved_figure_opens_at_its_step_and_keeps_text_as_text(
    user, create_offline_page, tmp_path
):
    words = ["</script>", "<!--<script>", "<img>", "$&"]
    corpus = " ".join(f"{word}/X" for word in words)
    figure = FigurePage(user, "hmm", view="decode", corpus=corpus, text=" ".join(words))
    figure.press_keys("ArrowRight")
    path = tmp_path / "figure.html"
    path.write_bytes(figure.download_file("HTML"))

    page = create_offline_page()
    page.goto(path.as_uri())
    caption = page.locator(".caption")
    expect(caption).to_contain_text(f"2/10 Recursion: score each label of “{words[1]}”")
    page.locator(".figure-player").press("ArrowLeft")
    expect(caption).to_contain_text(words[0])
    expect(page.locator(".chart")).to_contain_text("$&")
    expect(page.locator(".saved-explanation")).to_contain_text("Viterbi")
    expect(page.locator("img")).to_have_count(0)
    expect(page.get_by_role("button", name="Pin")).to_have_count(0)


def test_a_presented_figure_fits_the_screen_with_larger_text_and_steps(create_user):
    user = create_user(viewport=PROJECTOR)
    figure = FigurePage(user, "viterbi", model="ice-cream")
    title = figure.panel.locator(".panel-title")
    height = title.bounding_box()["height"]
    user.click_element("Present")
    expect(figure.root.get_by_role("button", name="SVG")).to_be_hidden()
    expect(figure.root).to_be_focused()
    user.page.keyboard.press("PageDown")
    expect(figure.root.locator(".caption")).to_contain_text("2/")
    expect(figure.panel).to_be_in_viewport(ratio=0.999)
    assert title.bounding_box()["height"] > height
    user.click_element("Stop presenting")
    expect(figure.root.get_by_role("button", name="SVG")).to_be_visible()


def test_the_home_page_leads_to_a_words_cell_and_to_the_course(create_user):
    user = create_user(viewport=PROJECTOR)
    page = user.page
    user.tag_text("𠮷 猫 狗")
    page.locator(".word").first.press("ArrowRight")
    page.keyboard.press("Enter")
    assert find_serious_violations(page, ".st-key-result") == []
    with page.expect_popup() as popup:
        user.click_element("Lattice", "link")
    expect(popup.value.locator(".panel-title")).to_contain_text("猫 · S")
    user.click_element("Teach a class")
    expect(page.get_by_text("seqlab app --classroom")).to_be_visible()
    page.keyboard.press("Escape")
    text_box = page.get_by_label("Chinese or English text")
    text_box.fill("not submitted")
    user.click_element("Learn how it works")
    expect(get_title(page)).to_have_text("Sequence labelling, step by step")
    user.click_element("Tag", "link")
    expect(text_box).to_have_value("not submitted")
