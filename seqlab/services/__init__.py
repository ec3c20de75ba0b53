"""The application's use cases. They combine seqcore and db, and import no web framework."""
