"""The Tag page: segment and tag pasted text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from db.schema import Project
from seqcore.i18n import N_, _
from seqcore.models.multilingual import LANGUAGE_FIELD, MultilingualPipeline, detect_languages
from seqcore.models.pipeline import Pipeline
from seqcore.models.standards import STANDARDS
from seqcore.text.language import Language
from seqcore.text.sentence import Sentence, Span
from seqcore.text.splitting import split_sentences
from seqlab.services import app_state
from seqlab.ui.choices import bind_choice
from seqlab.ui.downloads import show_download_menu
from seqlab.ui.home_links import show_home_links
from seqlab.ui.model_cards import show_model_card
from seqlab.ui.navigation import check_sentence_lengths, queue_for_correction
from seqlab.ui.paste_limit import check_paste_length
from seqlab.ui.pipelines import choose_pipelines
from seqlab.ui.project_menu import get_project_labels
from seqlab.ui.sentence_list import show_sentences
from seqlab.ui.session import get_current_user
from seqlab.ui.tag_guide import TagGuide, get_project_guide, get_tag_guide
from seqlab.ui.word_explanations import list_explanations

EXAMPLE_TEXT = "小林在图书馆研究生命的起源。研究生们明天要去参观南京市长江大桥。"
PAGE_SIZE = 100  # sentences
LANGUAGE_NAMES = frozendict(zh=N_("Chinese"), en=N_("English"))


class Analysis(NamedTuple):
    """The tagged sentences of the text, and what tagged them."""

    sentences: Sequence[Sentence]
    # The keys are the detected languages, or None alone if the user chose the standard.
    projects: Mapping[str | None, Project]
    pipelines: Sequence[Pipeline]  # one for each project, in the same order


def choose_project_name(*, is_owner: bool) -> str:
    """Draw the menu of standards, and return the selected name, or "" to detect the language.

    The menu also lists the custom projects if `is_owner` is true.
    """
    labels = {"": _("Detect the language")}
    if is_owner:
        labels |= get_project_labels()
    else:
        labels |= {name: _(standard.title) for name, standard in STANDARDS.items()}
    project_name: str = st.selectbox(
        _("Language and standard"),
        list(labels),
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=260,
        **bind_choice("tag-standard", labels),
    )
    return project_name


def choose_visible_sentences(sentences: Sequence[Sentence]) -> Sequence[Sentence]:
    """Return one page of `sentences`, drawing a menu of pages if there are several."""
    if len(sentences) <= PAGE_SIZE:
        return sentences
    message = _("Sentences {first} to {last} of {count}")

    def format_range(offset: int) -> str:
        last = min(offset + PAGE_SIZE, len(sentences))
        return message.format(first=offset + 1, last=last, count=len(sentences))

    offsets = range(0, len(sentences), PAGE_SIZE)
    offset = st.selectbox(
        _("Sentences to show"),
        offsets,
        format_func=format_range,
        label_visibility="collapsed",
        width=320,
        **bind_choice(f"page-of-{len(sentences)}", offsets),
    )
    return sentences[offset : offset + PAGE_SIZE]


def get_detected_language(sentence: Sentence) -> str | None:
    """Return the language that was detected for `sentence`, or None if the user chose it."""
    return sentence.metadata.get(LANGUAGE_FIELD)


def analyze_with_project(text: str, spans: Sequence[Span], project_name: str) -> Analysis:
    """Draw the options, and tag the sentences at `spans` of `text` as `project_name` does."""
    project = app_state.get_project(project_name)
    [pipeline] = choose_pipelines([project])
    return Analysis(pipeline.annotate(text, spans, confidence=True), {None: project}, [pipeline])


def analyze_by_language(text: str, spans: Sequence[Span]) -> Analysis:
    """Draw the options, and tag each sentence at `spans` of `text` in its detected language."""
    languages: list[Language] = detect_languages(text[start:end] for start, end in spans) or ["zh"]
    project_names: dict[Language, str] = {language: language for language in languages}
    option_row = st.container(horizontal=True, vertical_alignment="center", width="content")
    if "en" in project_names and st.toggle(
        _("Penn tags for English"), key="use-penn-tags", persist_state="session"
    ):
        project_names["en"] = "en-xpos"
    projects = list(map(app_state.get_project, project_names.values()))
    with option_row:
        pipelines = choose_pipelines(projects)
    model = MultilingualPipeline(dict(zip(project_names, pipelines, strict=True)))
    sentences = model.annotate(text, spans, confidence=True)
    return Analysis(sentences, dict(zip(project_names, projects, strict=True)), pipelines)


def send_to_editor(analysis: Analysis, sentences: Sequence[Sentence]) -> None:
    """Add each of `sentences` to its project in `analysis`, and open the first in the editor."""
    if not check_sentence_lengths([sentence.text for sentence in sentences]):
        return
    texts_by_language: dict[str | None, list[str]] = {}
    for sentence in sentences:
        texts_by_language.setdefault(get_detected_language(sentence), []).append(sentence.text)
    # The editor opens the project that is queued last.
    for language, texts in reversed(texts_by_language.items()):
        queue_for_correction(analysis.projects[language], texts)
    st.switch_page("pages/annotate.py")


def build_guide(analysis: Analysis, *, is_owner: bool) -> TagGuide:
    """Return the guide to the tags of `analysis`. A project's custom tags are for the owner."""
    guide: TagGuide = {}
    for project, pipeline in zip(analysis.projects.values(), analysis.pipelines, strict=True):
        task = pipeline.tagger.metadata.task
        if is_owner and task.conllu_column == project.conllu_column:
            guide |= get_project_guide(project)
        else:
            guide |= get_tag_guide(task)
    return guide


