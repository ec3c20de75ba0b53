"""The HMM page: estimation by counting, decoding, forward-backward and Baum-Welch."""

import streamlit as st

from seqcore import charts
from seqcore.explain.hmm_counting import estimate_hmm
from seqcore.explain.hmm_tables import UNKNOWN_SYMBOL, HmmTables
from seqcore.i18n import _
from seqlab.ui.demo.hmm_input import show_hmm_header
from seqlab.ui.demo.views import View, show_introduction
from seqlab.ui.errors import display_input_errors

demo = show_hmm_header()
row = rf"\text{{{_('row')}}}"
column = rf"\text{{{_('column')}}}"
views = {
    "counts": View(
        _("Count"),
        _(
            "A hidden Markov model (HMM) picks each tag from the previous tag, and each word from"
            " its tag. Step through the tagged corpus to see its counts C become the probabilities"
            " π, A and B. λ is a small extra count, and K is the number of cells in a row."
        ),
        rf"P({column} \mid {row}) = \frac{{C({row}, {column}) + \lambda}}{{C({row}) + \lambda K}}",
    ),
    "decode": View(
        _("Decode"),
        _(
            "The Viterbi algorithm tags the sentence with the counted tables. δ is the probability"
            " of the best path to tag j at word t. From table A, a is the probability that j"
            " follows tag i; from table B, b is the probability that j emits the word x."
        ),
        r"\delta_t(j) = \max_i\; \delta_{t-1}(i)\, a_{ij}\, b_j(x_t)",
    ),
    "forward": View(
        _("Forward α"),
        _(
            "α is the probability of the words up to word t, with tag j there, summed over all"
            " earlier tags i. As in decoding, a comes from table A, and b from table B for the"
            " word x. The last sum is Z, the probability of the sentence."
        ),
        r"\alpha_t(j) = \textstyle\sum_i \alpha_{t-1}(i)\, a_{ij}\, b_j(x_t)",
    ),
    "backward": View(
        _("Backward β"),
        _(
            "β is the probability of everything after word t, given tag i there, so the lattice"
            " fills from the right. For each next tag j, a is P(j | i) from table A, and b is the"
            " probability that j emits the next word x, from table B."
        ),
        r"\beta_t(i) = \textstyle\sum_j a_{ij}\, b_j(x_{t+1})\, \beta_{t+1}(j)",
    ),
    "posterior": View(
        "α · β / Z",
        _(
            "α covers the paths into a cell and β the paths out of it, so α · β covers all paths"
            " through it. Dividing by Z, the probability of the sentence, gives γ: the probability"
            " that word t has tag j."
        ),
        r"\gamma_t(j) = \alpha_t(j)\, \beta_t(j) / Z",
    ),
    "baum-welch": View(
        "Baum-Welch",
        _(
            "Baum-Welch learns from the sentence and more untagged text. The E (expectation) step"
            " counts each tag by its probability γ. The M (maximisation) step turns those counts C"
            " into new tables. Watch L, the probability of the text."
        ),
        rf"P({column} \mid {row}) \leftarrow \frac{{C({row}, {column})}}{{C({row})}}",
    ),
}


def create_figure(view_name: str, tables: HmmTables) -> charts.Figure:
    """Return the figure of the view `view_name`. `tables` is the HMM of the corpus."""
    match view_name:
        case "counts":
            return charts.plot_hmm_counts(demo.corpus, demo.smoothing)
        case "baum-welch":
            sentences = [demo.split_sentence(tables), *demo.split_untagged(tables)]
            return charts.plot_baum_welch(tables, sentences)
        case "backward":
            return charts.plot_backward(*demo.load_model_and_sentence())
        case "posterior":
            return charts.plot_forward_backward(*demo.load_model_and_sentence())
        case _:
            model, words = demo.load_model_and_sentence()
            return charts.viterbi(model, words, demo.constraints, summed=view_name == "forward")


def show_unknown_words(tables: HmmTables) -> None:
    """Name the words of the sentence that have no column in `tables`."""
    unknown_words = tables.list_unknown_words(demo.split_sentence(tables))
    if unknown_words:
        message = _("Not in the corpus, and so read as {symbol}: {words}")
        st.text(message.format(symbol=UNKNOWN_SYMBOL, words=" · ".join(unknown_words)))


with st.container(horizontal=True, vertical_alignment="center"):
    view_name = demo.show_view_switch(views)
    if view_name in {"decode", "forward"}:
        demo.load_constraints()
show_introduction(views[view_name].explanation, views[view_name].equation)

with display_input_errors():
    tables = estimate_hmm(demo.corpus, demo.smoothing)
    demo.show_figure(lambda: create_figure(view_name, tables))
    if view_name not in {"counts", "baum-welch"}:
        show_unknown_words(tables)
