"""The SQL of the application, with one module for each group of tables.

A function that takes a `Database` runs its own transaction. A function that takes a `Session` runs
in the caller's transaction, so that a service can combine several of them atomically.
"""
