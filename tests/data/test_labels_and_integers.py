import numpy as np
import pandas as pd
import pytest

from pysr_like import PySRRegressor
from pysr_like.data.reader import Reader

FRAME = pd.DataFrame(np.random.default_rng(0).uniform(1, 3, (30, 2)), columns=[450, 550])
RATIO = FRAME[450] / FRAME[550]
NOW = 1_700_000_000_000_000_001


def ratio_model(X, **arguments):
    model = PySRRegressor(niterations=3, verbosity=0, temp_equation_file=True, random_state=0)
    return model.fit(X, RATIO, **arguments)


@pytest.mark.parametrize("names", [None, ["a", "b"]])
def test_integer_labels_are_names(names):
    model = ratio_model(FRAME, variable_names=names)
    swapped, wider = FRAME[[550, 450]], pd.concat([FRAME[450].rename(7), FRAME], axis=1)
    for read in (model.predict, model.get_best().lambda_format):
        for table in (swapped, wider, FRAME.to_numpy(), pd.DataFrame(FRAME.to_numpy())):
            np.testing.assert_allclose(read(table), RATIO)
        with pytest.raises(ValueError, match=r"missing features.*450"):
            read(FRAME.set_axis([700, 800], axis=1))


def test_a_masked_cell_has_no_value():
    X = FRAME.to_numpy()
    values = ratio_model(X).get_best().lambda_format(np.ma.masked_equal(X, X[3, 1]))
    assert np.flatnonzero(np.isnan(values)).tolist() == [3]


@pytest.mark.parametrize("hold", [np.array, list, lambda rows: pd.DataFrame(rows).assign(b=0.5)])
def test_rounded_integers_are_never_silent(hold):
    with pytest.raises(ValueError, match=r"rounds by \d+\. Subtract an origin"):
        Reader(None).features(hold([[NOW], [NOW + 7]]), "X")
    with pytest.warns(UserWarning, match="rounds by 1"):
        Reader(None).features(hold([[NOW], [NOW + 10**15]]), "X")
    assert Reader(None).features(hold([[2**60], [2**60 + 256]]), "X")[1, 0] == 2**60 + 256


def test_a_blank_does_not_hide_rounded_integers():
    with pytest.raises(ValueError, match="rounds by"):
        Reader(None).features(pd.DataFrame({"t": pd.array([NOW, None, NOW + 7])}), "X")


def test_single_precision_rounds_smaller_integers():
    with pytest.raises(ValueError, match="precision=64"):
        Reader(None, 32).targets(np.arange(9) + 1_700_000_000, "y", 9)
