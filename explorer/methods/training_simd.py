"""Small matrices that live in the processor's vector registers, for use inside kernels.

A block has a fixed number of rows of 16 float32 lanes. Blocks take + - * / and broadcast as numpy arrays
do: against a number, or a block of one row. Left to itself, the compiler spends most of a 100-number dot
product on setting up its loop. The code made here is plain LLVM vector arithmetic, which becomes
AVX-512, AVX2 or NEON to suit the machine. Nothing checks bounds.
"""

import operator
import zlib
from collections.abc import Callable
from functools import reduce
from math import factorial
from math import log as natural_log
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from explorer.core.arrays import Floats
from explorer.core.jit import Function

LANES = 16
_INT = ir.IntType(32)
_ROW = ir.VectorType(ir.FloatType(), LANES)
_INT_ROW = ir.VectorType(_INT, LANES)
_HELPERS = [path for name in ("training*.py", "word2vec_*.py") for path in Path(__file__).parent.glob(name)]
_SOURCE_DIGEST = zlib.crc32(b"".join(path.read_bytes() for path in sorted(_HELPERS)))


def _compile(function: Function, **options: Any) -> Function:
    # Code that allocates nothing need not count references to arrays, which threads would fight over.
    options |= {"error_model": "numpy", "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


def block_kernel(function: Function) -> Function:
    """Like `core.jit.kernel`, for kernels that allocate nothing and have parts in other files."""
    # numba watches only a kernel's own file. Its cache is named after the kernel, so name the helpers too.
    function.__qualname__ += f"_{_SOURCE_DIGEST:x}"
    return _compile(function, nogil=True, cache=True)


def inlined(function: Function) -> Function:
    """A part of a kernel, which Python cannot call."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def padded_zeros(rows: int, columns: int) -> Floats:
    """Zeros whose rows are whole blocks wide and start on a cache line."""
    width = -(-columns // LANES) * LANES
    space = np.zeros(rows * width + LANES, np.float32)
    skip = -space.ctypes.data // 4 % LANES
    return space[skip : skip + rows * width].reshape(rows, width)


class Block(types.Type):
    def __init__(self, rows: int) -> None:
        self.rows = rows
        super().__init__(f"Block({rows})")


@register_model(Block)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block: Block) -> None:
        super().__init__(manager, block, ir.ArrayType(_ROW, block.rows))


class _Code:
    """Writes the instructions for one operation. A block is a list of rows here."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def unpack(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, Block):
            return cgutils.unpack_tuple(self.builder, value, kind.rows)
        if isinstance(kind, types.Array):
            return kind, self.context.make_array(kind)(self.context, self.builder, value)
        values = cgutils.unpack_tuple(self.builder, value) if isinstance(kind, types.BaseTuple) else [value]
        kinds = getattr(kind, "types", [kind])
        return [
            self.context.cast(
                self.builder, v, k, types.intp if isinstance(k, types.Integer) else types.float32
            )
            for v, k in zip(values, kinds, strict=True)
        ]

    def address(self, array: Any, *index: Any, to: Any = _ROW) -> Any:
        kind, parts = array
        pointer = cgutils.get_item_pointer(self.context, self.builder, kind, parts, index)
        return self.builder.bitcast(pointer, to.as_pointer())

    def shuffle(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, _INT_ROW(lanes))

    def row(self, value: Any) -> Any:
        """A number in every lane."""
        if value.type == _ROW:
            return value
        number = value if value.type == _ROW.element else self.builder.sitofp(value, _ROW.element)
        first = self.builder.insert_element(_ROW(None), number, _INT(0))
        return self.shuffle(first, first, [0] * LANES)

    def call(self, name: str, result: Any, *values: Any) -> Any:
        signature = ir.FunctionType(result, [value.type for value in values])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, signature, name), values)

    def add(self, first: Any, second: Any) -> Any:
        return self.builder.fadd(first, second, flags=("contract",))


