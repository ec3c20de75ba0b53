"""Tag one block, in any thread or process, and join the blocks' results into one output."""

import itertools
import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple, Self, cast

from seqcore.bulk.blocks import Block
from seqcore.bulk.line_output import write_lines
from seqcore.bulk.word_arrays import find_tagger, list_labels, tag_text
from seqcore.errors import InputError
from seqcore.formats.files import get_display_name
from seqcore.formats.lines import LineError
from seqcore.formats.record import ArrayWriter, Chunk, Format
from seqcore.formats.registry import DEFAULT_FORMAT, DEFAULT_TAGGED_FORMAT, get_format
from seqcore.formats.source import ReadOptions, TextSource
from seqcore.i18n import _
from seqcore.models.model import Model
from seqcore.models.multilingual import MultilingualPipeline, list_monolingual_models
from seqcore.models.pipeline import Pipeline
from seqcore.models.registry import is_neural_model
from seqcore.models.tagger import Tagger
from seqcore.text.sentence import Sentence, Span, assign_offsets
from seqcore.text.splitting import BLOCK_LENGTH, iter_sentence_spans
lazy from seqcore.formats.writing import stream_part
lazy from seqcore.training.evaluation import predict_sentences

_NEURAL_BLOCK_DIVISOR = 16  # networks are slower, so shorter blocks keep progress reports frequent
_SENTENCES_PER_BATCH = 200  # limits how many `Token` objects are in memory at once


class BlockResult(NamedTuple):
    """The output for one `Block`, with that block's `path` and `byte_count`."""

    path: str
    byte_count: float
    # A list has sentences, if a single writer must take them all.
    output: tuple[Chunk, ...] | list[Sentence] | InputError


