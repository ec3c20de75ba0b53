"""The Sentences and Progress views, after flags, conflicts and splits."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from db import sentences
from db.database import Database
from seqlab.services import project_management
from tests.support.projects import OTHER_ANNOTATION, SHOP_ANNOTATION, SHOP_TEXT, ProjectDriver


@pytest.fixture(scope="module", autouse=True)
def store_project(server):
    """Store a saved sentence with a flag and a conflict, and another that is saved and split."""
    with closing(Database(server.data_directory)) as database:
        driver = ProjectDriver(database, project_management.get_standard_project(database, "zh"))
        driver.import_text(f"{SHOP_TEXT}\n你好再见")
        sentences.set_flag(database, 1, is_flagged=True)
        driver.save_annotation(SHOP_ANNOTATION, 1)
        driver.save_annotation(OTHER_ANNOTATION, 1, parent_uid=None)
        driver.save_annotation([(0, 2, "INTJ"), (2, 4, "INTJ")], 2)
        driver.split_sentence(2, 2)


@pytest.mark.parametrize(
    ("locale", "summary", "conflict_label", "row_label", "progress_title"),
    [
        ("en-GB", "3 of 3 sentences done", "Conflicts (1)", "corrected · flagged", "Progress"),
        ("zh-CN", "已完成 3 / 3 句", "冲突（1）", "已修改 · 已标记", "进展"),
    ],
    ids=["en", "zh"],
)
def test_the_views_show_flags_conflicts_and_split_sentences(
    create_user, locale, summary, conflict_label, row_label, progress_title
):
    user = create_user(locale)
    page = user.page
    user.open_page("annotate?project=zh&view=sentences")
    expect(page.get_by_text(summary)).to_be_visible()
    rows = page.locator(".compact")
    expect(rows).to_have_count(3)
    page.get_by_text(conflict_label).click()
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text(row_label)

    user.select_view(progress_title)
    totals = page.get_by_test_id("stMetricValue")
    expect(totals.nth(0)).to_have_text("3")
    expect(totals.nth(1)).to_have_text("5")
