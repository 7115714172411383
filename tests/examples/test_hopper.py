import numpy as np
import pytest

pytest.importorskip("mujoco")

from examples import hopper_controller as hopper


@pytest.mark.slow
def test_the_saved_controller_hops_from_unseen_starts():
    assert hopper.replay(hopper.SAVED.read_text()) == 20


def test_a_limp_hopper_fails_the_trial():
    assert not hopper.trial("Vec3((0.0, 0.0, 0.0))", seed=0)["passed"]


@pytest.mark.slow
def test_a_short_search_beats_its_start_and_replays_as_it_predicts():
    quiet = {"verbosity": 0, "progress": False, "random_state": 0}
    start = hopper.search(**quiet, niterations=0, should_optimize_constants=False)
    model = hopper.search(**quiet, max_evals=1500)
    assert model.get_best()["loss"] < start.equations_["loss"].min()
    inputs = np.random.default_rng(0).normal(size=(len(hopper.INPUTS), 3))
    commands = model.predict([[tuple(value) for value in inputs]])[0]
    replayed = hopper.controller(model.get_best()["equation"])(list(inputs))
    np.testing.assert_allclose(replayed, np.tanh(commands))
