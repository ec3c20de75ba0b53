"""`seqlab convert`."""

import functools
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated
lazy import tempfile

import typer

from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.cli.options import (
    Encoding,
    FormatName,
    InputFormat,
    Lossy,
    TableColumns,
    TagColumn,
    create_read_options,
)
from seqlab.cli.output import write_stdout_bytes
lazy from seqcore import formats
lazy from seqcore.bulk.output_paths import infer_format
lazy from seqcore.formats.files import CHUNK_BYTES, get_display_name
lazy from seqcore.runtime.atomic_write import open_atomic
lazy from seqcore.text.sentence import assign_offsets

_STANDARD_OUTPUT = Path("-")


def run_convert(
    path: Annotated[
        str, typer.Argument(metavar="FILE", help="The corpus file, or - for standard input.")
    ],
    *,
    output_format: Annotated[
        FormatName | None,
        typer.Option(
            "--to",
            case_sensitive=False,
            help="The output format. By default, the format that the suffix of --out names.",
        ),
    ] = None,
    output_path: Annotated[
        Path, typer.Option("--out", help="The output file, or - for standard output.")
    ] = _STANDARD_OUTPUT,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output file if it exists.")
    ] = False,
    lossy: Lossy = False,
    input_format: InputFormat = None,
    column: TagColumn = "upos",
    table_columns: TableColumns = None,
    encoding: Encoding = None,
) -> None:
    """Write a corpus of any size in another format. An error leaves no partial output."""
    format_name = output_format or infer_format(output_path)
    if format_name is None:
        raise typer.BadParameter("expected --to FORMAT, or --out with a suffix such as .conllu")
    options = create_read_options(table_columns, column)
    sentences = formats.iter_file(path, format=input_format, encoding=encoding, options=options)
    first_sentence = next(sentences, None)
    if first_sentence is None:
        raise InputError(_("{name}: the input has no sentences", name=get_display_name(path)))
    sentences = itertools.chain([first_sentence], sentences)
    if formats.get_format(format_name).has_offsets:
        sentences = assign_offsets(sentences)
    chunks = formats.stream(sentences, format_name, column=column, lossy=lossy)
    if output_path == _STANDARD_OUTPUT:
        _write_complete_stdout(chunks)
    else:
        _write_file(chunks, output_path, overwrite=overwrite)


def _write_complete_stdout(chunks: Iterable[bytes]) -> None:
    """Write nothing until `chunks` is exhausted, because a pipe cannot take output back."""
    with tempfile.SpooledTemporaryFile(CHUNK_BYTES) as buffer:
        buffer.writelines(chunks)
        buffer.seek(0)
        write_stdout_bytes(iter(functools.partial(buffer.read, CHUNK_BYTES), b""))


def _write_file(chunks: Iterable[bytes], path: Path, *, overwrite: bool) -> None:
    if path.exists() and not path.is_file():  # a device or a named pipe must not be replaced
        with path.open("wb") as device:
            device.writelines(chunks)
        return
    if not overwrite and path.is_file() and path.stat().st_size > 0:
        message = _("{path} already exists: choose another name, or overwrite it", path=path)
        raise InputError(message, parameter="overwrite")
    with open_atomic(path.resolve()) as file:  # a symbolic link is followed
        file.writelines(chunks)