def show_result(analysis: Analysis, *, is_owner: bool) -> None:
    """Draw the sentences of `analysis`. Only the owner can send them to the editor."""
    visible_sentences = choose_visible_sentences(analysis.sentences)
    languages = map(get_detected_language, visible_sentences)
    labels = [_(LANGUAGE_NAMES[language]) for language in languages if language]

    def correct_sentence(index: int) -> None:
        send_to_editor(analysis, [visible_sentences[index]])

    guide = build_guide(analysis, is_owner=is_owner)
    on_correct = correct_sentence if is_owner else None
    explanations = dict(
        zip(analysis.projects, map(list_explanations, analysis.pipelines), strict=True)
    )
    show_sentences(
        visible_sentences,
        guide,
        "result",
        on_correct,
        labels=labels,
        get_explanations=lambda sentence: explanations[get_detected_language(sentence)],
    )
    # Among universal tags, the CoNLL-U writer finds the Penn tags itself.
    tasks = [pipeline.tagger.metadata.task for pipeline in analysis.pipelines]
    task = min(tasks, key=lambda task: task.conllu_column != "upos")
    with st.container(horizontal=True):
        is_clicked = is_owner and st.button(_("Correct these sentences"), icon=":material/edit:")
        show_download_menu(analysis.sentences, task, "tagged")
    if is_clicked:
        send_to_editor(analysis, analysis.sentences)


def show_model_cards(pipelines: Sequence[Pipeline]) -> None:
    """Draw an expander with the model card of each component of `pipelines`."""
    expander = st.expander(_("About the models"), on_change="rerun")
    if expander.open:
        for pipeline in pipelines:
            columns = expander.columns(len(pipeline.components))
            for column, component in zip(columns, pipeline.components, strict=True):
                with column:
                    show_model_card(component.metadata)


def show_page() -> None:
    """Draw the text box and the options, then the tagged sentences."""
    is_owner = get_current_user().is_owner
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(_("Tag"), anchor=False, width="content")
        st.text(
            _(
                "seqlab finds the words in a text and their parts of speech, shows how each"
                " algorithm decides, and learns from your corrections."
            ),
            width="stretch",
        )
    show_home_links(is_owner=is_owner)
    st.session_state.setdefault("text", EXAMPLE_TEXT)
    text = st.text_area(
        _("Chinese or English text"), key="text", height=96, persist_state="session"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        # The text box sends its value when it loses focus, so this button needs no handler.
        st.button(_("Tag it"), type="primary")
        project_name = choose_project_name(is_owner=is_owner)
        option_row = st.container(horizontal=True, vertical_alignment="center", width="content")
        is_line_mode = st.toggle(_("One sentence a line"), key="lines", persist_state="session")
    if not check_paste_length(text):
        return

    spans = split_sentences(text, lines=is_line_mode)
    with option_row:
        if project_name:
            analysis = analyze_with_project(text, spans, project_name)
        else:
            analysis = analyze_by_language(text, spans)
    if not spans:
        st.info(_("Type or paste some text above."))
        return
    show_result(analysis, is_owner=is_owner)
    show_model_cards(analysis.pipelines)


show_page()
