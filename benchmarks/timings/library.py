"""Time the Python library. Each call runs in a forked process, and memory is what the call adds."""

import gc
import io
import multiprocessing
import os
import statistics
from functools import partial

import pyarrow as pa

import seqcore
from benchmarks.formats import READ_ONLY_WRITERS
from benchmarks.support.measurement import Cost, read_megabytes, reset_peak_memory, time_call
from benchmarks.timings.inputs import (
    CORPUS_SIZES,
    SENTENCE_LENGTHS,
    SMALL_CORPUS_SIZES,
    TEXT_SIZES,
    Sizes,
)
from seqcore import Decoding, Learner, Options, charts, load
from seqcore.features.lexicon import jieba_lexicon
from seqcore.formats import FORMATS, WRITABLE_FORMATS, stream
from seqcore.spacy_tokenizer import create_pipeline

TITLE = "Python"
MAX_REPEAT_COUNT = 5
TIME_BUDGET_SECONDS = 0.2


def measure_call(build_input, function, warm_up_size, size):
    """Return the cost of `function(build_input(size))`, after a call that loads what it needs."""
    warm_up_input = build_input(warm_up_size)
    timed_input = build_input(size)
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()

    def run_in_child():
        gc.freeze()
        function(warm_up_input)
        reset_peak_memory(os.getpid())
        initial_megabytes = read_megabytes(os.getpid(), "VmRSS")
        seconds = []
        while len(seconds) < MAX_REPEAT_COUNT and sum(seconds) < TIME_BUDGET_SECONDS:
            seconds.append(time_call(function, timed_input))
        added_megabytes = read_megabytes(os.getpid()) - initial_megabytes
        results.put(Cost(statistics.median(seconds), added_megabytes))

    process = context.Process(target=run_in_child)
    process.start()
    process.join()
    assert process.exitcode == 0
    return results.get()


def iter_features(inputs):
    """Yield each row's title, its sizes, and a function from a size to a `Cost`."""
    for iter_calls in (
        iter_tagging_calls,
        iter_adapter_calls,
        iter_format_calls,
        iter_training_calls,
        iter_figure_calls,
    ):
        for title, sizes, build_input, function in iter_calls(inputs):
            yield title, sizes, partial(measure_call, build_input, function, sizes.small)


def iter_tagging_calls(inputs):
    model = load("zh")

    def get_word_lists(sentence_count):
        return [sentence.words for sentence in inputs.get_gold(sentence_count)]

    def get_document(sentence_count):
        return "".join(inputs.get_texts(sentence_count))

    def segment_texts(model_name, texts):
        return load(model_name).segment(texts)

    yield "`segment`", TEXT_SIZES, inputs.get_texts, model.segment
    yield "`tag`", TEXT_SIZES, get_word_lists, model.tag
    yield "`analyze`", TEXT_SIZES, get_document, model.analyze
    analyze_with_confidence = partial(model.analyze, confidence=True)
    yield "`analyze`, with confidence", TEXT_SIZES, get_document, analyze_with_confidence
    yield "`cut`", TEXT_SIZES, get_document, seqcore.cut
    yield "`cut_tagged`", TEXT_SIZES, get_document, seqcore.cut_tagged
    yield "`analyze`, auto", TEXT_SIZES, get_document, load("auto").analyze
    listing_model = load("zh", words=inputs.write_word_list())
    yield "`segment`, with a word list", TEXT_SIZES, inputs.get_texts, listing_model.segment
    algorithm_sizes = {
        "hmm": TEXT_SIZES,
        "word-beam": CORPUS_SIZES,
        "bilstm-crf": SMALL_CORPUS_SIZES,
    }
    for algorithm, sizes in algorithm_sizes.items():
        segment = partial(segment_texts, f"zh-seg:{algorithm}")
        yield f"`segment`, {algorithm}", sizes, inputs.get_texts, segment
    write_lines = partial(inputs.write_file, format="lines")
    yield (
        "`tag_files`",
        TEXT_SIZES,
        write_lines,
        lambda path: seqcore.tag_files(model, path, io.BytesIO()),
    )
    word_counts = Sizes(10, 10_000, "words")
    yield (
        "`load`, with a word list",
        word_counts,
        inputs.get_user_words,
        lambda words: load("zh", words=words),
    )


def iter_adapter_calls(inputs):
    model = load("zh")
    spacy_pipeline = create_pipeline("zh")

    def get_text_column(sentence_count):
        return pa.array(inputs.get_texts(sentence_count))

    def get_word_column(sentence_count):
        return pa.array([sentence.words for sentence in inputs.get_gold(sentence_count)])

    def create_documents(texts):
        return list(spacy_pipeline.pipe(texts))

    yield "`segment_column`", TEXT_SIZES, get_text_column, partial(seqcore.segment_column, model)
    yield "`tag_column`", TEXT_SIZES, get_word_column, partial(seqcore.tag_column, model)
    yield "spaCy's `pipe`", SMALL_CORPUS_SIZES, inputs.get_texts, create_documents


def iter_format_calls(inputs):
    def write_sentences(format_name, sentences):
        return list(stream(sentences, format_name))

    for name in READ_ONLY_WRITERS:
        write_input = partial(inputs.write_file, format=name)
        yield f"`read`, {name}", CORPUS_SIZES, write_input, partial(seqcore.read, format=name)
    for name in WRITABLE_FORMATS:
        if FORMATS[name].has_words:
            sizes = SMALL_CORPUS_SIZES if name == "xlsx" else CORPUS_SIZES
            yield f"`read`, {name}", sizes, partial(inputs.write_file, format=name), seqcore.read
            yield f"`write`, {name}", sizes, inputs.get_gold, partial(write_sentences, name)


def iter_training_calls(inputs):
    model = load("zh")

    def learn_sentences(sentences):
        learner = Learner(model)
        for sentence in sentences:
            learner.learn(sentence.words, sentence.tags)

    yield "`evaluate`", CORPUS_SIZES, inputs.get_gold, partial(seqcore.evaluate, model)
    for algorithm, task, sizes in [
        ("perceptron", "seg", CORPUS_SIZES),
        ("perceptron", "upos", CORPUS_SIZES),
        ("crf", "upos", SMALL_CORPUS_SIZES),
    ]:
        train = partial(seqcore.train, algorithm, task, options=Options(jieba_lexicon()))
        yield f"`train`, {algorithm} {task}", sizes, inputs.get_gold, train
    yield "`Learner.learn`, one at a time", SMALL_CORPUS_SIZES, inputs.get_gold, learn_sentences
    yield "`Learner.fit`", CORPUS_SIZES, inputs.get_gold, lambda gold: Learner(model).fit(gold)


def iter_figure_calls(inputs):
    def compute_all_tables(sentence):
        decoding = Decoding("zh-seg:crf", sentence)
        return decoding.viterbi, decoding.word_probabilities(), decoding.nbest(5), decoding.beam(4)

    yield "`Decoding`, every table", SENTENCE_LENGTHS, inputs.get_sentence, compute_all_tables
    algorithms = {"viterbi": "hmm", "beam": "word-beam", "marginals": "crf", "gates": "bilstm-crf"}
    for chart, algorithm in algorithms.items():
        draw = partial(getattr(charts, chart), f"zh-seg:{algorithm}")
        yield f"`charts.{chart}`", SENTENCE_LENGTHS, inputs.get_sentence, draw
    yield "`charts.plot_word_graph`", SENTENCE_LENGTHS, inputs.get_sentence, charts.plot_word_graph
