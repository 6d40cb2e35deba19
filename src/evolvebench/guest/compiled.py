"""`f` inside code that Numba compiles: the address of a C function, and the first argument to give it.

The C function takes that argument, the address of n points, n, and the address for their values. It returns a status.
"""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, intrinsic, lower_builtin, models, register_model, unbox

from .calling import Function, PlainStop, Stop

OK, STOP, NOT_A_POINT = range(3)
NOT_FINITE = "f was given a point that holds NaN or infinity."
_WORD = ir.IntType(64)
_PARTS = types.UniTuple(types.int64, 3)


def calling_back(f: Function) -> tuple[int, object]:
    """The address of a C function that evaluates in Python, and what keeps it alive."""

    def doubles(address: int, count: int) -> Any:
        return np.frombuffer(memoryview((ctypes.c_double * count).from_address(address)))

    @ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)
    def callback(_: int, points: int, count: int, values: int) -> int:
        try:
            doubles(values, count)[:] = f(doubles(points, count * f.dim).reshape(count, f.dim))
        except ValueError:
            return NOT_A_POINT
        except Stop:
            return STOP
        return OK

    return ctypes.cast(callback, ctypes.c_void_p).value or 0, callback


class _FunctionType(types.Callable):
    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if len(arguments) != 1 or not isinstance(arguments[0], types.Array) or arguments[0].ndim not in (1, 2):
            return None
        result = types.float64 if arguments[0].ndim == 1 else types.float64[::1]
        return result(*arguments).replace(recvr=self)

    def get_call_signatures(self) -> Any:
        return [types.float64(types.float64[:]), types.float64[::1](types.float64[:, :])], False

    def get_impl_key(self, signature: Any) -> Any:
        return _FunctionType


FUNCTION = _FunctionType("f")


@register_model(_FunctionType)
class _Model(models.UniTupleModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, _PARTS)


@unbox(_FunctionType)
def _unbox(kind: Any, f: Any, c: Any) -> Any:
    parts = c.pyapi.call_method(f, "native")
    result = cgutils.alloca_once(c.builder, c.context.get_value_type(_PARTS))
    with c.builder.if_then(cgutils.is_not_null(c.builder, parts)):
        c.builder.store(c.unbox(_PARTS, parts).value, result)
        c.pyapi.decref(parts)
    return NativeValue(c.builder.load(result), is_error=c.pyapi.c_api_error())


@intrinsic
def _evaluate(typing: Any, f: Any, points: Any, count: Any, values: Any) -> Any:
    """With `values` None, there is one point. Gives the status, and that point's value."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        def data(i: int) -> Any:
            return context.make_array(signature.args[i])(context, builder, given[i]).data

        one = cgutils.alloca_once(builder, ir.DoubleType(), zfill=True)
        function, state, _ = cgutils.unpack_tuple(builder, given[0])
        x, out = (builder.ptrtoint(p, _WORD) for p in (data(1), one if values == types.none else data(3)))
        pointer = builder.inttoptr(function, ir.FunctionType(_WORD, [_WORD] * 4).as_pointer())
        status = builder.call(pointer, [state, x, given[2], out])
        return context.make_tuple(builder, signature.return_type, [status, builder.load(one)])

    return types.Tuple([types.int64, types.float64])(f, points, types.int64, values), generate


def _one(f: Any, x: Any) -> float:
    if len(x) != f[2]:
        raise ValueError("f takes a point with one coordinate for each dimension.")
    status, value = _evaluate(f, np.ascontiguousarray(np.asarray(x, np.float64)), 1, None)
    if status == NOT_A_POINT:
        raise ValueError(NOT_FINITE)
    if status:
        raise PlainStop
    return value


def _many(f: Any, x: Any) -> Any:
    if x.shape[1] != f[2]:
        raise ValueError("f takes an array with one column for each dimension.")
    values = np.empty(len(x))
    status, _ = _evaluate(f, np.ascontiguousarray(np.asarray(x, np.float64)), len(x), values)
    if status == NOT_A_POINT:
        raise ValueError(NOT_FINITE)
    if status:
        raise PlainStop
    return values


@lower_builtin(_FunctionType, _FunctionType, types.Array)
def _lower_call(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    points = signature.args[1]
    body = _one if points.ndim == 1 else _many
    return context.compile_internal(builder, body, signature.return_type(_PARTS, points), given)
