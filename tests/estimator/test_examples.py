import runpy
from pathlib import Path

import numpy as np
import sympy

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_quickstart_finds_keplers_third_law():
    model = runpy.run_path(EXAMPLES / "quickstart.py")["model"]
    a = np.array([[0.1], [2.77], [500.0]])
    np.testing.assert_allclose(model.predict(a), a[:, 0] ** 1.5, rtol=1e-3)
    assert model.get_best()["complexity"] <= 6


def test_cosine_law_is_found_exactly():
    found = runpy.run_path(EXAMPLES / "cosine_law.py")["model"].sympy()
    x0, x3 = sympy.symbols("x0 x3")
    terms = sympy.expand(found - (2.5382 * sympy.cos(x3) + x0**2 - 0.5)).as_coefficients_dict()
    assert max(map(abs, terms.values())) < 1e-9


def test_puromycin_changes_the_top_rate():
    results = runpy.run_path(EXAMPLES / "puromycin_groups.py")
    names = [name for name in results["ranking"]["name"] if name != "this model"]
    assert names[0] == "on the top rate"
    # By `curve_fit`, with a top rate for each group. Pooling draws the two a little together.
    values = results["known"].constants()["value"][1:]
    np.testing.assert_allclose(values, [208.63, 166.60, 0.05797], rtol=0.02)


def test_hare_and_lynx_follow_lotka_and_volterra():
    results = runpy.run_path(EXAMPLES / "hare_and_lynx.py")
    model, pelts = results["model"], results["pelts"]
    terms = [set(map(str, sympy.expand(rate).as_coefficients_dict())) for rate in model.sympy()]
    assert terms == [{"hare", "hare*lynx"}, {"hare*lynx", "lynx"}]
    assert model.score(pelts, t="year") > 0.9
