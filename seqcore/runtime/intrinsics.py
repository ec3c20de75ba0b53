"""Vector and prefetch instructions that Numba does not generate, as functions for kernels.

An intrinsic has two parts. Its typing function takes the Numba types of the arguments, and returns
the signature and a code generator. The code generator emits LLVM IR at each call site. No
intrinsic checks array bounds.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from seqcore.runtime.arrays import Bytes, Codes, Indices, Scores, Weights

type _RowAdder = Callable[[Scores, Weights, Indices, int, int, int], None]
type _SumWriter = Callable[[Scores, int, Weights, Sequence[int]], None]
type _ProductAdder = Callable[[Weights, Weights, Weights, int, int], None]
type _Copier = Callable[[Bytes | Codes, int, Bytes | Codes, int], None]

_FLOAT32_ALIGNMENT = 4
_FLOAT64_ALIGNMENT = 8
# The arguments of `llvm.prefetch` after the address.
_PREFETCH_FOR_READING = 0
_PREFETCH_MAX_LOCALITY = 3
_PREFETCH_DATA_CACHE = 1


def _get_vector_pointer(builder: Any, array: Any, flat_index: Any, vector_type: Any) -> Any:
    """Emit the address of `array.flat[flat_index]`, as a pointer to `vector_type`."""
    return builder.bitcast(builder.gep(array.data, [flat_index]), vector_type.as_pointer())


def _make_row_adder(lane_count: int) -> _RowAdder:
    """Return an intrinsic `add(scores, weights, rows, index, t, j)` that computes

        scores[t, j : j + lane_count] = weights[rows[index], j : j + lane_count].sum(axis=0)

    with one vector addition for each row. Lanes past the end of a row overlap the next row, so
    `weights` and `scores` need padding rows at the end.
    """
    float32_vector = ir.VectorType(ir.FloatType(), lane_count)
    float64_vector = ir.VectorType(ir.DoubleType(), lane_count)

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        scores_type, weights_type, rows_type = signature.args[:3]
        scores = context.make_array(scores_type)(context, builder, arguments[0])
        weights = context.make_array(weights_type)(context, builder, arguments[1])
        rows = context.make_array(rows_type)(context, builder, arguments[2])
        index, t, j = arguments[3:]
        row_width = builder.extract_value(weights.shape, 1)
        row_count = builder.extract_value(rows.shape, 1)

        accumulator = cgutils.alloca_once_value(builder, float32_vector([0.0] * lane_count))
        with cgutils.for_range(builder, row_count) as loop:
            row_pointer = cgutils.get_item_pointer(
                context, builder, rows_type, rows, [index, loop.index]
            )
            row = builder.zext(builder.load(row_pointer), row_width.type)
            source_index = builder.add(builder.mul(row, row_width), j)
            source = _get_vector_pointer(builder, weights, source_index, float32_vector)
            partial_sum = builder.load(accumulator)
            row_weights = builder.load(source, align=_FLOAT32_ALIGNMENT)
            builder.store(builder.fadd(partial_sum, row_weights), accumulator)

        target_index = builder.add(builder.mul(t, row_width), j)
        target = _get_vector_pointer(builder, scores, target_index, float64_vector)
        total = builder.fpext(builder.load(accumulator), float64_vector)
        builder.store(total, target, align=_FLOAT64_ALIGNMENT)

    def resolve_types(
        _typing_context: Any, scores: Any, weights: Any, rows: Any, _index: Any, _t: Any, _j: Any
    ) -> Any:
        signature = types.void(scores, weights, rows, types.intp, types.intp, types.intp)
        return signature, generate_code

    return cast("_RowAdder", intrinsic(resolve_types))


add_4_lanes = _make_row_adder(4)
add_16_lanes = _make_row_adder(16)


def _generate_sum_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    float32_vector = ir.VectorType(ir.FloatType(), 4)
    float64_vector = ir.VectorType(ir.DoubleType(), 4)
    scores = context.make_array(signature.args[0])(context, builder, arguments[0])
    weights = context.make_array(signature.args[2])(context, builder, arguments[2])
    row_width = cgutils.intp_t(4)
    total = float32_vector([0.0] * 4)
    for row in cgutils.unpack_tuple(builder, arguments[3]):
        source = _get_vector_pointer(builder, weights, builder.mul(row, row_width), float32_vector)
        total = builder.fadd(total, builder.load(source, align=_FLOAT32_ALIGNMENT))
    target_index = builder.mul(arguments[1], row_width)
    target = _get_vector_pointer(builder, scores, target_index, float64_vector)
    builder.store(builder.fpext(total, float64_vector), target, align=_FLOAT64_ALIGNMENT)


def _resolve_sum_types(_typing_context: Any, scores: Any, _t: Any, weights: Any, rows: Any) -> Any:
    return types.void(scores, types.intp, weights, rows), _generate_sum_code


# `store_sum_4_lanes(scores, t, weights, rows)` sets `scores[t]` to the sum of `weights[row]` over
# the tuple `rows`. Both arrays have four columns.
store_sum_4_lanes = cast("_SumWriter", intrinsic(_resolve_sum_types))


def _make_product_adder(row_count: int, lane_count: int) -> _ProductAdder:
    """Return an intrinsic `add(results, vectors, weights, i, j)` that computes

        results[i : i + row_count, j : j + lane_count] += (
            vectors[i : i + row_count] @ weights[: vectors.shape[1], j : j + lane_count]
        )

    with the sums in registers. Each sum adds its terms in order, whatever `row_count` is.
    """
    vector_type = ir.VectorType(ir.FloatType(), lane_count)
    all_lanes_from_first = ir.VectorType(cgutils.int32_t, lane_count)([0] * lane_count)

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        results, vectors, weights = (
            context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3)
        )
        i, j = arguments[3:]
        rows = [builder.add(i, i.type(n)) for n in range(row_count)]

        def get_pointer(array: Any, row: Any, column: Any, value_type: Any) -> Any:
            row_start = builder.mul(row, builder.extract_value(array.shape, 1))
            return _get_vector_pointer(builder, array, builder.add(row_start, column), value_type)

        def load_value(pointer: Any) -> Any:
            return builder.load(pointer, align=_FLOAT32_ALIGNMENT)

        targets = [get_pointer(results, row, j, vector_type) for row in rows]
        sums = [cgutils.alloca_once_value(builder, load_value(target)) for target in targets]
        with cgutils.for_range(builder, builder.extract_value(vectors.shape, 1)) as loop:
            row_weights = load_value(get_pointer(weights, loop.index, j, vector_type))
            for row, total in zip(rows, sums, strict=True):
                factor = load_value(get_pointer(vectors, row, loop.index, ir.FloatType()))
                first_lane = builder.insert_element(vector_type(None), factor, cgutils.int32_t(0))
                factors = builder.shuffle_vector(first_lane, first_lane, all_lanes_from_first)
                terms = builder.fmul(factors, row_weights, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), terms, flags=["contract"]), total)
        for target, total in zip(targets, sums, strict=True):
            builder.store(builder.load(total), target, align=_FLOAT32_ALIGNMENT)

    def resolve_types(
        _typing_context: Any, results: Any, vectors: Any, weights: Any, _i: Any, _j: Any
    ) -> Any:
        return types.void(results, vectors, weights, types.intp, types.intp), generate_code

    return cast("_ProductAdder", intrinsic(resolve_types))


add_1_by_32_product = _make_product_adder(1, 32)
add_6_by_16_product = _make_product_adder(6, 16)  # its sums fill 12 of AVX2's 16 registers


def _make_copier(element_count: int) -> _Copier:
    """Return an intrinsic `copy(target, i, source, j)` that computes

        target[i : i + element_count] = source[j : j + element_count]

    with one vector load and one vector store.
    """

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target_type = signature.args[0]
        source_type = signature.args[2]
        vector_type = ir.VectorType(context.get_data_type(target_type.dtype), element_count)
        source = context.make_array(source_type)(context, builder, arguments[2])
        source_pointer = _get_vector_pointer(builder, source, arguments[3], vector_type)
        vector = builder.load(source_pointer, align=1)
        target = context.make_array(target_type)(context, builder, arguments[0])
        target_pointer = _get_vector_pointer(builder, target, arguments[1], vector_type)
        builder.store(vector, target_pointer, align=1)

    def resolve_types(_typing_context: Any, target: Any, _i: Any, source: Any, _j: Any) -> Any:
        return types.void(target, types.uintp, source, types.uintp), generate_code

    return cast("_Copier", intrinsic(resolve_types))


copy_8_elements = _make_copier(8)
copy_32_elements = _make_copier(32)


def _generate_prefetch_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    pointer = builder.bitcast(builder.gep(array.data, [arguments[1]]), cgutils.voidptr_t)
    int32 = cgutils.int32_t
    function_type = ir.FunctionType(ir.VoidType(), [pointer.type, int32, int32, int32])
    function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], function_type)
    options = [_PREFETCH_FOR_READING, _PREFETCH_MAX_LOCALITY, _PREFETCH_DATA_CACHE]
    builder.call(function, [pointer, *map(int32, options)])


def _resolve_prefetch_types(_typing_context: Any, array: Any, _index: Any) -> Any:
    return types.void(array, types.intp), _generate_prefetch_code


# `prefetch(array, index)` starts to load `array.flat[index]` into the CPU cache, without blocking.
prefetch = cast("Callable[[Any, int], None]", intrinsic(_resolve_prefetch_types))
