"""Poisson counts, against the closed forms of a rate."""

import numpy as np
import pytest


@pytest.fixture
def counts():
    rng = np.random.default_rng(0)
    X, exposure = rng.uniform(0.5, 3, (800, 2)), rng.uniform(0.2, 2, 800)
    return X, rng.poisson(2.3 * X[:, 0] * exposure), exposure


def test_a_rate_has_its_textbook_estimate_and_error(quick, counts):
    X, y, exposure = counts
    model = quick(noise="poisson").fit(X, y, exposure=exposure)
    (constant,), total = model.constants().itertuples(), X[:, 0] @ exposure
    assert model.noise_ == "poisson"
    assert constant.best_fit == pytest.approx(y.sum() / total, rel=1e-6)
    assert constant.standard_error == pytest.approx(np.sqrt(y.sum()) / total, rel=1e-3)
    np.testing.assert_allclose(model.predict(X, exposure=exposure), model.predict(X) * exposure)

    low, high = model.predict_interval(X, 0.9, exposure=exposure).T
    assert not (low % 1).any() and low.min() == 0
    assert 0.9 <= np.mean((low <= y) & (y <= high)) < 0.98


def test_counts_that_scatter_more_widely_get_wider_errors(quick, counts):
    X, y, exposure = counts
    make = quick(noise="poisson", formula="a * x0")
    plain = make.fit(X, y, exposure=exposure).constants()["standard_error"].item()
    # Events that come in fours.
    clumped = make.fit(X, 4 * y, exposure=exposure).constants()["standard_error"].item()
    assert clumped == pytest.approx(4 * plain, rel=0.1)


def test_rare_counts_with_no_cause_give_their_mean(quick, counts):
    y = np.random.default_rng(1).poisson(0.1, 800)
    model = quick(noise="poisson").fit(counts[0], y)
    np.testing.assert_allclose(model.predict(counts[0]), y.mean(), rtol=0.1)


@pytest.mark.parametrize(
    ("noise", "y", "exposure", "message"),
    [
        ("poisson", [1, -2, 3], None, "is negative"),
        ("poisson", [1, 2, 3], [1, 0, 1], "`exposure` is 0 in row 1"),
        ("poisson", [1, 2, 3], [1, -1, 1], "exposure"),
        ("auto", [1, 2, 3], [1, 1, 1], 'set noise="poisson"'),
    ],
)
def test_bad_counts_are_named(quick, noise, y, exposure, message):
    with pytest.raises(ValueError, match=message):
        quick(noise=noise).fit([[1], [2], [3]], y, exposure=exposure)
