"""Count the words that uncertainty sampling needs to match a random order, with gold as the user.

python -m benchmarks.uncertainty_sampling CORPORA [--dev]
"""

import argparse
import functools
import itertools
import random
import statistics
from pathlib import Path

import seqcore
from benchmarks.support.corpora import read_split, score_model
from benchmarks.support.tables import print_header, print_row
from seqcore.annotation.uncertainty_sampling import CandidatePool
from seqcore.models.blank import blank_segmenter, blank_tagger
from seqcore.training.evaluation import predict_sentences

RANDOM_SENTENCE_COUNT = 500
SEED_COUNT = 5
SCORING_INTERVAL = 10  # sentences
MAX_WORD_RATIO = 1.5  # sampling stops at this multiple of the random order's words


def iter_dev_cases(corpora_directory):
    """Yield (title, initial model, sentences to annotate, held-out sentences) for tuning."""
    read = functools.partial(read_split, corpora_directory)
    english = read("en_ewt", "train")[::3], read("en_ewt", "dev")
    chinese = read("zh_gsdsimp", "train"), read("zh_gsdsimp", "dev")
    yield "EWT tags, from a blank model", blank_tagger("upos", spaced=True), *english
    yield "GSDSimp tags, from a blank model", blank_tagger("upos", spaced=False), *chinese
    yield "GSDSimp words, from a blank model", blank_segmenter("none"), *chinese
    yield "GSDSimp words, from `zh-seg`", seqcore.load("zh-seg"), *chinese


def iter_test_cases(corpora_directory):
    """Yield the cases to report, in the same form as `iter_dev_cases`."""
    read = functools.partial(read_split, corpora_directory)
    english = read("en_pud", "test")
    english_pending = [sentence for index, sentence in enumerate(english) if index % 4]
    vietnamese = read("vi_vtb", "train"), read("vi_vtb", "test")
    yield "en_pud tags, from `en-upos`", seqcore.load("en-upos"), english_pending, english[::4]
    yield "vi_vtb tags, from a blank model", blank_tagger("upos", spaced=True), *vietnamese
    yield "vi_vtb words, from a blank model", blank_segmenter("syllables"), *vietnamese


def learn_random_sample(model, pending, held_out, seed):
    """Return the held-out score after a random sample of `pending`, and the sample's word count."""
    learner = seqcore.Learner(model)
    sample = random.Random(seed).sample(pending, RANDOM_SENTENCE_COUNT)
    for sentence in sample:
        learner.learn_sentence(sentence)
    return score_model(learner, held_out), sum(len(sentence.tokens) for sentence in sample)


def clear_confidence(sentence):
    """Return `sentence` without its earlier confidences, which `retag` would multiply in."""
    tokens = [token._replace(confidence=None) for token in sentence.tokens]
    return seqcore.Sentence(sentence.text, tokens)


def learn_most_uncertain_first(model, pending):
    """After each learned sentence, yield the learner and the number of words annotated so far."""
    learner = seqcore.Learner(model)
    pool = CandidatePool()
    remaining = dict(enumerate(pending))
    indices = itertools.cycle(range(len(pending)))
    candidates = ((index, pending[index]) for index in indices if index in remaining)

    def predict_candidates(sentences):
        if model.metadata.task.finds_words:
            return predict_sentences(learner, sentences, confidence=True)
        return learner.components[0].retag(list(map(clear_confidence, sentences)), confidence=True)

    word_count = 0
    while remaining:
        pool.evict_confident()
        pool.add_candidates(itertools.islice(candidates, len(remaining)), predict_candidates)
        index = pool.select_most_uncertain()
        sentence = remaining.pop(index)
        pool.mark_reviewed(index, sentence.text)
        learner.learn_sentence(sentence)
        pool.refresh_predictions(predict_candidates)
        word_count += len(sentence.tokens)
        yield learner, word_count


def measure_case(title, model, pending, held_out):
    runs = [learn_random_sample(model, pending, held_out, seed) for seed in range(SEED_COUNT)]
    target_score = statistics.mean(score for score, _ in runs)
    random_word_count = statistics.mean(word_count for _, word_count in runs)
    steps = learn_most_uncertain_first(model, pending)
    for learner, word_count in itertools.islice(
        steps, SCORING_INTERVAL - 1, None, SCORING_INTERVAL
    ):
        if score_model(learner, held_out) >= target_score:
            break
        if word_count > MAX_WORD_RATIO * random_word_count:
            break
    print_row(
        title,
        f"{score_model(model, held_out):.2f}",
        f"{target_score:.2f}",
        f"{random_word_count:,.0f}",
        f"{word_count:,}",
        f"{word_count / random_word_count:.0%}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--dev", action="store_true", help="use the dev sets, for tuning")
    arguments = parser.parse_args()
    iter_cases = iter_dev_cases if arguments.dev else iter_test_cases
    print_header(
        "case", "initial score", "target score", "words, random", "words, sampled", "ratio"
    )
    for case in iter_cases(arguments.corpora):
        measure_case(*case)


if __name__ == "__main__":
    main()
