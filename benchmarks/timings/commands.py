"""Time the command line, with its start-up. Memory is the sum of its processes' peaks."""

import functools
import os

from benchmarks.support.measurement import SEQLAB_COMMAND, measure_command
from benchmarks.timings.inputs import CORPUS_SIZES, SMALL_CORPUS_SIZES, TEXT_SIZES, Sizes

TITLE = "`seqlab`"

# Each row has a title, sizes, and arguments. In the arguments, {size} is the input's size,
# {directory} is a directory of that many files, and a format's name is a file in that format.
# {colleague} has other annotations of the sentences in {conllu}. {gold} is a small corpus, and
# {words} is a word list.
COMMANDS = [
    ("`tag zh-seg`", TEXT_SIZES, "tag zh-seg {lines}"),
    ("`tag zh`", TEXT_SIZES, "tag zh {lines}"),
    ("`tag auto`", TEXT_SIZES, "tag auto {lines}"),
    ("`tag zh --words`", TEXT_SIZES, "tag zh {lines} --words {words}"),
    ("`tag zh --pretokenized`", TEXT_SIZES, "tag zh --pretokenized {text}"),
    ("`tag zh --to conllu`", TEXT_SIZES, "tag zh {lines} --to conllu"),
    ("`tag zh --to jsonl`", TEXT_SIZES, "tag zh {lines} --to jsonl"),
    ("`tag zh --to csv`", TEXT_SIZES, "tag zh {lines} --to csv"),
    ("`tag zh`, CoNLL-U in and out", TEXT_SIZES, "tag zh {conllu} --to conllu"),
    ("`tag zh`, a directory", Sizes(2, 200, "files"), "tag zh {directory} --out out-{size}"),
    ("`convert`", CORPUS_SIZES, "convert {conllu} --to slash"),
    ("`eval`", CORPUS_SIZES, "eval zh {conllu}"),
    ("`eval --predicted`", CORPUS_SIZES, "eval --predicted {colleague} {conllu}"),
    ("`agreement`", CORPUS_SIZES, "agreement {conllu} {colleague}"),
    *(
        (
            f"`train {name}`, {task}",
            sizes,
            f"train {name} --task {task} --train {{conllu}} --out model",
        )
        for name, task, sizes in [
            ("hmm", "upos", CORPUS_SIZES),
            ("perceptron", "seg", CORPUS_SIZES),
            ("crf", "upos", SMALL_CORPUS_SIZES),
            ("word-beam", "seg", SMALL_CORPUS_SIZES),
        ]
    ),
    (
        "`train bilstm-crf`, 2 epochs",
        SMALL_CORPUS_SIZES,
        "train bilstm-crf --task seg --train {conllu} --out model --set epochs=2",
    ),
    (
        "`distill perceptron`",
        CORPUS_SIZES,
        "distill perceptron --teacher zh-seg --raw {lines} --train {gold} --out student-{size}",
    ),
    ("`project import`, raw", CORPUS_SIZES, "project import raw-{size} {lines}"),
    ("`project export --predict`", CORPUS_SIZES, "project export raw-{size} --predict"),
    ("`project import --accept`", CORPUS_SIZES, "project import {size} {conllu} --accept"),
    ("`project export`", CORPUS_SIZES, "project export {size}"),
    ("`project retrain`", CORPUS_SIZES, "project retrain {size}"),
    ("`project model`", CORPUS_SIZES, "project model {size} model-{size}"),
    ("`project archive`", CORPUS_SIZES, "project archive {size} {size}.seqlab"),
    ("`project restore`", CORPUS_SIZES, "project restore {size}.seqlab --name copy-{size}"),
    (
        "`project import --annotator`",
        CORPUS_SIZES,
        "project import {size} {colleague} --annotator Li",
    ),
    ("`project export`, of a team", CORPUS_SIZES, "project export {size}"),
]


def expand_argument(argument, inputs, size):
    if argument == "{directory}":
        return inputs.write_directory(size)
    if argument == "{colleague}":
        return inputs.write_colleague_file(size)
    if argument == "{gold}":
        return inputs.write_file(SMALL_CORPUS_SIZES.typical)
    if argument == "{words}":
        return inputs.write_word_list()
    if argument in {"{lines}", "{text}", "{conllu}"}:
        return inputs.write_file(size, argument.strip("{}"))
    return argument.format(size=size)


def measure_arguments(template, inputs, size):
    arguments = [expand_argument(argument, inputs, size) for argument in template.split()]
    if arguments[:2] == ["project", "import"] and "--annotator" not in arguments:
        measure_command([*SEQLAB_COMMAND, "project", "new", arguments[2]])
    return measure_command([*SEQLAB_COMMAND, *arguments], cwd=inputs.work_directory)


def iter_features(inputs):
    """Yield each row's title, its sizes, and a function from a size to a `Cost`."""
    for title, sizes, template in COMMANDS:
        yield title, sizes, functools.partial(measure_arguments, template, inputs)


def iter_fixed_commands(inputs):
    """Yield the title of each command that takes no input, and a function that returns its cost."""
    environment = os.environ | {"SEQLAB_CACHE": str(inputs.work_directory / "cache")}
    compile_kernels = functools.partial(
        measure_command, [*SEQLAB_COMMAND, "compile"], env=environment
    )
    yield "`compile`, with an empty cache", compile_kernels
    yield "`compile`, with a full cache", compile_kernels
    yield "`course export`", functools.partial(measure_arguments, "course export course", inputs, 0)