def _operation(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Makes an instruction writer callable in kernels. `result` maps argument types to the result's type."""

    def declare(write: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            code = _Code(context, builder)
            made = write(code, *map(code.unpack, signature.args, values))
            if isinstance(signature.return_type, Block):
                return cgutils.pack_array(builder, made)
            return context.get_dummy_value() if signature.return_type == types.none else made

        def typed(*kinds: Any) -> Any:
            return result(*kinds)(*kinds), generate

        by_arity = (
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        )
        return intrinsic(by_arity[write.__code__.co_argcount - 2])

    return declare


def _height(kind: Any) -> int:
    return kind.rows if isinstance(kind, Block) else len(kind) if isinstance(kind, types.BaseTuple) else 1


def _tallest(*kinds: Any) -> Block:
    return Block(max(map(_height, kinds)))


def _one_row(*_: Any) -> Block:
    return Block(1)


def _nothing(*_: Any) -> Any:
    return types.none


@_operation(_tallest)
def load(code: _Code, matrix: Any, rows: Any, at: Any) -> Any:
    """`matrix[rows, at : at + 16]`, for one row or a tuple of rows."""
    return [code.builder.load(code.address(matrix, row, *at), align=4) for row in rows]


@_operation(_nothing)
def store(code: _Code, matrix: Any, rows: Any, at: Any, block: Any) -> None:
    """`matrix[rows, at : at + 16] = block`"""
    for row, values in zip(rows, block, strict=True):
        code.builder.store(code.row(values), code.address(matrix, row, *at), align=4)


@_operation(_nothing)
def add_to(code: _Code, matrix: Any, rows: Any, at: Any, block: Any) -> None:
    """`matrix[rows, at : at + 16] += block`. A row that is named twice gets both."""
    for row, values in zip(rows, block, strict=True):
        address = code.address(matrix, row, *at)
        code.builder.store(code.add(code.builder.load(address, align=4), values), address, align=4)


@_operation(_nothing)
def prefetch(code: _Code, array: Any, index: Any) -> None:
    """Starts fetching the cache line of `array[index]`, which is about to be changed."""
    address = code.address(array, *index, to=ir.IntType(8))
    code.call("llvm.prefetch.p0", ir.VoidType(), address, _INT(1), _INT(3), _INT(1))


@_operation(_tallest)
def zeros_for(code: _Code, rows: Any) -> Any:
    return [_ROW(None)] * len(rows)


@_operation(_tallest)
def column(code: _Code, array: Any, start: Any, rows: Any) -> Any:
    """`array.flat[start : start + len(rows), None]`: a number for each row, in all its lanes."""
    first = code.builder.gep(array[1].data, start)
    return [code.row(code.builder.load(code.builder.gep(first, [_INT(row)]))) for row in range(len(rows))]


@_operation(_one_row)
def gather(code: _Code, array: Any, places: Any) -> Any:
    """`array[places]` in the first lanes of one row."""
    row = _ROW(None)
    for lane, place in enumerate(places):
        number = code.builder.load(code.address(array, place, to=_ROW.element))
        row = code.builder.insert_element(row, number, _INT(lane))
    return [row]


@_operation(lambda upper, lower: Block(upper.rows + lower.rows))
def stack(code: _Code, upper: Any, lower: Any) -> Any:
    return upper + lower


@_operation(_one_row)
def sum_rows(code: _Code, block: Any) -> Any:
    """`block.sum(axis=0)`"""
    return [reduce(code.add, block)]


@_operation(_one_row)
def row_sums(code: _Code, block: Any) -> Any:
    """`block.sum(axis=1)` in the first lanes of one row. Each round folds two rows into one."""
    for step in (1, 2, 4, 8):
        kept = [lane + LANES if lane & step else lane for lane in range(LANES)]
        swapped = [lane ^ step for lane in kept]
        pairs = zip(block[::2], [*block[1::2], _ROW(None)], strict=False)
        block = [code.add(code.shuffle(a, b, kept), code.shuffle(a, b, swapped)) for a, b in pairs]
    return block


@_operation(lambda _: types.float32)
def total(code: _Code, row: Any) -> Any:
    """The sum of one row's lanes."""
    (sums,) = row
    for step in (8, 4, 2, 1):
        sums = code.add(sums, code.shuffle(sums, sums, [lane ^ step for lane in range(LANES)]))
    return code.builder.extract_element(sums, _INT(0))


@_operation(_one_row)
def where(code: _Code, bits: Any, chosen: Any, other: Any) -> Any:
    """Lane n comes from `chosen` if bit n is set."""
    mask = code.builder.bitcast(
        code.builder.trunc(*bits, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES)
    )
    return [code.builder.select(mask, code.row(*chosen), code.row(*other))]


def _elementwise(write: Callable[..., Any]) -> Any:
    def each_row(code: _Code, left: Any, right: Any) -> Any:
        rows = range(max(len(left), len(right)))
        return [
            write(code.builder, code.row(left[n % len(left)]), code.row(right[n % len(right)])) for n in rows
        ]

    return _operation(_tallest)(each_row)


def _arithmetic(instruction: str, *symbols: Any) -> None:
    apply = _elementwise(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=("contract",)))

    def choose(a: Any, b: Any) -> Any:
        return (lambda a, b: apply(a, b)) if isinstance(a, Block) or isinstance(b, Block) else None

    for symbol in symbols:
        overload(symbol, strict=False, jit_options={"forceinline": True})(choose)


_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fsub", operator.sub, operator.isub)
_arithmetic("fmul", operator.mul, operator.imul)
_arithmetic("fdiv", operator.truediv)

# Both let a NaN in the first argument through.
at_least = _elementwise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))
at_most = _elementwise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), b, a))


