from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import seqcore
from seqcore import InputError, Options

# Release 0.1 wrote this file after epoch 2 of `train_small_tagger`. Never regenerate it.
RELEASE_CHECKPOINT = Path(__file__).with_name("release-0.1.checkpoint")
SETTINGS = frozendict(inputs="word:2", chars="cnn", char_size=2, hidden=2, epochs=4, rate=0.03)


def train_small_tagger(sentences, settings=SETTINGS, **options):
    options = Options(settings=dict(settings), **options)
    return seqcore.train("bilstm-crf", "upos", sentences * 4, sentences, options)


def interrupt_third_epoch(progress):
    if progress > 0.6:
        raise KeyboardInterrupt


@pytest.fixture
def checkpoint_path(gold_sentences, tmp_path):
    """The checkpoint of a run that was interrupted in the third of four epochs."""
    path = tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        train_small_tagger(gold_sentences, checkpoint=path, progress=interrupt_third_epoch)
    return path


def test_a_resumed_run_equals_an_uninterrupted_run(gold_sentences, checkpoint_path):
    progress_values = []
    resumed_model = train_small_tagger(
        gold_sentences, checkpoint=checkpoint_path, progress=progress_values.append
    )
    assert progress_values[0] > 0.5
    expected_tensors = train_small_tagger(gold_sentences).sequence_model.to_tensors()
    np.testing.assert_equal(resumed_model.sequence_model.to_tensors(), expected_tensors)


def test_a_checkpoint_for_other_settings_is_rejected(gold_sentences, checkpoint_path):
    with pytest.raises(InputError, match="not a checkpoint of this data"):
        train_small_tagger(gold_sentences, SETTINGS | {"epochs": 5}, checkpoint=checkpoint_path)


def test_a_file_in_another_format_is_rejected(gold_sentences, tmp_path):
    path = tmp_path / "checkpoint"
    path.write_text("plain text")
    with pytest.raises(InputError, match="not a checkpoint of this data"):
        train_small_tagger(gold_sentences, checkpoint=path)


def test_a_checkpoint_has_the_tensor_names_of_release_0_1(checkpoint_path):
    expected_names = safetensors.numpy.load_file(RELEASE_CHECKPOINT).keys()
    assert safetensors.numpy.load_file(checkpoint_path).keys() == expected_names


def test_a_checkpoint_of_release_0_1_resumes(gold_sentences, tmp_path):
    path = RELEASE_CHECKPOINT.copy_into(tmp_path)
    progress_values = []
    model = train_small_tagger(gold_sentences, checkpoint=path, progress=progress_values.append)
    assert progress_values[0] > 0.5
    # Weights are not compared, because other versions of torch may draw other random numbers.
    losses = model.metadata.curves["loss"]
    assert len(losses) == 4
    assert losses == sorted(losses, reverse=True)
    previous_step_count = safetensors.numpy.load_file(RELEASE_CHECKPOINT)["step/links"]
    step_count = safetensors.numpy.load_file(path)["step/links"]
    assert step_count == previous_step_count + len(progress_values)
