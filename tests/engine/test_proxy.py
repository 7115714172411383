import pickle

import numpy as np
import pytest

from pysr_like.engine import JuliaError, jl, journal, journalling, lease


def end_the_engine():
    with lease(journal=journal()) as engine:
        engine.close()


def value_in(entries, source):
    recipe = {
        "kind": "seval",
        "id": source,
        "operands": [{"kind": "main"}, {"kind": "plain", "value": source}],
    }
    with lease(journal=entries) as engine:
        return journalling.cook(engine, recipe)["plain"]


def test_definitions_calls_and_assignments():
    jl.seval("scaled(x; by=2) = by * x")
    jl.k_b = 1.5
    assert jl.scaled(4) == 8
    assert jl.scaled(jl.k_b, by=3) == 4.5
    assert jl.seval('(1, ("a", nothing))') == (1, ("a", None))
    assert jl.seval("x -> x + 1")(2) == 3
    assert jl.sum([1, 2, 3]) == 6
    assert jl.Base.Math.hypot(3, 4) == 5


def test_a_matrix_has_the_same_rows_on_both_sides():
    matrix = np.arange(6.0).reshape(2, 3)
    assert jl.getindex(matrix, 1, 3) == matrix[0, 2]
    np.testing.assert_array_equal(jl.seval("[1 2 3; 4 5 6]"), [[1, 2, 3], [4, 5, 6]])


def test_other_values_stay_in_julia():
    names = jl.seval("[:a, :b]")
    assert len(names) == 2
    assert [jl.string(name) for name in names] == ["a", "b"]
    assert names[0] == jl.Symbol("a") != names[-1]
    assert repr(names) == "Julia: [:a, :b]"
    assert jl.seval('Dict("k" => 3)')["k"] == 3
    assert jl.seval("(; mass=2.0)").mass == 2.0


def test_errors_show_julias_message_and_are_not_journalled():
    before = len(journal())
    with pytest.raises(JuliaError, match="DomainError"):
        jl.seval("sqrt(-1)")
    with pytest.raises(JuliaError, match="ParseError"):
        jl.seval("f(x = ")
    assert not hasattr(jl, "no_such_name")
    assert len(journal()) == before


def test_a_new_engine_knows_all_that_the_old_one_did():
    jl.seval("shifted(x) = x + offset")
    jl.offset = 10
    labels = jl.seval("labels = String[]")
    jl.push_b(labels, "kept")
    end_the_engine()
    assert jl.shifted(1) == 11
    assert list(labels) == ["kept"]


def test_a_later_definition_does_not_change_an_earlier_journal():
    jl.seval("version() = 1")
    earlier = pickle.loads(pickle.dumps(journal()))
    jl.seval("version() = 2")
    assert value_in(earlier, "version()") == 1
    assert jl.version() == 2
    assert journal(earlier) == journal()


@pytest.mark.slow
def test_python_functions_run_on_julias_threads_while_it_collects_garbage():
    base = jl.Base
    jl.from_python = lambda x: jl.sqrt(x) + base.length(np.zeros(2))
    source = """
    function from_threads()
        tasks = map(1:4) do _
            Threads.@spawn sum(1:50) do i
                i % 10 == 0 && GC.gc(false)
                PythonCall.GIL.@lock pyconvert(Float64, from_python(16.0))
            end
        end
        return sum(fetch, tasks)
    end
    LawSearchBridge.serve(::Val{:from_threads}, _) = from_threads()
    """
    jl.seval(source)
    with lease(2, journal()) as engine:
        assert engine.request("from_threads", {}, patience=120) == 200 * 6.0


def test_importing_and_inspecting_starts_no_julia(run_python):
    source = """
    import inspect, psutil
    from pysr_like.engine import jl
    inspect.unwrap(jl), repr(jl), hasattr(jl, "_repr_html_")
    print(psutil.Process().children())
    """
    assert run_python(source) == "[]\n"
