"""A table of scores. Streamlit's own tables would interpret Markdown in a student's name."""

from collections.abc import Sequence
from html import escape

import streamlit as st

type Row = Sequence[str]  # the first cell is the row's heading


def show_score_table(label: str, header: Row, rows: Sequence[Row], footer: Row = ()) -> None:
    """Draw `rows` between `header` and `footer`, as a table whose accessible name is `label`.

    The page must load score_table.css.
    """
    header_cells = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in header)
    body = "".join(_format_row(header, row) for row in rows)
    # With a tabindex, the keyboard can scroll a wide table.
    st.html(
        f'<div class="score-table" role="region" tabindex="0" aria-label="{escape(label)}"><table>'
        f"<thead><tr>{header_cells}</tr></thead><tbody>{body}</tbody>"
        f"<tfoot>{_format_row(header, footer) if footer else ''}</tfoot></table></div>"
    )


def _format_row(header: Row, row: Row) -> str:
    heading, *cells = map(escape, row)
    # A phone shows each cell on a line of its own, after the title of its column.
    data_cells = "".join(
        f'<td data-title="{escape(title)}">{cell}</td>'
        for title, cell in zip(header[1:], cells, strict=True)
    )
    return f'<tr><th scope="row">{heading}</th>{data_cells}</tr>'
