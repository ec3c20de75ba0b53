"""Measure whether Retrain leaves a project with a worse model, with gold data as the user.

python -m benchmarks.retraining CORPORA [--dev] [--only CORPUS]
"""

import argparse
import os
import tempfile
from contextlib import closing
from pathlib import Path

import seqcore
from benchmarks.support.corpora import read_split
from benchmarks.support.tables import print_header, print_row
from db import projects
from db.database import Database
from seqcore.paths import get_corpora_directory
from seqlab.services import corpus_import, project_management, retraining
from seqlab.services.project_model import ProjectModel

# Each case is a corpus, its split, and the language of the project.
TEST_CASES = [
    ("zh_cfl", "test", "zh"),
    ("zh_pud", "test", "zh"),
    ("en_pud", "test", "en"),
    ("vi_vtb", "test", "syllables"),
]
DEV_CASES = [
    ("zh_hk", "test", "zh"),
    ("zh_gsdsimp", "dev", "zh"),
    ("en_ewt", "dev", "en"),
    ("vi_vtb", "train", "syllables"),
]
CORRECTION_COUNTS = (15, 100, 300)
MAX_LOSS = 0.3  # in points of joint F1


def score_project(model, gold):
    """Return the joint F1 of the model in use, on the words and tags of `gold`."""
    return seqcore.evaluate(model.wait_until_synchronized().learner, gold).scores["joint_f1"]


def create_corrected_project(database, name, language, corrections):
    """Return the model of a new project, which has learned `corrections` one at a time."""
    project = project_management.create_project(database, name, language, "upos")
    model = ProjectModel(database, project)
    for sentence in corrections:
        content = seqcore.write([sentence], "conllu").encode()
        upload = corpus_import.parse_upload(project, content, "sentence.conllu")
        corpus_import.store_uploads(
            database, project.id, [upload], "benchmark", accepted=True, repeats="keep"
        )
        model.get_learner()
    return model


def measure_corpus(database, corpus, sentences, language):
    """Print a row for each retraining on `corpus`. Yield its change of F1, and if it switched."""
    for count in CORRECTION_COUNTS:
        corrections = sentences[:count]
        corrected_texts = {sentence.text for sentence in corrections}
        unseen = [sentence for sentence in sentences if sentence.text not in corrected_texts]
        for with_corpus in (False, True):
            name = f"{corpus} {count} {with_corpus}"
            model = create_corrected_project(database, name, language, corrections)
            before = score_project(model, unseen)
            version = retraining.retrain_project(model, with_corpus=with_corpus)
            after = score_project(model, unseen)
            is_switched = projects.get_project(database, model.project_id).version == version.number
            print_row(
                corpus,
                count,
                "yes" if with_corpus else "no",
                f"{before:.2f}",
                f"{after:.2f}",
                f"{after - before:+.2f}",
                "yes" if is_switched else "no",
            )
            yield after - before, is_switched


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--dev", action="store_true", help="use other corpora, for tuning")
    parser.add_argument("--only", metavar="CORPUS", help="measure only this corpus")
    arguments = parser.parse_args()
    cases = DEV_CASES if arguments.dev else TEST_CASES
    print_header("corpus", "corrections", "with corpus", "before", "after", "change", "switched")
    results = []
    with tempfile.TemporaryDirectory() as directory, closing(Database(Path(directory))) as database:
        # Retraining reads the base model's corpus from the data directory.
        os.environ["SEQLAB_DATA"] = directory
        get_corpora_directory().symlink_to(arguments.corpora.resolve())
        for corpus, split, language in cases:
            if arguments.only in {None, corpus}:
                sentences = read_split(arguments.corpora, corpus, split)
                results += measure_corpus(database, corpus, sentences, language)
    changes, switches = zip(*results, strict=True)
    print(f"\nRetrain switched {sum(switches)} of {len(switches)} times.")
    assert min(changes) >= -MAX_LOSS, f"a retraining lost {-min(changes):.2f} points"


if __name__ == "__main__":
    main()
