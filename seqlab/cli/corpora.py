"""`seqlab corpora`."""

from pathlib import Path
from typing import Annotated

import typer
lazy from rich.progress import TaskID

from seqcore.paths import get_corpora_directory
from seqlab.cli.output import show_progress_bars, write_stdout
lazy from seqcore.training import datasets

corpora_cli = typer.Typer(help="Download public corpora for training and evaluation.")


@corpora_cli.command("list")
def list_corpora() -> None:
    """List the corpora that `seqlab corpora get` can download."""
    for name, treebank in datasets.CORPORA.items():
        write_stdout(f"{name:<12}{treebank.repository}. {treebank.credit}\n")


@corpora_cli.command("get")
def download_corpus(
    name: Annotated[str, typer.Argument(help="A corpus name from `seqlab corpora list`.")],
    *,
    output_directory: Annotated[
        Path | None,
        typer.Option(
            "--to",
            metavar="DIR",
            help="The directory to save in. By default, corpora/ in the data directory.",
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="URL|DIR",
            help="The URL of a mirror, or a local directory that has the corpus's files.",
        ),
    ] = None,
) -> None:
    """Download a corpus, verify its hashes, and print its files' paths."""
    with show_progress_bars() as progress:
        task_ids: dict[str, TaskID] = {}

        def update_bar(file_name: str, byte_count: int, total_byte_count: int | None) -> None:
            if file_name not in task_ids:
                task_ids[file_name] = progress.add_task(file_name, total=total_byte_count)
            progress.update(task_ids[file_name], completed=byte_count)

        paths = datasets.fetch_corpus(
            name,
            output_directory or get_corpora_directory(),
            source or datasets.UD_BASE_URL,
            update_bar,
        )
    write_stdout("".join(f"{path}\n" for path in paths))
