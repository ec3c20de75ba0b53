import sys

from seqlab.ui.editor import get_editor_constants


def test_line_break_constant_has_every_character_that_splits_lines():
    characters = map(chr, range(sys.maxunicode + 1))
    expected = [character for character in characters if character.splitlines() == [""]]
    assert "\x1c" in expected
    assert get_editor_constants()["lineBreaks"] == expected
