import pytest

from seqcore.errors import InputError
from seqcore.features.extractor import WORD_ATTRIBUTES, FeatureExtractor


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("sufix3", "did you mean suffix3"),
        ("xyz", "unknown attribute 'xyz': expected form, word"),
        ("word[9]", "offset from -4 to 4"),
        ("word[", "as in word"),
    ],
)
def test_invalid_template_raises_with_the_cause(template, message):
    with pytest.raises(InputError, match=message):
        FeatureExtractor(WORD_ATTRIBUTES, [template])
