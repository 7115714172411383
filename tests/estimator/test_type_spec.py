import dataclasses

import numpy as np
import pandas as pd
import pytest

from pysr_like import TypeSpec

CODE = TypeSpec("Code", {"n": "Int"}, sample="rng -> Code(rand(rng, 0:6))")
ADD = {2: ["add(a, b) = Code(mod(a.n + b.n, 7))"]}
CODES = [[a, b] for a in range(7) for b in range(7)]
SUMS = np.array([(a + b + 3) % 7 for a, b in CODES])


def test_the_default_loss_counts_weighted_misses(quick):
    y, weights = SUMS.copy(), np.arange(1.0, 50)
    y[4] += 1
    model = quick(type_spec=CODE, operators=ADD).fit(CODES, y, weights=weights)
    assert model.get_best()["loss"] == pytest.approx(5 / weights.sum())
    assert model.predict(CODES).tolist() == SUMS.tolist()
    assert model.score(CODES, SUMS) == 1
    # The commonest target, 1, is right on 8 of the 49 rows.
    assert model.score(CODES, y) == pytest.approx(1 - 1 / 41)


def test_several_outputs_and_a_python_loss(quick):
    y = np.column_stack([SUMS, [(2 * a) % 7 for a, _ in CODES]])
    model = quick(type_spec=CODE, operators=ADD, elementwise_loss=lambda p, t: p != t)
    model.set_params(max_evals=2000, guesses=[["add(add(x0, x1), Code(3))"], ["add(x0, x0)"]])
    assert model.fit(CODES, y).predict(CODES).tolist() == y.tolist()
    assert model.get_best()[1]["lambda_format"](pd.Series([3], name="x0")).tolist() == [6]


def test_editing_a_spec_leaves_the_earlier_model_alone(quick):
    first = quick(type_spec=CODE, operators=ADD).fit(CODES, SUMS)
    words = TypeSpec("Code", {"n": "String"})
    second = quick(type_spec=words, operators={2: ["add(a, b) = Code(a.n * b.n)"]})
    second.fit([["a", '"$(exit())'], ["é", ""]], ['"$(exit())a', "é"])
    assert second.get_best()["equation"] == "add(x1, x0)"
    assert second.predict([["x", "y"]]).tolist() == ["yx"]
    assert first.predict([[1, 1]]).tolist() == [5]


def test_vector_constants_are_fitted_and_predictions_are_numpy(quick):
    spec = TypeSpec(
        "Vec",
        {"data": "Payload"},
        preamble="const Payload = Union{Float64, Vector{Float64}}",
        definitions="squared_norm(v::Vec) = sum(abs2, v.data)",
        sample="rng -> Vec(randn(rng, 2))",
        scalar_constants="v -> v.data isa Vector ? v.data : [v.data]",
        with_scalar_constants="(v, c) -> Vec(v.data isa Vector ? c : c[1])",
    )
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"u": list(rng.normal(size=(20, 2))), "k": rng.integers(1, 5, 20)})
    y = [k * u + [0.5, -1.25] for u, k in zip(X["u"], X["k"], strict=True)]
    operators = {
        2: ["Base.:+(a::Vec, b::Vec) = Vec(a.data .+ b.data)", "mul(a, b) = Vec(a.data .* b.data)"]
    }
    loss = "(p, t) -> squared_norm(Vec(p.data .- t.data))"
    model = quick(type_spec=spec, operators=operators, elementwise_loss=loss, maxsize=5).fit(X, y)
    prediction = model.predict(X)
    assert isinstance(prediction[0], np.ndarray)
    np.testing.assert_allclose(np.stack(prediction), y, atol=1e-5)


def test_values_of_many_field_types_come_back_unchanged(quick):
    types = "UInt64 Char Symbol Bool Vector{String} Matrix{Int8} Tuple{Int,String}"
    types += " Union{Nothing,BigInt}"
    spec = TypeSpec("Mixed", {f"f{i}": type for i, type in enumerate(types.split())})
    cell = (
        2**64 - 1,
        "é",
        "s",
        True,
        ["a", ""],
        np.array([[1, 2, 3], [4, 5, 6]]),
        [1, "b"],
        10**30,
    )
    model = quick(type_spec=spec, operators={1: ["identity"]}, niterations=0).fit([[cell]], [cell])
    np.testing.assert_equal(model.predict([[cell]])[0], cell)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sample": "rng -> 1"}, "sample.*must return `Code`, not `Int64`"),
        ({"sample": "() -> Code(1)"}, r"sample.*function of `\(rng\)`"),
        ({"fields": {"n": "float"}}, "fields.*such as Float64"),
        ({"sample": "rng -> Code("}, "(?s)sample.*ParseError"),
        ({"mutate": '(rng, v, t) -> error("no luck")'}, "mutate.*no luck"),
        ({"is_valid": "v -> 1"}, "is_valid.*`Bool`"),
        ({"is_valid": "v -> false"}, "sample.*invalid"),
        ({"init_invalid": "() -> Code(0)"}, "init_invalid.*invalid"),
        ({"string": "v -> v.n"}, "string.*`AbstractString`"),
        ({"preamble": "missing_function()"}, "preamble.*`missing_function` not defined"),
        ({"fields": {"n": "Integr"}}, "fields.*`Integr` not defined"),
        ({"loss_type": "Int"}, "loss_type"),
        (
            {"scalar_constants": "v -> [v.n]", "with_scalar_constants": "(v, c) -> v"},
            "AbstractFloat",
        ),
        (
            {"scalar_constants": "v -> [1.0v.n]", "with_scalar_constants": "(v, c) -> Code(9)"},
            "with_scalar_constants.*preserve",
        ),
    ],
)
def test_bad_hooks_are_named(quick, changes, message):
    with pytest.raises(ValueError, match=message) as caught:
        quick(type_spec=dataclasses.replace(CODE, **changes), operators=ADD).fit(CODES, SUMS)
    assert "Stacktrace" not in str(caught.value) and "UserCode" not in str(caught.value)


def test_bad_cells_and_operators_are_named(quick):
    model = quick(type_spec=CODE, operators=ADD)
    with pytest.raises(ValueError, match=r'X.*row 1, column 0: "b" is not a `Int64`'):
        model.fit([[1, 2], ["b", 3]], [1, 2])
    with pytest.raises(ValueError, match=r"y.*row 1: .*2\.5"):
        model.fit([[1, 2], [2, 3]], [1, 2.5])
    with pytest.raises(ValueError, match=r"operators.*`bare`: must return `Code`"):
        model.set_params(operators={1: ["bare(a) = a.n"]}).fit(CODES, SUMS)


def test_predict_names_the_row_that_has_no_value(quick):
    spec = dataclasses.replace(CODE, is_valid="v -> v.n >= 0")
    model = quick(type_spec=spec, operators={1: ["down(a) = Code(a.n - 1)"]})
    with pytest.raises(ValueError, match="row 2"):
        model.fit([[1], [2]], [0, 1]).predict([[5], [4], [0], [3]])
    with pytest.raises(ValueError, match=r"X.*row 1, column 0.*`is_valid`"):
        model.fit([[1], [-2]], [0, 1])


def test_a_fit_that_matches_no_row_asks_for_a_loss(quick):
    model = quick(type_spec=TypeSpec("Size", {"x": "Float64"}), operators={1: ["identity"]})
    with pytest.warns(UserWarning, match="elementwise_loss"):
        model.fit([[1.0], [2.0]], [1.5, 2.5])
