"""A trie of folded words, stored in a hash table of `seqcore.features.hashing`.

Each node is one slot, which is located by the hash of the node's prefix:

    bit      0  `WORD_END_FLAG`: a word ends at this node
    bit      1  `HAS_CHILDREN_FLAG`: a longer word continues from this node
    bits  2-15  the code of the word's tag
    bits 16-36  the folded code point of the node's character
    bits 37-62  the ID of the parent node
    bit     63  the hash table's `COLLISION_FLAG`

Bits 16 to 62 are the node's edge, which identifies it. The ID of the root is 0. The ID of a child
of the root is its code point + 1, so a search for words of two or more characters can skip the
first lookup. The ID of any other node is its slot index + `SLOT_ID_OFFSET`.
"""

import sys
import zlib
from collections.abc import Sequence

import numpy as np

from seqcore.features.hashing import mix_hash, probe_slot, set_slot
from seqcore.runtime.arrays import Codes, Offsets, Slots
from seqcore.runtime.jit import inline, kernel, signed
from seqcore.text.characters import (
    CODE_POINT_BITS,
    CODE_POINT_MASK,
    select_character_table,
    to_code_points,
)

WORD_END_FLAG = 1
HAS_CHILDREN_FLAG = 2
TAG_SHIFT = 2
TAG_MASK = (1 << 14) - 1
EDGE_SHIFT = 16
_PARENT_SHIFT = EDGE_SHIFT + CODE_POINT_BITS

ROOT_ID = 0
ROOT_HASH = 0
SLOT_ID_OFFSET = sys.maxunicode + 2  # the first ID above those of the root's children

_NO_TAG_CODE = -1  # inserts the nodes of a word without marking its end

EMPTY_TRIE = np.zeros(1, np.int64)  # kernels skip their lookups in a trie with only one slot


def encode_tag(tag: str) -> int:
    """Return the 14-bit code of `tag`. Stored models depend on this function."""
    return zlib.crc32(tag.encode()) & TAG_MASK


def build_trie(
    words: Sequence[str],
    tag_codes: Offsets,
    folds_script: bool = False,
    frequent_words: Sequence[str] = (),
) -> Slots:
    """Return a trie of the folded `words`, with the tag code `tag_codes[i]` for `words[i]`.

    If several words have the same folded form, the first of them determines the tag. The trie
    must be searched with the character table for `folds_script`. `frequent_words` is a subset of
    `words`. Their nodes are inserted first, so that their lookups rarely meet a collision.
    """
    words = [*frequent_words, *words]
    tag_codes = np.concatenate([np.full(len(frequent_words), _NO_TAG_CODE), tag_codes])
    entries = select_character_table(folds_script)[to_code_points("".join(words))]
    codes = entries & np.uint32(CODE_POINT_MASK)
    lengths = np.fromiter(map(len, words), np.int64)
    # The first pass has a slot for each character, and only counts the nodes. The second pass
    # builds a table that is at most a quarter full.
    slots = np.zeros(2 << len(codes).bit_length(), np.int64)
    node_count = _insert_words(slots, codes, lengths, tag_codes)
    slots = np.zeros(4 << node_count.bit_length(), np.int64)
    _insert_words(slots, codes, lengths, tag_codes)
    return slots


@inline
def extend_prefix_hash(prefix_hash: int, code: int) -> int:
    """Return the hash of the prefix with `prefix_hash`, followed by the code point `code`."""
    return mix_hash(signed(prefix_hash) + 1, signed(code))


@inline
def find_child(slots: Slots, parent_id: int, code: int, parent_hash: int) -> tuple[int, int, int]:
    """Return the slot index, ID and prefix hash of the child of `parent_id` for `code`.

    `parent_hash` is the prefix hash of the parent. If there is no such child, the slot is empty.
    """
    child_hash = extend_prefix_hash(parent_hash, code)
    edge = parent_id << CODE_POINT_BITS | code
    slot_index = signed(probe_slot(slots, child_hash, edge, EDGE_SHIFT))
    child_id = slot_index + SLOT_ID_OFFSET if parent_id != ROOT_ID else code + 1
    return slot_index, child_id, child_hash


@kernel
def _insert_words(slots: Slots, codes: Codes, lengths: Offsets, tag_codes: Offsets) -> int:
    """Insert the words that are concatenated in `codes`, and return the number of new nodes."""
    node_count = 0
    end = 0
    for word_index in range(len(lengths)):
        start = end
        end = start + lengths[word_index]
        node_id = ROOT_ID
        prefix_hash = ROOT_HASH
        for i in range(start, end):
            parent_id = node_id
            slot_index, node_id, prefix_hash = find_child(
                slots, parent_id, signed(codes[i]), prefix_hash
            )
            node_count += slots[slot_index] == 0
            edge_bits = parent_id << _PARENT_SHIFT | codes[i] << EDGE_SHIFT
            set_slot(slots, prefix_hash, slot_index, edge_bits)
            if i + 1 < end:
                slots[slot_index] |= HAS_CHILDREN_FLAG
            elif tag_codes[word_index] != _NO_TAG_CODE and not slots[slot_index] & WORD_END_FLAG:
                slots[slot_index] |= WORD_END_FLAG | tag_codes[word_index] << TAG_SHIFT
    return node_count
