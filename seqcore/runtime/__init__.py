"""Compilation, caching and file output. Every use of Numba's internals is in this package."""
