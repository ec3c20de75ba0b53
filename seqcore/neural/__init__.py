"""One configurable neural network and its presets. No other package imports torch."""
