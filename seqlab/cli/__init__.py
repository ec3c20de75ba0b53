"""The `seqlab` command. Each subcommand has its own module."""

import gc
import sys
from collections.abc import Sequence

import typer

from seqcore.errors import InputError
from seqcore.i18n import _
from seqlab.cli import (
    agreement,
    app,
    convert,
    corpora,
    course,
    distill,
    evaluate,
    models,
    precompile,
    project,
    tag,
    train,
    train_starters,
)

_INPUT_ERROR_STATUS = 1
_USAGE_ERROR_STATUS = 2
# Imports and corpora create millions of long-lived objects, so frequent collection frees little.
_GC_THRESHOLD = 200_000
# The options that are not spelled like their parameters.
_OPTIONS_BY_PARAMETER = frozendict(
    format="--from", raw_format="--raw-from", max_sentence_count="--max-sentences"
)

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
cli.callback(invoke_without_command=True)(app.run_default)
cli.command("app")(app.run_app)
cli.command("sign-in")(app.run_sign_in)
cli.command("tag")(tag.run_tag)
cli.command("convert")(convert.run_convert)
cli.command("train")(train.run_train)
cli.command("distill")(distill.run_distill)
cli.command("eval")(evaluate.run_eval)
cli.command("agreement")(agreement.run_agreement)
cli.command("compile")(precompile.run_compile)
cli.command("models")(models.list_models)
cli.command("train-starters")(train_starters.train_starters)
cli.add_typer(corpora.corpora_cli, name="corpora")
cli.add_typer(course.course_cli, name="course")
cli.add_typer(project.projects_cli, name="project")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, or by default in `sys.argv`, and return its exit status.

    An error that the user can correct is reported in one line on standard error.
    """
    gc.set_threshold(_GC_THRESHOLD)
    try:
        return int(cli(arguments, prog_name="seqlab", standalone_mode=False) or 0)
    except typer.TyperException as error:
        _print_error(error.format_message())
        return _USAGE_ERROR_STATUS
    except InputError as error:
        _print_error(_format_input_error(error))
        return _INPUT_ERROR_STATUS
    except UnicodeEncodeError as error:  # the database cannot store an argument with invalid bytes
        _print_error(_("expected a name in UTF-8, got {name!r}; rename it", name=error.object))
        return _INPUT_ERROR_STATUS
    except OSError as error:
        _print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return _INPUT_ERROR_STATUS


def _format_input_error(error: InputError) -> str:
    """Return the message of `error`, with the option that corresponds to its `parameter`."""
    if not error.parameter:
        return str(error)
    option = _OPTIONS_BY_PARAMETER.get(error.parameter, "--" + error.parameter.replace("_", "-"))
    return f"{error} (use {option})"


def _print_error(message: str) -> None:
    print("seqlab:", message.replace("\n", " "), file=sys.stderr)