@dataclass(frozen=True)
class BlockTagger:
    """A model and an output format. It is pickled once for each worker process."""

    model: Model
    output_format_name: str
    merges_inputs: bool = False  # whether several input files share one output

    @classmethod
    def from_model(cls, model: Model, output_format_name: str | None) -> Self:
        """Return a block tagger for `model`. With no format name, the model's default is used."""
        if not output_format_name:
            output_format_name = DEFAULT_TAGGED_FORMAT if list_labels(model) else DEFAULT_FORMAT
        get_format(output_format_name)  # raises an error for an unknown name
        if isinstance(model, Tagger) and model.metadata.segmenter:
            # A worker on another machine may be unable to load the segmenter by its name.
            model = Pipeline(model.segmenter, model)
        return cls(model, output_format_name)

    @property
    def output_format(self) -> Format:
        """The record of the format to write."""
        return get_format(self.output_format_name)

    @property
    def is_neural(self) -> bool:
        """Whether any component of the model is a neural network."""
        return any(
            is_neural_model(component.metadata)
            for model in list_monolingual_models(self.model)
            for component in model.components
        )

    @property
    def block_length(self) -> int:
        """The minimum number of characters in a block."""
        return BLOCK_LENGTH // _NEURAL_BLOCK_DIVISOR if self.is_neural else BLOCK_LENGTH

    def runs_in_kernels(self, block: Block) -> bool:
        """Return whether the words of `block` stay in arrays, so that the GIL is mostly free."""
        output_format = self.output_format
        if output_format.needs_single_writer and self.merges_inputs:
            return False  # a later file can add a column to the header
        has_kernel = output_format.is_space_separated or output_format.array_writer is not None
        return block.is_plain_text and has_kernel

    def needs_single_writer(self, block: Block) -> bool:
        """Return whether the ids or offsets in the output for `block` depend on earlier blocks."""
        if self.runs_in_kernels(block):
            return False
        # In plain text, a word's offset follows from `block.start` alone.
        needs_earlier_offsets = self.output_format.has_offsets and not block.is_plain_text
        return self.output_format.needs_single_writer or needs_earlier_offsets

    def tag_block(self, block: Block) -> BlockResult:
        """Return the result for `block`. An `InputError` is returned in it, and not raised."""
        try:
            return BlockResult(block.path, block.byte_count, self._compute_output(block))
        except LineError as error:
            name = get_display_name(block.path)
            return BlockResult(block.path, 0, error.add_file_name(name, block.preceding_line_count))
        except InputError as error:
            return BlockResult(block.path, 0, error)

    def join_results(self, results: Iterable[BlockResult]) -> Iterator[bytes]:
        """Return the bytes of one output from its ordered `results`, and raise the first error."""
        return self.output_format.finish_output(self._iter_result_chunks(results))

    def _iter_result_chunks(self, results: Iterable[BlockResult]) -> Iterator[Chunk]:
        for output_type, group in itertools.groupby(results, lambda result: type(result.output)):
            if output_type is list:
                yield from self._write_sentences(self._iter_result_sentences(group))
                continue
            for result in group:
                if isinstance(result.output, InputError):
                    raise result.output
                yield from cast("tuple[Chunk, ...]", result.output)

    def _compute_output(self, block: Block) -> tuple[Chunk, ...] | list[Sentence]:
        content = block.content
        if isinstance(content, InputError):
            raise content
        if block.is_plain_text and block.format.has_words and not list_labels(self.model):
            message = _("{name} only finds words, and this input is already segmented")
            raise InputError(message.format(name=self.model.components[-1].metadata.name))
        sentences: Iterable[Sentence]
        if not isinstance(content, str):
            sentences = self._reannotate_sentences(content)
        elif self.runs_in_kernels(block):
            return tuple(self._write_from_arrays(content, block))
        elif block.is_plain_text:
            sentences = self._annotate_plain_text(content, block)
        else:
            sentences = self._reannotate_corpus(content, block.format)
        if self.needs_single_writer(block):
            return list(sentences)
        return (b"".join(self._write_sentences(sentences)),)

    def _write_from_arrays(self, text: str, block: Block) -> Iterator[Chunk]:
        with_tags = self.output_format.has_tags
        writer_location = self.output_format.array_writer
        for tagged in tag_text(self.model, text, block.start, block.format, with_tags=with_tags):
            if writer_location is None:
                yield write_lines(tagged, with_tags=with_tags)
            else:
                write_arrays: ArrayWriter = pkgutil.resolve_name(writer_location)
                yield from write_arrays(tagged, self._get_tag_column())

    def _annotate_plain_text(self, text: str, block: Block) -> Iterator[Sentence]:
        all_spans = iter_sentence_spans(text, lines=not block.format.is_running_text)
        for spans in itertools.batched(all_spans, _SENTENCES_PER_BATCH, strict=False):
            if block.format.has_words:
                pretokenized = [_split_at_whitespace(text, span) for span in spans]
                sentences = self._reannotate_sentences(pretokenized)
            else:
                sentences = self.model.annotate(text, spans)
            if self.output_format.has_offsets and block.start:
                sentences = [
                    sentence.move_to(block.start + sentence.start) for sentence in sentences
                ]
            yield from sentences

    def _reannotate_corpus(self, text: str, input_format: Format) -> Iterator[Sentence]:
        sentences = input_format.parse(TextSource(text), ReadOptions())
        for batch in itertools.batched(sentences, _SENTENCES_PER_BATCH, strict=False):
            yield from self._reannotate_sentences(batch)

    def _reannotate_sentences(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """A tagger keeps the words of `sentences`. A segmenter segments their texts again."""
        model = self.model
        tagger = model if isinstance(model, MultilingualPipeline) else find_tagger(model)
        if tagger is None:
            predictions = predict_sentences(self.model, sentences)
            return [
                replace(
                    prediction.move_to(source.start), conllu=source.conllu, metadata=source.metadata
                )
                for prediction, source in zip(predictions, sentences, strict=True)
            ]
        retagged = tagger.retag(sentences)
        # The spans of a partial sentence, such as named entities, need not be words.
        unsegmented = [sentence for sentence in retagged if sentence.partial or not sentence.tokens]
        predictions = predict_sentences(model, unsegmented) if unsegmented else []
        for sentence, prediction in zip(unsegmented, predictions, strict=True):
            sentence.tokens = prediction.move_to(sentence.start).tokens
            sentence.partial = False
        return retagged

    def _iter_result_sentences(self, results: Iterable[BlockResult]) -> Iterator[Sentence]:
        """Yield the sentences in `results`. Offsets restart for each input file."""
        for _path, file_results in itertools.groupby(results, attrgetter("path")):
            outputs = (cast("list[Sentence]", result.output) for result in file_results)
            sentences = itertools.chain.from_iterable(outputs)
            yield from assign_offsets(sentences) if self.output_format.has_offsets else sentences

    def _write_sentences(self, sentences: Iterable[Sentence]) -> Iterator[bytes]:
        return stream_part(sentences, self.output_format_name, self._get_tag_column())

    def _get_tag_column(self) -> str:
        first_model = list_monolingual_models(self.model)[0]
        return first_model.components[-1].metadata.task.conllu_column


def _split_at_whitespace(text: str, span: Span) -> Sentence:
    start, end = span
    line = text[start:end]
    return Sentence.from_words(line.split(), text=line).move_to(start)
