"""The names that the manual documents. A program that uses them must keep working."""

import inspect
import pkgutil
from operator import attrgetter

import pytest

import seqcore

# Each callable with its documented parameters, in order.
SIGNATURES = {
    "seqcore:load": "name segmenter words beam",
    "seqcore:read": "path format column encoding",
    "seqcore:write": "sentences format column",
    "seqcore:train": "name task sentences dev options curves",
    "seqcore:evaluate": "model gold",
    "seqcore:save": "model",
    "seqcore:tag_files": (
        "model paths out to format plain encoding overwrite jobs scheduler progress"
    ),
    "seqcore:hmm_from_tables": "states symbols start transitions emissions end",
    "seqcore:Options": "lexicon templates seed progress settings",
    "seqcore:Token": "text start end tag confidence",
    "seqcore:Sentence": "text tokens partial",
    "seqcore:Sentence.from_words": "words tags",
    "seqcore:Learner.analyze": "text lines confidence",
    "seqcore:Learner.learn": "words tags text",
    "seqcore:Learner.fit": "sentences",
    "seqcore:Learner.state": "",
    "seqcore:Learner.restore": "state sentences",
    "seqcore:Decoding": "model sentence pins",
    "seqcore:Decoding.nbest": "n",
    "seqcore:Decoding.beam": "width",
    "seqcore.features.lexicon:jieba_lexicon": "",
    "seqcore.features.lexicon:Lexicon.of": "",
    "seqcore.models.blank:blank_segmenter": "",
    "seqcore.models.blank:blank_tagger": "task spaced",
    "seqcore.decode:viterbi": "lattice",
    "seqcore.decode:best_path": "lattice",
    "seqcore.decode:nbest": "lattice n",
    "seqcore.decode:forward_backward": "lattice",
    "seqcore.decode:beam_search": "lattice width",
    "seqcore.i18n:language.set": "",
    "seqcore.charts:Figure.chart": "step dark",
    "seqcore.charts:viterbi": "model sentence pins log summed paths greedy",
    "seqcore.charts:state_diagram": "model sentence",
    "seqcore.charts:transitions": "model sentence",
    "seqcore.charts:beam": "model sentence width answer",
    "seqcore.charts:marginals": "model sentence pins pairs",
    "seqcore.charts:words": "model sentence pins",
    "seqcore.charts:best_paths": "model sentence pins",
    "seqcore.charts:update": "model sentence answer",
    "seqcore.charts:side_effects": "model sentence answer others",
    "seqcore.charts:curves": "model",
    "seqcore.charts:gates": "model sentence gate layer direction tracks unit every_unit",
    "seqcore.charts:cell": "model sentence unit layer direction",
    "seqcore.charts:ablations": "model sentence unit layer direction",
    "seqcore.charts:flow": "model sentence",
    "seqcore.charts:filters": "model sentence",
    "seqcore.charts:changed": "model sentence other",
    "seqcore.charts:compare": "sentence",
    "seqcore.charts:influence": "sentence",
    "seqcore.charts:confusion": "model gold",
}
DECODING_MEMBERS = """
    symbols labels lattice path names word_probabilities
    viterbi.table viterbi.back viterbi.path viterbi.scores
    posterior.marginals posterior.pair_marginals posterior.log_z posterior.entropy
""".split()


@pytest.mark.parametrize(("name", "documented"), SIGNATURES.items(), ids=list(SIGNATURES))
def test_a_documented_callable_has_its_documented_parameters(name, documented):
    expected = documented.split()
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters
    assert [parameter for parameter in parameters if parameter in expected] == expected


@pytest.mark.parametrize("member", DECODING_MEMBERS)
def test_a_decoding_has_its_documented_members(member):
    assert attrgetter(member)(seqcore.Decoding("zh-seg:crf", "研究生命")) is not None
