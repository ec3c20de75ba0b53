"""Zhang and Clark's (2007) word-based segmenter."""
