"""The texts that the views of a class share in their tables of scores."""

from seqcore.i18n import _


def get_score_titles() -> list[str]:
    """Return the title of each score in `Grade.percentages`."""
    return [
        _("Word F1, answered sentences"),
        _("Tag accuracy, answered sentences"),
        _("Word F1, all assigned"),
        _("Tag accuracy, all assigned"),
    ]


def format_coverage(answered_count: int, assigned_count: int) -> str:
    """Return how many of `assigned_count` sentences were answered."""
    return _("{answered:,} of {assigned:,}", answered=answered_count, assigned=assigned_count)
