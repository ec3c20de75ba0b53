"""Each peer as a function that takes (task, sentences, directory) and returns `Predictors`."""

import contextlib
import logging
import os
import random
import sys
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jieba
import nltk
import pycrfsuite
import rjieba
import spacy_pkuseg
from ltp_extension import perceptron as ltp
from rustling import perceptron_pos_tagger, wordseg

from benchmarks.peers.crfsuite_features import extract_character_features, extract_word_features

STDOUT_DESCRIPTOR = 1

jieba.setLogLevel(logging.ERROR)


class Predictors(NamedTuple):
    batch: Callable  # takes a list of sentences
    single: Callable  # takes one sentence


def wrap_single_predictor(predict):
    return Predictors(lambda sentences: [predict(sentence) for sentence in sentences], predict)


def wrap_batch_predictor(predict):
    return Predictors(predict, lambda sentence: predict([sentence])[0])


@contextlib.contextmanager
def discard_stdout():
    """Discard standard output, including that of Rust and C libraries."""
    sys.stdout.flush()
    original_descriptor = os.dup(STDOUT_DESCRIPTOR)
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT_DESCRIPTOR)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(original_descriptor, STDOUT_DESCRIPTOR)


def write_lines(path, item_lists):
    path.write_text("".join(" ".join(items) + "\n" for items in item_lists), "utf-8")
    return str(path)


def encode_bies(word):
    return ["S"] if len(word) == 1 else ["B", *["I"] * (len(word) - 2), "E"]


def train_crfsuite(algorithm, settings, task, sentences, directory):
    trainer = pycrfsuite.Trainer(algorithm, settings, verbose=False)
    for sentence in sentences:
        if task.finds_words:
            words = ["".join(word.split()) for word in sentence.words]
            labels = [label for word in words for label in encode_bies(word)]
            trainer.append(extract_character_features("".join(words)), labels)
        else:
            trainer.append(extract_word_features(sentence.words), sentence.tags)
    model_path = str(directory / "model")
    trainer.train(model_path)
    tagger = pycrfsuite.Tagger()
    tagger.open(model_path)

    def segment_text(text):
        text = "".join(text.split())
        pairs = zip(text, tagger.tag(extract_character_features(text)), strict=True)
        return "".join(" " + char if label in "BS" else char for char, label in pairs).split()

    def tag_words(words):
        return tagger.tag(extract_word_features(words))

    return wrap_single_predictor(segment_text if task.finds_words else tag_words)


def train_pkuseg(_task, sentences, directory):
    word_lists = [sentence.words for sentence in sentences]
    train_path = write_lines(directory / "train", word_lists)
    dev_path = write_lines(directory / "dev", word_lists[:10])  # pkuseg requires a dev file
    model_path = str(directory / "model")
    with discard_stdout():
        spacy_pkuseg.train(train_path, dev_path, model_path)
    return wrap_single_predictor(spacy_pkuseg.pkuseg(model_path, user_dict=None).cut)


def train_ltp(task, sentences, directory):
    if task.finds_words:
        trainer = ltp.CWSTrainer()
        item_lists = (sentence.words for sentence in sentences)
    else:
        trainer = ltp.POSTrainer(sorted({tag for sentence in sentences for tag in sentence.tags}))
        item_lists = (
            [f"{token.text}/{token.tag}" for token in sentence.tokens] for sentence in sentences
        )
    trainer.epoch = 10
    trainer.verbose = False
    trainer.algorithm = ltp.Algorithm("AP")
    trainer.load_train_data(write_lines(directory / "train", item_lists))
    with discard_stdout():
        model = trainer.train()
    return Predictors(lambda inputs: model.batch_predict(inputs, False), model.predict)


def train_rustling_segmenter(create_model, _task, sentences, _directory):
    model = create_model()
    fit = getattr(model, "fit_segmented", None) or model.fit
    fit([sentence.words for sentence in sentences])
    return wrap_batch_predictor(model.predict)


def train_rustling_tagger(_task, sentences, _directory):
    model = perceptron_pos_tagger.AveragedPerceptron(random_seed=0)
    model.fit([sentence.words for sentence in sentences], [sentence.tags for sentence in sentences])
    return wrap_batch_predictor(model.predict)


def train_nltk_tagger(fit, _task, sentences, _directory):
    random.seed(0)
    model = fit([list(zip(sentence.words, sentence.tags, strict=True)) for sentence in sentences])
    return wrap_single_predictor(lambda words: [tag for _, tag in model.tag(words)])


def fit_nltk_perceptron(tagged_sentences):
    model = nltk.tag.PerceptronTagger(load=False)
    model.train(tagged_sentences)
    return model


_SEQUENCE_LABELERS = {
    "CRFsuite L-BFGS": partial(
        train_crfsuite, "lbfgs", {"c1": 0.02, "c2": 0.05, "max_iterations": 150}
    ),
    "CRFsuite perceptron": partial(train_crfsuite, "ap", {"max_iterations": 20}),
    "LTP": train_ltp,
}
PRETRAINED_SEGMENTERS = {
    "jieba (fixed dictionary)": lambda *_: wrap_single_predictor(jieba.lcut),
    "rjieba (fixed dictionary)": lambda *_: wrap_single_predictor(rjieba.cut),
}
SEGMENTERS = {
    **_SEQUENCE_LABELERS,
    "pkuseg": train_pkuseg,
    "rustling DAG-HMM": partial(train_rustling_segmenter, wordseg.DAGHMMSegmenter),
    "rustling HMM": partial(train_rustling_segmenter, wordseg.HiddenMarkovModelSegmenter),
    "rustling longest match": partial(
        train_rustling_segmenter, partial(wordseg.LongestStringMatching, max_word_length=6)
    ),
    **PRETRAINED_SEGMENTERS,
}
TAGGERS = {
    **_SEQUENCE_LABELERS,
    "rustling": train_rustling_tagger,
    "NLTK perceptron": partial(train_nltk_tagger, fit_nltk_perceptron),
    "NLTK HMM": partial(train_nltk_tagger, nltk.tag.HiddenMarkovModelTagger.train),
}
