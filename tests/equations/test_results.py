import math
import pickle

import numpy as np
import pytest
import sympy
from sklearn.exceptions import NotFittedError

from pysr_like.equations import Front, Vocabulary, check_selection, parse
from pysr_like.estimators.results import ResultsMixin

VOCABULARY = Vocabulary(("x0", "x1"))
TEXTS = ["1.0", "cos(x0)", "square(cos(x0))", "x0 + x1 * 2.5382", "x0 * x1 + x1 * 2.5"]


def front(losses, texts=TEXTS, vocabulary=VOCABULARY, figures=None, **options):
    rows = []
    for position, (text, loss) in enumerate(zip(texts, losses, strict=False)):
        tree = parse(text, vocabulary, any_builtin=True)
        more = {name: values[position] for name, values in (figures or {}).items()}
        rows.append({"tree": tree, "complexity": len(tree), "loss": loss, **more})
    return Front(rows, vocabulary, **options)


class Model(ResultsMixin):
    def __init__(self, *fronts, model_selection="best", parsimony=0.0):
        self.model_selection, self.parsimony = model_selection, parsimony
        if fronts:
            self.fronts_ = list(fronts)


def test_table():
    table = Model(front([1.0, 0.1, 0.05, 0.0])).equations_
    columns = ["complexity", "loss", "equation", "score", "sympy_format", "lambda_format"]
    assert list(table.columns) == columns
    assert table["score"].tolist() == pytest.approx([0, math.log(10), math.log(2), math.inf])
    assert table["sympy_format"][2] == sympy.cos(sympy.Symbol("x0")) ** 2
    assert table["lambda_format"][1](np.zeros((1, 2))) == [1]


@pytest.mark.parametrize(
    ("rule", "position"),
    [
        ("accuracy", 4),
        ("best", 3),
        ("score", 1),
        ("knee", 3),
        ("parsimony", 2),
        ("mdl", 0),
        ("validation", 1),
    ],
)
def test_rules(rule, position):
    figures = {"mdl": [1, 2, 3, 4, 5], "validation_loss": [np.nan, 1, 2, 3, np.inf]}
    rows = front([1, 0.1, 0.02, 0.0014, 0.001], figures=figures)
    assert Model(rows, model_selection=rule, parsimony=0.02).get_best().name == position


@pytest.mark.parametrize("last", [0.0, 1e-30])
def test_an_exact_law_at_the_end_is_the_knee(last):
    assert Model(front([1, 0.1, 0.02, 0.01, last]), model_selection="knee").get_best().name == 4


def test_negative_losses_have_no_score_and_the_lowest_wins():
    model = Model(front([1.0, -2.0, -2.1]))
    assert "score" not in model.equations_
    assert model.get_best().name == 2
    assert "Score" not in model.latex_table()


def test_rules_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="must be one of"):
        check_selection("bets", validation=True, residuals=True)
    with pytest.raises(ValueError, match="X_val"):
        Model(front([1.0]), model_selection="validation").get_best()


def test_index():
    model = Model(front([1.0, 0.1, 0.01]))
    assert model.sympy(0) == 1.0
    assert model.sympy(-2) == model.sympy(np.int64(1)) == sympy.cos(sympy.Symbol("x0"))
    with pytest.raises(IndexError, match="3 rows"):
        model.sympy(3)


def test_several_outputs():
    model = Model(front([1.0, 0.1]), front([1.0, 0.1, 0.01]))
    assert [row.name for row in model.get_best()] == [1, 2]
    assert model.latex([1, 0]) == [r"\cos{\left(x_{0} \right)}", "1.00"]
    assert repr(model).count(">>>>") == 2
    assert "$y_{1} = 1.00$" in model.latex_table([[1], [0]])
    with pytest.raises(ValueError, match="2 outputs"):
        model.sympy([0])


def test_unfitted():
    assert repr(Model()) == "Model.equations_ = None"
    with pytest.raises(NotFittedError):
        Model().sympy()


def test_repr_marks_the_pick_and_cuts_nothing_short():
    text = " + ".join(["x0 * 1.0000000002"] * 6)
    model = Model(front([1.0, 0.1], ["x0", text]))
    (picked,) = (line for line in repr(model).splitlines() if ">>>>" in line)
    assert picked.endswith(" + ".join(["1.0000000002 * x0"] * 6))


def test_a_filtered_table_limits_the_pick():
    model = Model(front([1, 0.1, 0.01, 0.001]))
    model.equations_ = model.equations_.query("1 < complexity < 4")
    assert model.latex() == r"\cos^{2}{\left(x_{0} \right)}"


def test_a_failed_export_loses_nothing_else():
    vocabulary = Vocabulary(("x0",), sympy_mappings={"foo": lambda x: math.cos(x)})
    model = Model(front([1.0, 0.1], ["x0", "foo(x0)"], vocabulary))
    with pytest.warns(UserWarning, match="sympy_format is None"):
        assert model.equations_["sympy_format"].tolist() == [sympy.Symbol("x0"), None]


def test_pickle():
    model = Model(front([1.0, 0.1, 0.01]))
    table = model.equations_
    assert pickle.loads(pickle.dumps(model)).equations_.equals(table)


def test_latex_table():
    lines = Model(front([1.052, 1.12347e-15], [TEXTS[1], TEXTS[3]])).latex_table().splitlines()
    assert lines[-8:-4] == [
        r"Equation & Complexity & Loss & Score \\",
        r"\midrule",
        r"$y = \cos{\left(x_{0} \right)}$ & $2$ & $1.05$ & $0.0$ \\",
        r"$y = x_{0} + 2.5382 x_{1}$ & $5$ & $1.12 \cdot 10^{-15}$ & $11.5$ \\",
    ]


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("gamma", r"\gamma"),
        ("v_max", "v_{max}"),
        ("mass", r"{\text{mass}}"),
        ("Δt", r"{\Delta \text{t}}"),
        ("a_b_c 5% $^\\", r"{\text{a\_b\_c 5\% \$\textasciicircum{}\textbackslash{}}}"),
    ],
)
def test_names_stay_text_in_latex(name, latex):
    assert Model(front([1.0], [f"`{name}`"], Vocabulary((name,)))).latex() == latex


def test_words_do_not_run_together_in_latex():
    model = Model(front([1.0], ["a * mass"], Vocabulary(("a", "mass"))))
    assert model.latex() == r"a \cdot {\text{mass}}"


def test_numbers_do_not_run_together_in_latex():
    assert r"\left(1.50\right)" in Model(front([1.0], ["2.5 * 1.5^x0"])).latex()


def test_latex_keeps_its_brackets_when_rounding():
    model = Model(front([1.0], ["x0 / (x1 - 1.23456) ^ 2 - 3.14159 * exp(x0 * -0.5)"]))
    assert model.latex(precision=4) == (
        r"\frac{x_{0}}{\left(x_{1} - 1.235\right)^{2}} - 3.142 e^{- 0.5000 x_{0}}"
    )


def test_a_name_that_looks_like_a_sum_is_bracketed_in_latex():
    model = Model(front([1.0], ["150.2 * `T - T0`"], Vocabulary(("T - T0",))))
    assert model.latex() == r"150.2 \cdot \left(\text{T - T0}\right)"
