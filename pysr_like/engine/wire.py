"""Plain data as bytes, for the engine and for checkpoints.

A message is its length in 8 little-endian bytes, that many bytes of MessagePack, and then the raw
column-major contents of each array it mentions. julia/bridge/src/wire is the other end.
"""

import copyreg
import itertools
import struct
from collections.abc import Iterator
from io import BufferedIOBase
from operator import itemgetter
from types import LazyImportType
from typing import Any

import msgpack
import numpy as np
lazy import cloudpickle

_ARRAY, _COMPLEX, _INTEGER = 1, 2, 3

# An array names its element type by position here.
_ELEMENT_TYPES = [np.dtype(code) for code in "? b h i q B H I Q e f d F D".split()]  # noqa: SIM905


class Pickled(bytes):
    """A Python object on its way to an engine. Checkpoints leave these out."""

    @classmethod
    def of(cls, value: object) -> Pickled:
        return cls(cloudpickle.dumps(value))


# A function's globals may hold imports that have not run yet, which cloudpickle does not know.
copyreg.pickle(LazyImportType, lambda pending: (itemgetter(0), ([pending.resolve()],)))


def pack(value: Any) -> Iterator[bytes | memoryview]:
    """The pieces of the message for `value`. Raises TypeError at once unless it is plain."""
    contents = []

    def extension(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            native = item.dtype.newbyteorder("=")
            if native not in _ELEMENT_TYPES or item.ndim == 0:
                return item.tolist()
            contents.append(_column_major(np.asarray(item, dtype=native)))
            header = np.array([_ELEMENT_TYPES.index(native), *item.shape], dtype="<i8")
            return msgpack.ExtType(_ARRAY, header.tobytes())
        if isinstance(item, complex | np.complexfloating):
            return msgpack.ExtType(_COMPLEX, struct.pack("<2d", item.real, item.imag))
        if isinstance(item, int):
            return msgpack.ExtType(_INTEGER, f"{item:x}".encode())
        if isinstance(item, np.number | np.bool_):
            return item.item()
        raise TypeError(f"a {type(item).__name__} is not plain data")

    packed = msgpack.packb(value, default=extension, unicode_errors="surrogateescape")
    return itertools.chain([len(packed).to_bytes(8, "little") + packed], *contents)


def unpack(stream: BufferedIOBase) -> Any:
    """Read one message. Raises EOFError if the stream ends first."""

    def fill(array: np.ndarray) -> np.ndarray:
        if stream.readinto(_bytes_of(array)) != array.nbytes:
            raise EOFError
        return array

    def extension(kind: int, contents: bytes) -> Any:
        if kind == _COMPLEX:
            return complex(*struct.unpack("<2d", contents))
        if kind == _INTEGER:
            return int(contents, 16)
        element, *shape = np.frombuffer(contents, dtype="<i8")
        return fill(np.empty(shape, dtype=_ELEMENT_TYPES[element], order="F"))

    length = fill(np.empty(1, dtype="<i8"))[0]
    packed = fill(np.empty(length, dtype=np.uint8))
    return msgpack.unpackb(packed.data, ext_hook=extension, unicode_errors="surrogateescape")


def _column_major(array: np.ndarray) -> Iterator[bytes | memoryview]:
    """Reorders in pieces that stay in the cache, and so makes no second copy of a large table."""
    if array.flags.f_contiguous:
        yield _bytes_of(array)
        return
    for piece in np.nditer(array, ["external_loop", "buffered"], order="F", buffersize=1 << 15):
        yield np.asarray(piece).tobytes()


def _bytes_of(column_major: np.ndarray) -> memoryview:
    return column_major.reshape(-1, order="F").view(np.uint8).data
