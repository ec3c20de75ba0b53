import pytest

from seqcore.bulk import block_tagger, blocks


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a short input span many blocks and many chunks."""
    monkeypatch.setattr(block_tagger, "BLOCK_LENGTH", 300)
    monkeypatch.setattr(blocks, "CHUNK_BYTES", 1001)
