"""Decoding of the worked examples in fixtures/textbook.json."""

from seqcore import Decoding, hmm_from_tables

HMM_TABLE_NAMES = ("states", "symbols", "start", "transitions", "emissions", "end")


def decode_hmm_case(case):
    """Return the `Decoding` of the observations in the textbook `case` by its HMM."""
    tables = [case.get(name) for name in HMM_TABLE_NAMES]
    return Decoding(hmm_from_tables(*tables), case["observations"])
