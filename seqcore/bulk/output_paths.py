"""List the input files, choose the target of each one's output, and write to that target."""

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from seqcore.errors import InputError
from seqcore.formats.files import STANDARD_INPUT
from seqcore.formats.record import GENERIC_EXTENSION
from seqcore.formats.registry import FORMATS
from seqcore.i18n import _
from seqcore.runtime.atomic_write import open_atomic

_SYNC_INTERVAL_BYTES = 4 << 20

type Target = Path | BinaryIO
type FileIdentity = tuple[int, int] | Path


def infer_format(output: str | Target) -> str | None:
    """Return the name of the format that the suffix of `output` identifies, or None.

    >>> infer_format("tagged.conllu"), infer_format("tagged.txt")
    ('conllu', None)
    """
    if not isinstance(output, str | Path):
        return None
    extension = Path(output).suffix.lower().removeprefix(".")
    if extension == GENERIC_EXTENSION:
        return None
    return next((name for name, record in FORMATS.items() if record.extension == extension), None)


def resolve_targets(
    paths: Iterable[str | Path], output: str | Target, extension: str, *, overwrite: bool
) -> Mapping[str, Target]:
    """Return each input file under `paths`, in order, with the target for its output.

    `output` is a stream for all inputs, a file for one input, or a directory, in which each
    input gets a file with `extension`. `overwrite` allows targets that already exist.
    """
    roots = [str(path) for path in paths]
    if isinstance(output, str):
        output = Path(output)
    relative_names: dict[str, str] = {}
    for root in roots:
        relative_names |= _list_input_files(root, output)
    if not isinstance(output, Path):
        _check_stream_is_not_input(output, relative_names)
        return dict.fromkeys(relative_names, output)
    is_single_file = list(relative_names) == roots[:1]
    if is_single_file and not output.is_dir():
        targets = dict.fromkeys(relative_names, output)
    elif output.is_file():
        message = _("{path} is a file, but several inputs need an output directory", path=output)
        raise InputError(message)
    else:
        suffix = f".{extension}"
        targets = {
            input_path: output / (name.removesuffix(suffix) + suffix)
            for input_path, name in relative_names.items()
        }
    _check_targets(targets, overwrite=overwrite)
    return targets


def measure_total_size(input_paths: Iterable[str]) -> int | None:
    """Return the total size in bytes of `input_paths`, or None if one is standard input.

    A missing file raises `OSError` here, before any output is written.
    """
    input_paths = list(input_paths)
    byte_count = sum(Path(path).stat().st_size for path in input_paths if path != STANDARD_INPUT)
    return None if STANDARD_INPUT in input_paths else byte_count


def get_file_identity(path: Path) -> FileIdentity:
    """Return a value that is equal for all paths of the file at `path`.

    Paths can differ by links, and on macOS and Windows also by letter case. A missing file, or
    one on a file system without inode numbers, is identified by its resolved path.
    """
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:
            return status.st_dev, status.st_ino
    return path.resolve()


class OutputWriter:
    """Writes to the targets that `resolve_targets` returned as `targets`."""

    def __init__(self, targets: Mapping[str, Target]) -> None:
        self._inputs_by_target = {target: path for path, target in targets.items()}
        self._inputs_by_written_file: dict[FileIdentity, str] = {}

    def write_output(self, target: Target, chunks: Iterator[bytes]) -> None:
        """Write `chunks` to `target`. A regular file is replaced only if all are written."""
        if not isinstance(target, Path):
            target.writelines(chunks)
            target.flush()
        elif target.exists() and not target.is_file():  # a device or a named pipe
            with target.open("wb") as device:
                device.writelines(chunks)
        else:
            input_path = self._inputs_by_target[target]
            # Whether two new names are one file is known only once the first of them exists.
            _check_distinct_output(input_path, target, self._inputs_by_written_file)
            with open_atomic(target.resolve()) as file:  # a symbolic link is followed
                _write_chunks(file, chunks)
            self._inputs_by_written_file[get_file_identity(target)] = input_path


def _write_chunks(file: BinaryIO, chunks: Iterator[bytes]) -> None:
    # Syncing while the workers tag leaves little for the final fsync to wait for. It has its own
    # thread, because this one also supplies the workers with blocks.
    unsynced_byte_count = 0
    pending_sync: Future[None] | None = None
    with ThreadPoolExecutor(1) as executor:
        for chunk in chunks:
            unsynced_byte_count += file.write(chunk)
            if unsynced_byte_count >= _SYNC_INTERVAL_BYTES:
                if pending_sync:
                    pending_sync.result()  # the system reports a failed write only once
                pending_sync = executor.submit(os.fsync, file.fileno())
                unsynced_byte_count = 0
    if pending_sync:
        pending_sync.result()


def _list_input_files(root: str, output: Target) -> dict[str, str]:
    """Map each file under `root` to its relative name. Skip hidden files and `output`."""
    if root == STANDARD_INPUT:
        return {root: "stdin"}
    if not Path(root).is_dir():
        return {root: Path(root).name}
    output_identity = get_file_identity(output) if isinstance(output, Path) else None
    paths: list[Path] = []
    tree = Path(root).walk(on_error=_raise_error, follow_symlinks=True)
    for directory, subdirectory_names, file_names in tree:
        subdirectory_names[:] = [
            name
            for name in subdirectory_names
            if not name.startswith(".") and get_file_identity(directory / name) != output_identity
        ]
        paths += [directory / name for name in file_names if not name.startswith(".")]
    if not paths:
        raise InputError(_("{path}: the directory contains no files", path=root))
    return {str(path): str(path.relative_to(root)) for path in sorted(paths)}


def _raise_error(error: OSError) -> None:
    raise error


def _check_stream_is_not_input(stream: BinaryIO, input_paths: Iterable[str]) -> None:
    with suppress(OSError):  # an in-memory stream has no file descriptor
        stream_status = os.fstat(stream.fileno())
        for path in input_paths:
            if Path(path).is_file() and os.path.samestat(stream_status, Path(path).stat()):
                message = _("{path} is both an input and the output, so reading would never end")
                raise InputError(message.format(path=path))


def _check_targets(targets: Mapping[str, Path], *, overwrite: bool) -> None:
    """Raise `InputError` if an output would replace an input, another output or existing data."""
    inputs_by_identity = {get_file_identity(Path(path)): path for path in targets}
    inputs_by_target: dict[FileIdentity, str] = {}
    for input_path, target in targets.items():
        identity = get_file_identity(target)
        if identity in inputs_by_identity:
            message = _("the output for {path} would overwrite the input {other}")
            raise InputError(message.format(path=input_path, other=inputs_by_identity[identity]))
        _check_distinct_output(input_path, target, inputs_by_target)
        if not overwrite and target.is_file() and target.stat().st_size > 0:
            message = _("{path} already exists: choose another name, or overwrite it", path=target)
            raise InputError(message, parameter="overwrite")
        inputs_by_target[identity] = input_path


def _check_distinct_output(
    input_path: str, target: Path, inputs_by_target: Mapping[FileIdentity, str]
) -> None:
    other_path = inputs_by_target.get(get_file_identity(target))
    if other_path is not None:
        message = _("the output for {path} would overwrite the output for {other}")
        raise InputError(message.format(path=input_path, other=other_path))
