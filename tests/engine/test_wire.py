import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from pysr_like.engine import lease, wire

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.sampled_from(
        [
            sign * 2**bits + step
            for sign in (1, -1)
            for bits in (5, 7, 8, 15, 16, 31, 32, 63, 64)
            for step in (-1, 0)
        ]
    ),
    st.floats(allow_nan=False),
    st.complex_numbers(allow_nan=False),
    st.text(),
)
plain = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=20) | st.dictionaries(st.text(), inner)
)
numeric_arrays = arrays.arrays(
    st.sampled_from("? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 >f8".split()),  # noqa: SIM905
    arrays.array_shapes(min_side=0, max_dims=3),
)


def echo(value):
    with lease() as engine:
        return engine.call("echo", value=value)["value"]


@given(plain)
def test_plain_data_comes_back_from_julia_unchanged(value):
    assert echo(value) == value


@given(numeric_arrays)
def test_arrays_come_back_with_their_shape_and_type(array):
    for layout in (array, array.T, array[::2]):
        np.testing.assert_array_equal(
            echo([layout, layout])[1], layout.astype(layout.dtype.newbyteorder("=")), strict=True
        )


@pytest.mark.parametrize("size", [15, 16, 31, 32, 255, 256, 65535, 65536])
def test_every_width_of_length(size):
    value = ["a" * size, [0] * size, {str(key): None for key in range(size)}]
    assert echo(value) == value
    assert echo(b"\x01" * size).tobytes() == b"\x01" * size


def test_numpy_scalars_and_object_arrays_become_plain():
    value = [np.float32(0.5), np.uint8(3), np.bool_(True), np.array([[1, "a"]], dtype=object)]
    assert echo(value) == [0.5, 3, True, [[1, "a"]]]


def test_a_value_that_is_not_plain_is_refused_and_the_engine_goes_on():
    with lease() as engine:
        with pytest.raises(TypeError, match="set is not plain"):
            engine.call("echo", value={1})
        assert engine.call("echo", value=1) == {"value": 1}


def test_every_truncation_is_noticed():
    message = b"".join(wire.pack({"a": np.arange(3.0), "b": "text"}))
    for length in range(len(message)):
        with pytest.raises(EOFError):
            wire.unpack(io.BytesIO(message[:length]))
