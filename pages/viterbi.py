"""The Viterbi page: the Viterbi lattice, the forward algorithm and an HMM's state diagram."""

import streamlit as st

from seqcore import charts
from seqcore.charts.grid import MAX_UNFOLDED_LABELS
from seqcore.i18n import _
from seqcore.models.registry import get_algorithm
from seqlab.services import viterbi_quiz
from seqlab.ui.demo.demo_input import LAST_STEP, DemoInput, LanguageDefaults
from seqlab.ui.demo.model_options import has_lattice, list_model_names
from seqlab.ui.demo.views import show_introduction
from seqlab.ui.errors import display_input_errors

PATH_COUNTS = range(1, 6)
JOINT_PROBABILITY_EQUATION = (
    r"P(x, y) = \pi_{y_1} b_{y_1}(x_1) \textstyle\prod_{t>1} a_{y_{t-1} y_t}\, b_{y_t}(x_t)"
)


def format_recurrence(*, is_hmm: bool, is_forward: bool, use_log: bool) -> str:
    """Return the LaTeX recurrence of the forward algorithm if `is_forward`, or else of Viterbi.

    `is_hmm` selects an HMM's notation over a CRF's, and `use_log` selects the logarithmic form.
    """
    symbol = r"\alpha" if is_forward else r"\delta"
    previous_cell = rf"{symbol}_{{t-1}}(i)"
    transition = r"\log a_{ij}" if is_hmm else "t(i, j)"
    emission = r"\log b_j(x_t)" if is_hmm else "s(j, x, t)"
    if use_log:
        reduction = r"\log\textstyle\sum_i \exp" if is_forward else r"\max_i\,"
        return f"{symbol}_t(j) = {reduction}[{previous_cell} + {transition}] + {emission}"
    reduction = r"\textstyle\sum_i" if is_forward else r"\max_i"
    factors = r"a_{ij}\, b_j(x_t)" if is_hmm else rf"e^{{{transition}}}\, e^{{{emission}}}"
    return rf"{symbol}_t(j) = {reduction}\; {previous_cell}\, {factors}"


demo = DemoInput.show_header(
    _("Viterbi"),
    list_model_names(has_lattice, include_textbook=True),
    default_model="janet",
    chinese=LanguageDefaults("zh-seg:hmm", "研究生命的起源"),
    english=LanguageDefaults("en-xpos:hmm", "Janet will back the bill"),
)
metadata = demo.metadata
is_hmm = get_algorithm(metadata.algorithm).is_generative

introduction_container = st.container()  # filled later, because it depends on the controls
with st.container(horizontal=True, vertical_alignment="center"):
    is_forward = demo.show_switch("sum", {False: _("max"), True: _("sum")})
    use_log = demo.show_switch("log", {False: _("probability"), True: "log"}, default=not is_hmm)
    with st.popover(_("Overlays"), disabled=is_forward):
        path_count = st.select_slider(
            _("Best paths"),
            PATH_COUNTS,
            **demo.params.bind_widget("paths", 1, PATH_COUNTS, in_popover=True),
        )
        show_greedy_path = st.toggle(
            _("Greedy path"), **demo.params.bind_widget("greedy", False, in_popover=True)
        )
    demo.show_table_editor()
    is_quiz = st.toggle(_("Quiz"), **demo.params.bind_widget("quiz", False))
    show_diagram = False
    if is_hmm and len(metadata.labels) <= MAX_UNFOLDED_LABELS:
        show_diagram = st.toggle(_("State diagram"), **demo.params.bind_widget("diagram", False))
    constraints = demo.load_constraints()

equation = format_recurrence(is_hmm=is_hmm, is_forward=is_forward, use_log=use_log)
if show_diagram:
    equation = JOINT_PROBABILITY_EQUATION
    explanation = _(
        "Each circle is a hidden state, and each arrow shows a transition probability from table"
        " A. The box beside a state gives π, the probability of starting in that state, and B, the"
        " probability that the state emits each symbol."
    )
elif is_forward:
    explanation = _(
        "Each cell holds α, the sum over all paths that end with that label j at that position t."
        " A thicker line contributes more to the sum. Select a cell to see the terms of its sum."
    )
else:
    explanation = _(
        "Each cell holds δ, the score of the best path that ends with that label j at that position"
        " t. The cell’s arrow points to the previous label i on that path. Select a cell to compare"
        " the possible previous labels, or to pin its label so that every path must use it."
    )
with introduction_container:
    show_introduction(explanation, equation)


def plot_figure() -> charts.Figure:
    """Return the figure of the page's current inputs."""
    model, sentence = demo.load_model_and_sentence()
    if show_diagram:
        return charts.state_diagram(model, sentence)
    source = viterbi_quiz.QuizSource(
        model=demo.model_name,
        text=demo.text,
        tables=demo.tables,
        pins=constraints,
        log=use_log,
        summed=is_forward,
        paths=path_count,
        greedy=show_greedy_path,
    )
    return viterbi_quiz.plot_lattice(source, has_quiz=is_quiz)


# Only the last step of the lattice draws the overlays.
has_overlays = not is_forward and (path_count > 1 or show_greedy_path)
opens_at_end = has_overlays and not is_quiz and not show_diagram
with display_input_errors():
    demo.show_figure(plot_figure, initial_step=LAST_STEP if opens_at_end else 0)
