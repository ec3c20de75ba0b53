"""The classroom's tables, and the SQL for each group of them.

A function that takes a `Database` runs its own transaction. A function that takes a session runs
in the caller's transaction, so that a service can combine several of them.
"""
