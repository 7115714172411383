import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest

from pysr_like import PySRRegressor, TemplateExpressionSpec, TypeSpec, jl

ROWS = [[1, 2], [3, 1], [2, 2], [4, 7]]


def test_every_kind_of_model_predicts_the_same_in_a_new_process(quick, run_python):
    jl.seval("stair(x) = x > 2 ? 10.0 : 0.0")
    kinds = [
        (["greater(x0, x1) + inv(x1)"], {"operators": {1: ["inv"], 2: [">", "+"]}}),
        (["stair(x0)"], {"unary_operators": ["stair"]}),
        (
            ["sq(x0)"],
            {
                "unary_operators": ["sq(x) = x^2"],
                "extra_sympy_mappings": {"sq": lambda x: x**2},
                "elementwise_loss": lambda p, t: abs(p - t),
            },
        ),
        (
            [{"f": "#1 * #1"}],
            {"expression_spec": TemplateExpressionSpec("D(f, 1)(a) + b", ["f"], ["a", "b"])},
        ),
        (
            ["add(x0, Box(4))"],
            {
                "type_spec": TypeSpec("Box", {"n": "Int"}),
                "operators": {2: ["add(a, b) = Box(a.n + b.n)"]},
            },
        ),
    ]
    a, b = np.transpose(ROWS)
    targets = [(a > b) + 1 / b, 10 * (a > 2), a**2, 2 * a + b, a + 4]
    for i, ((guesses, parameters), y) in enumerate(zip(kinds, targets, strict=True)):
        model = quick(niterations=0, guesses=guesses, **parameters)
        joblib.dump(model.set_params(temp_equation_file=False, run_id=i).fit(ROWS, y), f"{i}.pkl")
    printed = run_python(f"""
        import joblib, json
        from pysr_like import PySRRegressor
        models = [joblib.load(f"{{i}}.pkl") for i in range(5)]
        models += [PySRRegressor.from_file(run_directory=f"outputs/{{i}}") for i in range(5)]
        print(json.dumps([model.predict({ROWS}).tolist() for model in models]))
    """)
    np.testing.assert_allclose(json.loads(printed), targets * 2)


def test_arithmetic_loads_and_predicts_without_julia(quick, X, run_python):
    model = quick(unary_operators=["soft(x) = 1 / (1 + exp(-x))"], guesses=["soft(x0)"])
    Path("model.pkl").write_bytes(pickle.dumps(model.fit(X, 1 / (1 + np.exp(-X[:, 0])))))
    printed = run_python("""
        import pickle, psutil
        model = pickle.load(open("model.pkl", "rb"))
        print(model.predict([[0, 1, 1], [-1000, 1, 1]]), model.sympy(), psutil.Process().children())
    """)
    assert printed.strip() == "[0.5 0. ] 1/(1 + exp(-x0)) []"


def test_a_pickle_refers_to_no_class_that_may_change(quick, X):
    modules = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    spec = TemplateExpressionSpec("f(a) + b", ["f"], ["a", "b", "c"])
    Path("m.pkl").write_bytes(pickle.dumps(quick(expression_spec=spec).fit(X, X[:, 0] + X[:, 1])))
    with open("m.pkl", "rb") as file:
        Recorder(file).load()
    assert {m for m in modules if not m.startswith("numpy")} == {"pysr_like.estimators.regressor"}


def test_a_pickle_keeps_the_rows_that_the_user_kept(quick, X):
    model = quick().fit(X, X[:, 0] * X[:, 1] + X[:, 2])
    model.equations_ = model.equations_.query("complexity < 5")
    assert pickle.loads(pickle.dumps(model)).get_best()["equation"] == model.get_best()["equation"]


def test_a_restarted_script_goes_on_from_its_checkpoint(quick, X):
    y = X[:, 0] * X[:, 1] + X[:, 2]
    script = {"temp_equation_file": False, "run_id": "job", "warm_start": True}
    quick(**script).fit(X, y)
    assert quick(**script, niterations=0).fit(X, y).get_best()["loss"] < 1e-25


def test_a_lost_python_loss_is_not_replaced_by_another(quick, X):
    model = quick(elementwise_loss=lambda p, t: abs(p - t), temp_equation_file=False, run_id="a")
    model.fit(X, X[:, 0])
    loaded = PySRRegressor.from_file(run_directory="outputs/a", warm_start=True)
    with pytest.raises(ValueError, match=r"elementwise_loss.*not saved"):
        loaded.fit(X, X[:, 0])


@pytest.mark.parametrize("change", [{"unary_operators": ["cos"]}, {"precision": 32}])
def test_a_warm_start_refuses_another_language(quick, X, change):
    model = quick(warm_start=True).fit(X, X[:, 0])
    with pytest.raises(ValueError, match="Cannot warm-start after changing"):
        model.set_params(**change).fit(X, X[:, 0])
    np.testing.assert_array_equal(model.predict(X), X[:, 0])


def test_a_csv_file_of_pysrs_loads_and_seeds_a_warm_start(X):
    Path("hall_of_fame.csv").write_text(
        'Complexity,Loss,Equation\n1,9.0,"1.5"\n6,0.5,"(cos(mass) * 2.5) + flow_rate"\n'
    )
    model = PySRRegressor.from_file(
        run_directory=".", feature_names_in=["mass", "flow rate", "t"], unary_operators=["cos"]
    )
    np.testing.assert_allclose(model.predict(X), 2.5 * np.cos(X[:, 0]) + X[:, 1])
    model.set_params(warm_start=True, niterations=0, progress=False, temp_equation_file=True)
    assert model.fit(X, 7 * np.cos(X[:, 0]) + X[:, 1]).get_best()["loss"] < 1e-25
