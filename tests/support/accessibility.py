"""Check a page by keyboard, and with axe-core, which `npm install` provides."""

import os
import warnings
from pathlib import Path

import pytest

_AXE_PATH = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_RUN_SCRIPT = """async (selector) => {
    const { violations } = await axe.run(selector, { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
# Lists the visible elements in components that react to a click, and that no key can focus.
_LIST_MOUSE_ONLY_SCRIPT = """(elements) => elements
    .filter((element) => element.getRootNode() instanceof ShadowRoot)
    .filter((element) => element.onclick || element.matches("a, button, input, select"))
    .filter((element) => element.checkVisibility() && !element.disabled)
    .filter((element) => element.tabIndex < 0 && !element.closest("[role=application]"))
    .filter((element) => !element.parentElement?.querySelector("[tabindex='0']"))
    .map((element) => `Tab does not reach ${element.outerHTML.slice(0, 100)}`)"""


def find_serious_violations(page, selector="html"):
    """Return a message for each serious or critical violation inside `selector` on `page`."""
    if not _AXE_PATH.is_file():
        # Skipping would also omit the assertions that follow in the same test.
        report_missing = pytest.fail if os.environ.get("CI") else warnings.warn
        report_missing("accessibility is not checked, because axe-core is missing; run npm install")
        return []
    page.evaluate(_AXE_PATH.read_text("utf-8"))
    return page.evaluate(_RUN_SCRIPT, selector)


def find_unreachable_controls(page):
    """Return a message for each control in the components of `page` that is not in the tab order.

    A group of controls needs one tab stop. The editor has its own key for each of its controls.
    """
    return page.locator(".root :not(svg *)").evaluate_all(_LIST_MOUSE_ONLY_SCRIPT)