@_operation(_one_row)
def sqrt(code: _Code, row: Any) -> Any:
    return [code.call("llvm.sqrt.v16f32", _ROW, *row)]


def _polynomial(code: _Code, x: Any, coefficients: list[float]) -> Any:
    result = _ROW(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        result = code.add(code.builder.fmul(result, x, flags=("contract",)), _ROW(coefficient))
    return result


@_operation(_one_row)
def exp(code: _Code, row: Any) -> Any:
    """For -87 < x < 88, to five figures: e^x = 2^n e^rest, with 2^n put straight into the exponent bits."""
    builder, rounder = code.builder, _ROW(1.5 * 2**23 + 127)
    twos = builder.fmul(*row, _ROW(1 / natural_log(2)))
    rounded = builder.fadd(twos, rounder)
    rest = builder.fsub(twos, builder.fsub(rounded, rounder))
    power = builder.bitcast(builder.shl(builder.bitcast(rounded, _INT_ROW), _INT_ROW(23)), _ROW)
    series = _polynomial(code, rest, [natural_log(2) ** n / factorial(n) for n in range(6)])
    return [builder.fmul(power, series)]


@_operation(_one_row)
def log(code: _Code, row: Any) -> Any:
    """For positive x, to five figures: x = 2^n m, and log m = 2 artanh((m - 1) / (m + 1))."""
    builder, root_half = code.builder, _INT_ROW(int(np.float32(0.5**0.5).view(np.int32)))
    bits = builder.bitcast(*row, _INT_ROW)
    n = builder.ashr(builder.sub(bits, root_half), _INT_ROW(23))
    m = builder.bitcast(builder.sub(bits, builder.shl(n, _INT_ROW(23))), _ROW)
    z = builder.fdiv(builder.fsub(m, _ROW(1.0)), builder.fadd(m, _ROW(1.0)))
    series = builder.fmul(z, _polynomial(code, builder.fmul(z, z), [2.0, 2 / 3, 2 / 5, 2 / 7]))
    return [code.add(series, builder.fmul(builder.sitofp(n, _ROW), _ROW(natural_log(2))))]
