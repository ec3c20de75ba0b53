"""A read-only list of tagged sentences, which is the browser component ui/static/sentences.js."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from seqcore.i18n import _
from seqcore.text.annotations import overlaps_any
from seqcore.text.sentence import Sentence, Span, is_chinese
from seqlab.ui.components import LOW_CONFIDENCE_THRESHOLD, get_component
from seqlab.ui.tag_guide import TagGuide
from seqlab.ui.word_explanations import Explanation


class SentenceNote(NamedTuple):
    """What the list displays with one sentence."""

    label: str = ""  # before the sentence
    comment: str = ""  # below the sentence
    marked_spans: Sequence[Span] = ()  # Words that overlap these spans are highlighted.
    metadata: Mapping[str, str] = frozendict()  # below the comment


def show_sentences(
    sentences: Sequence[Sentence],
    guide: TagGuide,
    key: str,
    on_correct: Callable[[int], None] | None = None,
    notes: Sequence[SentenceNote] = (),
    labels: Sequence[str] = (),
    get_explanations: Callable[[Sentence], Sequence[Explanation]] = lambda _sentence: (),
) -> None:
    """Show the words of `sentences` with their tags and confidences, and a legend from `guide`.

    `key` is the Streamlit widget key. With `on_correct`, each sentence has a button that calls it
    with the sentence's index. With `notes`, one for each sentence, the list is compact and has no
    legend. `labels`, one for each sentence, are shown in a list without `notes`. Selecting a
    word shows links to the pages that `get_explanations` returns for its sentence.
    """
    row_notes = notes or list(map(SentenceNote, labels)) or [SentenceNote()] * len(sentences)
    data = {  # SentenceListData in ui/static/types.d.ts
        "rows": [
            _build_row(sentence, note, get_explanations(sentence))
            for sentence, note in zip(sentences, row_notes, strict=True)
        ],
        "guide": guide,
        "isCompact": bool(notes),
        "isCorrectable": on_correct is not None,
        "constants": {"lowConfidenceThreshold": LOW_CONFIDENCE_THRESHOLD},
        "strings": {
            "correct": _("Correct this sentence"),
            "confidence": _("{percent} confidence"),
            "explanationHelp": _("Select a word to see why."),
            "explanationNote": _("These pages leave out your corrections and word lists."),
            "confidenceHelp": _(
                "The bar under a word shows the model’s confidence. Confidence below"
                " {threshold:.0%} is also shown as a number.",
                threshold=LOW_CONFIDENCE_THRESHOLD,
            ),
        },
    }
    result = get_component("sentences")(
        key=key, data=json.dumps(data).encode(), on_correct_change=lambda: None
    )
    if on_correct and result["correct"] is not None:
        on_correct(result["correct"])


def _build_row(
    sentence: Sentence, note: SentenceNote, explanations: Sequence[Explanation]
) -> dict[str, object]:
    return {
        "isChinese": is_chinese(sentence.text),
        "text": sentence.text,
        "explanations": explanations,
        "words": [
            (token.text, token.tag or "", token.confidence, overlaps_any(span, note.marked_spans))
            for token, span in zip(sentence.tokens, sentence.spans, strict=True)
        ],
        "label": note.label,
        "comment": note.comment,
        "metadata": list(note.metadata.items()),
    }
