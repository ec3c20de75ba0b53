"""A student's selected work changes only when the student changes it."""

from streamlit.testing.v1 import AppTest

from db.classroom.schema import Assignment

SCRIPT = """
import streamlit as st
from seqlab.ui.classroom.student_work import choose_work
st.text(choose_work("Assignment", "assignment", st.session_state["newest-first"]).uid)
"""


def test_new_work_waits_for_a_click(monkeypatch):
    # The component that writes the URL needs a browser.
    monkeypatch.setattr("seqlab.ui.url_menus.get_component", lambda _name: dict)
    first, second = (Assignment(uid=uid, title="title", state="open") for uid in ("1", "2"))
    app = AppTest.from_string(SCRIPT, default_timeout=60)
    app.session_state["newest-first"] = [first]
    assert not app.run().button
    app.session_state["newest-first"] = [second, first]
    assert app.run().text[0].value == "1"
    assert app.button[0].click().run().text[0].value == "2"
    assert not app.button
