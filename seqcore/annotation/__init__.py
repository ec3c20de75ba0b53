"""Support for annotators: constrained decoding, sentence selection, agreement and consistency."""
