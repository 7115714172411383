"""The stand-ins, through the parts of PythonCall that use them."""

import numpy as np
import pytest

from pysr_like.engine import jl


@pytest.mark.slow
def test_py_macro_matches_its_patterns():
    source = """
    let items = pylist(1:4)
        @py begin
            total = 0
            for item in items[1:4:2]
                total = total + item + 10 + 100
            end
            table = {"total": total, "head": items[0:2]}
            @del table["head"]
            items[0] = len(table)
        end
        pyconvert(Int, table["total"]), pyconvert(Vector{Int}, items)
    end
    """
    total, items = jl.seval(source)
    assert total == 2 + 4 + 220
    assert list(items) == [1, 2, 3, 4]


@pytest.mark.slow
def test_pyexec_matches_inputs_and_outputs():
    assert jl.seval('let a = 2; @pyexec (a, b=5) => "c = a * b" => c::Int end') == 10


def test_buffers_cross_in_both_directions():
    source = """
    let view = pybuiltins.memoryview([1.0 2.0; 3.0 4.0])
        copy(PyArray(view; array=false, buffer=true)), pyconvert(String, view.format)
    end
    """
    matrix, element = jl.seval(source)
    np.testing.assert_array_equal(matrix, [[1, 2], [3, 4]])
    assert element == "d"
