"""Feature hashing, and the hash table that maps each feature's key to its rows of weights.

A hash table is an array of 64-bit slots, with linear probing. Its length is a power of two, and
an empty slot is 0. The high bits of an entry identify it, and the low bits are its payload. The
trie in `seqcore.features.trie` uses the same probing functions with another layout.

A slot of a `FeatureIndex` has this layout:

    bits  0-30  the first row of the key's block of rows (`ROW_MASK`)
    bits 31-62  the 32-bit key (`KEY_SHIFT`)
    bit     63  `COLLISION_FLAG`
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray

from seqcore.runtime.arrays import Bytes, Codes, Indices, Slots
from seqcore.runtime.huge_pages import allocate_table
from seqcore.runtime.intrinsics import prefetch
from seqcore.runtime.jit import inline, kernel, signed, unsigned

KEY_SHIFT = 31
ROW_MASK = (1 << KEY_SHIFT) - 1
# The sign bit. It is set in a slot if an entry with that home slot is stored in a later slot.
COLLISION_FLAG = -1 << 63

MAX_TEMPLATE_OFFSET = 4  # the maximum distance from a position to an attribute of its template
# An unknown key gets the block at row 0. That block is reserved at the maximum block size, and
# its weights stay zero, so scoring needs no test for unknown keys.
RESERVED_ROW_COUNT = 2 * MAX_TEMPLATE_OFFSET + 1

_HASH_BITS = 32
_HASH_MULTIPLIER = 0x9E3779B1  # a prime near 2³² divided by the golden ratio
_HASH_XOR_SHIFT = 15

_INITIAL_SLOT_COUNT = 1024
_MIN_SLOTS_PER_KEY = 3  # in a table this sparse, nearly every lookup ends at its home slot
_LOOKUP_CHUNK_SIZE = 4096
_PREFETCH_DISTANCE = 128  # lookups between the prefetch of a slot and its use


@inline
def mix_hash(key: int, value: int) -> int:
    """Return the 32-bit hash `key` extended by `value`. Stored models depend on this function."""
    # With casts instead of a mask, loops are vectorized in 32-bit lanes.
    product = np.uint32(np.uint32(key ^ value) * np.uint32(_HASH_MULTIPLIER))
    return signed(np.uint32(product ^ np.uint32(product >> np.uint32(_HASH_XOR_SHIFT))))


class FeatureIndex:
    """Maps each key to the first row of its block. Blocks are allocated in insertion order."""

    def __init__(self) -> None:
        self.slots: Slots = np.zeros(_INITIAL_SLOT_COUNT, np.int64)
        self.key_count = 0
        self.row_count = RESERVED_ROW_COUNT

    @classmethod
    def from_entries(
        cls, keys: Codes, block_sizes: Bytes, row_counts: NDArray[np.uint16] | None = None
    ) -> Self:
        """Return the index for which `get_entries` returns `keys` and `block_sizes`.

        `row_counts` has how often the feature of each row occurred. With it, frequent keys are
        inserted first, so that their lookups rarely meet a collision.
        """
        index = cls()
        index._ensure_capacity(len(keys))
        first_rows = RESERVED_ROW_COUNT + np.cumsum(block_sizes, dtype=np.int64) - block_sizes
        entries = keys.astype(np.int64) << KEY_SHIFT | first_rows
        if row_counts is not None:
            entries = entries[np.argsort(~row_counts[first_rows], kind="stable")]  # descending
        _insert_entries(index.slots, entries)
        index.key_count = len(keys)
        index.row_count = RESERVED_ROW_COUNT + int(block_sizes.sum())
        return index

    def get_entries(self) -> tuple[Codes, Bytes]:
        """Return the keys and the sizes of their blocks, in the order of their rows."""
        entries = self._get_packed_entries()
        entries = entries[np.argsort(entries & ROW_MASK)]
        block_sizes = np.diff(entries & ROW_MASK, append=self.row_count)
        return (entries >> KEY_SHIFT).astype(np.uint32), block_sizes.astype(np.uint8)

    def add_keys(self, keys: Codes, block_sizes: Indices) -> None:
        """Allocate a block of `block_sizes[i]` rows for each new key in the row `keys[i]`."""
        for group_keys, block_size in zip(keys, block_sizes.tolist(), strict=True):
            self._ensure_capacity(len(group_keys))
            added_count = _insert_keys(self.slots, group_keys, block_size, self.row_count)
            self.key_count += added_count
            self.row_count += added_count * block_size

    def _get_packed_entries(self) -> Slots:
        entries: Slots = self.slots[self.slots != 0] & ~COLLISION_FLAG
        return entries

    def _ensure_capacity(self, new_key_count: int) -> None:
        min_slot_count = _MIN_SLOTS_PER_KEY * (self.key_count + new_key_count)
        if min_slot_count > len(self.slots):
            entries = self._get_packed_entries()
            self.slots = allocate_table((1 << min_slot_count.bit_length(),), np.int64)
            _insert_entries(self.slots, entries)


@inline
def get_home_slot(slots: Slots, hash_value: int) -> int:
    """Return the index in `slots` at which probing for the 32-bit `hash_value` starts."""
    return unsigned((signed(hash_value) * len(slots)) >> _HASH_BITS)


@inline
def probe_slot(slots: Slots, hash_value: int, identifier: int, shift: int) -> int:
    """Return the index of the entry with `entry >> shift == identifier`.

    Probing starts at the home slot of `hash_value`. If `slots` has no such entry, the result is
    the empty slot in which to insert it.
    """
    i = get_home_slot(slots, hash_value)
    # The minimum is 0 if the slot is empty or matches. One branch for both tests is predictable.
    while min(unsigned(slots[i]), unsigned(((slots[i] & ~COLLISION_FLAG) >> shift) ^ identifier)):
        i = (i + unsigned(1)) & unsigned(len(slots) - 1)
    return i


@inline
def set_slot(slots: Slots, hash_value: int, slot_index: int, bits: int) -> None:
    """Set `bits` in `slots[slot_index]`, which `probe_slot` returned for `hash_value`."""
    slots[slot_index] |= bits
    if unsigned(slot_index) != get_home_slot(slots, hash_value):
        slots[get_home_slot(slots, hash_value)] |= COLLISION_FLAG


@inline
def probe_slots(
    slots: Slots,
    hash_values: Codes,
    identifiers: Slots | Codes,
    shift: int,
    slot_indices: Codes,
    entries: Slots,
) -> None:
    """Look up each of `hash_values` and `identifiers`, as `probe_slot` does, with prefetching.

    Write the results to `entries` and `slot_indices`. An absent identifier gets the entry 0, and
    its slot index is undefined.
    """
    for i in range(len(hash_values)):
        slot_indices[i] = get_home_slot(slots, hash_values[i])
    for i in range(min(len(hash_values), _PREFETCH_DISTANCE)):
        prefetch(slots, slot_indices[i])
    for i in range(len(hash_values)):
        prefetch(slots, slot_indices[unsigned(min(i + _PREFETCH_DISTANCE, len(hash_values) - 1))])
        home_slot = slots[slot_indices[i]]
        home_entry = home_slot & ~COLLISION_FLAG
        # This selection is branch-free. `entry` is negative only if the home slot does not match
        # and has had a collision. That is rare, so the branch below is predictable.
        entry = home_entry if home_entry >> shift == identifiers[i] else home_slot & COLLISION_FLAG
        entries[i] = entry
        if entry < 0:
            slot_indices[i] = probe_slot(slots, hash_values[i], signed(identifiers[i]), shift)
            entries[i] = slots[slot_indices[i]] & ~COLLISION_FLAG


@kernel
def find_rows(slots: Slots, keys: Codes) -> Indices:
    """Return the first row of the block of each of `keys`, or 0 if `slots` lacks the key."""
    rows = np.empty(len(keys), np.int32)
    slot_indices = np.empty(_LOOKUP_CHUNK_SIZE, np.uint32)
    entries = np.empty(_LOOKUP_CHUNK_SIZE, np.int64)
    for start in range(0, len(keys), _LOOKUP_CHUNK_SIZE):
        chunk_keys = keys[start : start + _LOOKUP_CHUNK_SIZE]
        chunk_rows = rows[start:]
        # A feature's key is both its hash value and its identifier.
        probe_slots(slots, chunk_keys, chunk_keys, KEY_SHIFT, slot_indices, entries)
        for i in range(len(chunk_keys)):
            chunk_rows[i] = entries[i] & ROW_MASK
    return rows


@kernel
def _insert_keys(slots: Slots, keys: Codes, block_size: int, next_row: int) -> int:
    """Allocate blocks from `next_row` for the new `keys`, and return how many were new."""
    added_count = 0
    for i in range(len(keys)):
        key = signed(keys[i])
        slot_index = probe_slot(slots, key, key, KEY_SHIFT)
        if slots[slot_index] == 0:
            first_row = next_row + added_count * block_size
            set_slot(slots, key, slot_index, key << KEY_SHIFT | first_row)
            added_count += 1
    return added_count


@kernel
def _insert_entries(slots: Slots, entries: Slots) -> None:
    for entry in entries:
        key = entry >> KEY_SHIFT
        set_slot(slots, key, probe_slot(slots, key, key, KEY_SHIFT), entry)
