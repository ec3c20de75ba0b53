"""Explain a prediction: the decoders' tables for one sentence, and the features behind them."""
