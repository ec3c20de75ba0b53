"""`seqlab eval`."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import typer

from seqlab.cli.annotated_files import read_annotated_file
from seqlab.cli.options import (
    AsJson,
    BeamWidth,
    Encoding,
    InputFormat,
    InputFormatName,
    SegmenterName,
    TableColumns,
    WordList,
    create_read_options,
)
from seqlab.cli.output import announce_compilation, write_stdout
lazy import seqcore
lazy from seqcore.formats.files import get_display_name, read_text
lazy from seqcore.models.model import Model
lazy from seqcore.models.task import SEGMENTATION, XPOS_TAGGING, Task
lazy from seqcore.training import prediction_scoring
lazy from seqcore.training.chinese_standard import needs_conversion
lazy from seqcore.training.evaluation import Report, check_tag_set
lazy from seqcore.training.gold import parse_gold
lazy from seqcore.training.prediction_scoring import CorpusFile
lazy from seqlab.cli.word_list import load_model

_MAX_REPORTED_CONFUSIONS = 5


def run_eval(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="[MODEL] GOLD",
            help="A model name from `seqlab models` or a model's directory, unless --predicted is"
            " given; then a corpus file with the correct words and tags.",
        ),
    ],
    *,
    as_json: AsJson = False,
    predicted_path: Annotated[
        str | None,
        typer.Option(
            "--predicted", metavar="FILE", help="Another system's output, to score without a model."
        ),
    ] = None,
    predicted_format: Annotated[
        InputFormatName | None,
        typer.Option(
            "--predicted-from", case_sensitive=False, help="Its format. Detected by default."
        ),
    ] = None,
    column: Annotated[
        Literal["upos", "xpos"] | None,
        typer.Option(help="With --predicted, the CoNLL-U column of the tags. By default upos."),
    ] = None,
    join_affixes: Annotated[
        bool | None,
        typer.Option(
            help="Convert UD GSDSimp data to the standard of the `zh` models. By default, it is"
            " converted for those models."
        ),
    ] = None,
    segmenter_name: SegmenterName = None,
    word_list_path: WordList = None,
    beam_width: BeamWidth = None,
    input_format: InputFormat = None,
    encoding: Encoding = None,
    table_columns: TableColumns = None,
) -> None:
    """Evaluate a model, or another system's output, on gold data. Print the scores in percent."""

    def read_gold_file(task: Task) -> CorpusFile:
        text = read_text(arguments[-1], encoding)
        file_name = get_display_name(arguments[-1])
        is_automatic = join_affixes is None and predicted_path is None
        is_converted = is_automatic and needs_conversion(arguments[0], text)
        if is_converted:
            print(
                f"seqlab: {file_name} is converted to the standard of {arguments[0]};"
                " see --no-join-affixes",
                file=sys.stderr,
            )
        gold = parse_gold(
            text,
            file_name,
            task.name,
            format=input_format,
            join_affixes=join_affixes or is_converted,
            options=create_read_options(table_columns),
        )
        return CorpusFile(file_name, gold.sentences)

    announce_compilation()
    if predicted_path is None:
        _check_argument_count(arguments, expected_count=2)
        _reject_options({"--predicted-from": predicted_format, "--column": column}, "--predicted")
        model = load_model(arguments[0], segmenter_name, word_list_path, beam_width)
        report = seqcore.evaluate(model, read_gold_file(_select_gold_task(model)).sentences)
        check_tag_set(report, model, arguments[-1])
    else:
        _check_argument_count(arguments, expected_count=1)
        model_options = {
            "--segmenter": segmenter_name,
            "--words": word_list_path,
            "--beam": beam_width,
        }
        _reject_options(model_options, "MODEL")
        predicted = read_annotated_file(
            predicted_path, predicted_format, None, None, column or "upos"
        )
        gold_task = XPOS_TAGGING if column == "xpos" else SEGMENTATION
        report = _score_file(predicted, read_gold_file(gold_task))
    if as_json:
        fields = {**report.scores, "intervals": report.intervals, "confusion": report.confusion}
        write_stdout(json.dumps(fields, ensure_ascii=False) + "\n")
    else:
        write_stdout(format_report(report))


def _check_argument_count(arguments: Sequence[str], expected_count: int) -> None:
    if len(arguments) != expected_count:
        raise typer.BadParameter(
            f"expected MODEL GOLD, or --predicted FILE GOLD; got {' '.join(arguments)!r}"
        )


def _reject_options(values_by_option: Mapping[str, object], requirement: str) -> None:
    for option, value in values_by_option.items():
        if value is not None:
            raise typer.BadParameter(f"{option} applies only with {requirement}")


def _score_file(predicted: CorpusFile, gold: CorpusFile) -> Report:
    report = prediction_scoring.score_predictions(predicted, gold)
    has_tags = prediction_scoring.collect_tags(predicted) and prediction_scoring.collect_tags(gold)
    if has_tags and not prediction_scoring.has_comparable_tags(predicted, gold):
        print(
            f"seqlab: {predicted.name} and {gold.name} have different tag sets, so only the words"
            " are scored; see --column",
            file=sys.stderr,
        )
    return report


def format_report(report: Report) -> str:
    """Return a line for each score in `report`, and for each of its most frequent tag errors."""
    lines = [f"{metric:<13}{format_score(report, metric)}" for metric in report.scores]
    confusions = [
        (count, gold_tag, predicted_tag)
        for gold_tag, counts in report.confusion.items()
        for predicted_tag, count in counts.items()
        if predicted_tag != gold_tag
    ]
    confusions.sort(reverse=True)
    for count, gold_tag, predicted_tag in confusions[:_MAX_REPORTED_CONFUSIONS]:
        lines.append(f"{count:>6} × {gold_tag} tagged {predicted_tag}")
    return "".join(f"{line}\n" for line in lines)


def format_score(report: Report, metric: str) -> str:
    """Return the score `metric` of `report`, with its confidence interval if it has one."""
    text = f"{report.scores[metric]:6.2f}"
    if metric in report.intervals:
        lower_bound, upper_bound = report.intervals[metric]
        text += f"  (95% interval {lower_bound:.2f} to {upper_bound:.2f})"
    return text


def _select_gold_task(model: Model) -> Task:
    """Return the task whose annotation the gold data must have.

    A pipeline can be evaluated on words alone, so its segmenter's task is used, unless that
    task would read the tags from another CoNLL-U column than the tagger's.
    """
    first_task = model.components[0].metadata.task
    last_task = model.components[-1].metadata.task
    return first_task if first_task.conllu_column == last_task.conllu_column else last_task
