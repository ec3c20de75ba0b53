"""Built-in unlabeled sentences, on which figures measure a model's behavior."""

import functools
from pathlib import Path

_SENTENCE_DIRECTORY = Path(__file__).with_name("sentences")


@functools.cache
def load_sample_sentences(*, spaced: bool) -> list[str]:
    """Return the English sample sentences if `spaced`, and otherwise the Chinese ones."""
    path = _SENTENCE_DIRECTORY / ("en.txt" if spaced else "zh.txt")
    return path.read_text(encoding="utf-8").splitlines()
