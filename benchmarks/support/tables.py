"""Print results as Markdown tables."""

import statistics


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles):
    """Start a table whose first column is text, and whose other columns are numbers."""
    print()
    print_row(*titles)
    print_row("---", *["---:" for _ in titles[1:]])


def format_percentiles(milliseconds):
    """Return "median / 95th percentile", or "" if `milliseconds` is empty."""
    if not milliseconds:
        return ""
    median = statistics.median(milliseconds)
    percentile_95 = statistics.quantiles(milliseconds, n=20)[-1]
    return f"{median:.0f} / {percentile_95:.0f}"
