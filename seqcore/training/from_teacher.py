"""Distil a model from files and save it. The command line and the Train page share this."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from seqcore.errors import InputError
from seqcore.formats.files import read_text, replace_surrogates
from seqcore.formats.source import ReadOptions
from seqcore.i18n import N_, _
from seqcore.models import loading
from seqcore.models.model import Model
from seqcore.models.options import Options
from seqcore.models.task import Task, get_task
from seqcore.paths import get_data_directory
from seqcore.text.sentence import Sentence
from seqcore.training import distillation
from seqcore.training.chinese_standard import needs_conversion
from seqcore.training.evaluation import Report, evaluate
from seqcore.training.from_files import TrainingConfig
from seqcore.training.labelling import label_texts, select_components
from seqcore.training.raw_text import RawText, read_raw_text
from seqcore.training.teacher_checks import (
    check_pretokenized_text,
    check_raw_language,
    check_teacher,
)
from seqcore.training.train import train

# The stages of a run in order. Jobs store the keys.
STAGE_TITLES = frozendict(
    baseline=N_("Training the gold-only baseline"),
    labelling=N_("Labelling the raw text"),
    student=N_("Training the student"),
)
# The models that a run compares. Jobs store the keys.
ROLE_TITLES = frozendict(
    baseline=N_("Gold-only baseline"), student=N_("Student model"), teacher=N_("Teacher model")
)
# A reader's error names a parameter of the gold files. These are its counterparts for the raw text.
_RAW_PARAMETERS = frozendict(
    format="raw_format", encoding="raw_encoding", table_columns="raw_column"
)


class Comparison(NamedTuple):
    """The scores of the models in `ROLE_TITLES` on the same gold sentences."""

    # The teacher is missing without dev data, since it may have been trained on held-out gold.
    reports: dict[str, Report]
    sentence_count: int


@dataclass
class DistillationConfig:
    """What distillation needs beyond a `TrainingConfig`. Jobs store these fields by name."""

    teacher_name: str  # an argument of `seqcore.load`
    raw_path: str
    segmenter_name: str | None = None  # the model that segments the raw text for a tagger
    raw_format: str | None = None
    raw_encoding: str | None = None
    raw_column: str | None = None  # the header or the number of a table's text column
    raw_credit: str = ""
    pretokenized: bool = False
    max_sentence_count: int | None = None
    gold_repeat_count: int = distillation.DEFAULT_GOLD_REPEAT_COUNT
    cache_directory: str | None = None  # by default, "labels" in the data directory

    @functools.cached_property
    def teacher(self) -> Model:
        """The model that `teacher_name` names. It is loaded on first use."""
        return loading.load(self.teacher_name, segmenter=self.segmenter_name)

    def infer_task(self) -> Task:
        """Return the task of the teacher, or raise `InputError` if it has two."""
        tasks = [component.metadata.task for component in self.teacher.components]
        if len(tasks) > 1 and not self.segmenter_name:
            message = _("the teacher {teacher} has the tasks {tasks}; choose one for the student")
            names = ", ".join(task.name for task in tasks)
            raise InputError(
                message.format(teacher=self.teacher_name, tasks=names), parameter="task"
            )
        return tasks[-1]

    def run_distillation(
        self,
        training: TrainingConfig,
        options: Options,
        *,
        on_stage: Callable[[str], object] = lambda _stage: None,
        curves: bool = False,
    ) -> Comparison:
        """Train and save the student that `training` describes, and compare it with a baseline.

        `on_stage` receives each key of `STAGE_TITLES`, and `options.progress` then runs from 0 to
        1. `options` and `curves` are otherwise as for `TrainingConfig.run_training`.
        """
        distillation.check_gold_repeat_count(self.gold_repeat_count)
        task = get_task(training.task)
        teacher = self._select_teacher(task)
        if Path(training.train_path).is_file():  # a pipe cannot be read twice
            gold_text = read_text(training.train_path, training.encoding)
            if needs_conversion(self.teacher_name, gold_text):
                training = replace(training, join_affixes=True)
        gold, dev = training.prepare_run(options)
        raw = self._read_raw_text(training.read_options)
        check_raw_language(raw, gold.sentences)
        if self.pretokenized:
            check_pretokenized_text(raw, task)
        check_teacher(teacher.components[-1], gold.sentences, gold.source["file"])
        training_gold = gold.sentences
        scored_gold = dev
        if not dev:
            training_gold, scored_gold = distillation.split_held_out_gold(gold.sentences)

        # The baseline is first, so that an invalid setting is reported before the labelling.
        on_stage("baseline")
        reports = {"baseline": _score_baseline(training, training_gold, scored_gold, options)}

        on_stage("labelling")
        cache_directory = Path(self.cache_directory or get_data_directory() / "labels")
        labelled = label_texts(
            teacher,
            raw.texts,
            cache_directory,
            pretokenized=self.pretokenized,
            progress=options.progress,
        )

        on_stage("student")
        teacher_name = replace_surrogates(teacher.components[-1].metadata.name)
        credit = replace_surrogates(self.raw_credit)
        student = distillation.train_student(
            training.algorithm,
            training.task,
            training_gold,
            labelled,
            scored_gold,
            options,
            gold_repeat_count=self.gold_repeat_count,
            source=distillation.LabelSource(teacher_name, raw.file_name, raw.sha256, credit),
            curves=curves,
        )
        dev_report = training.save_model(student, gold, dev, options)
        reports["student"] = dev_report if dev else evaluate(student, scored_gold)
        if dev:
            reports["teacher"] = evaluate(teacher.components[-1], dev)
        return Comparison(reports, len(scored_gold))

    def _read_raw_text(self, options: ReadOptions) -> RawText:
        table_columns = {"text": self.raw_column} if self.raw_column else {}
        try:
            return read_raw_text(
                self.raw_path,
                format=self.raw_format,
                encoding=self.raw_encoding,
                options=replace(options, table_columns=table_columns),
                pretokenized=self.pretokenized,
                max_sentence_count=self.max_sentence_count,
            )
        except InputError as error:
            parameter = _RAW_PARAMETERS.get(error.parameter or "", error.parameter)
            raise InputError(str(error), parameter=parameter) from None

    def _select_teacher(self, task: Task) -> Model:
        """Return the components of the teacher that label text for `task`. The last has `task`."""
        components = self.teacher.components
        component = components[0] if task.finds_words else components[-1]
        if component.metadata.task.finds_words != task.finds_words:
            message = _("the teacher {teacher} has the task {teacher_task}, not {task}")
            teacher_task = component.metadata.task.name
            raise InputError(
                message.format(teacher=self.teacher_name, teacher_task=teacher_task, task=task.name)
            )
        teacher = component if task.finds_words else self.teacher
        return select_components(teacher, pretokenized=self.pretokenized)


def _score_baseline(
    training: TrainingConfig, gold: list[Sentence], dev: list[Sentence], options: Options
) -> Report:
    """Return the scores on `dev` of the model that `training` gives for `gold` alone."""
    # The checkpoint and the learning curves belong to the student.
    options = replace(options, checkpoint=None, on_epoch=Options().on_epoch)
    return evaluate(train(training.algorithm, training.task, gold, dev, options), dev)
