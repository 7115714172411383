import threading
from pathlib import Path

import numpy as np
import pytest

from pysr_like import TemplateExpressionSpec, jl
from pysr_like.engine import EngineLost
from pysr_like.run import loop
from pysr_like.run.stepping import LocalSteps

ENDLESS = 10**9


def test_a_time_limit_ends_a_search_that_has_budget_left(regressor, table):
    model = regressor(niterations=ENDLESS, timeout_in_seconds=0.3).fit(*table)
    assert model.score(*table) > 0
    assert not model.interrupted_


def test_no_time_or_iterations_still_gives_an_equation(regressor, table):
    for options in ({"niterations": 0}, {"timeout_in_seconds": 1e-9}):
        assert np.isfinite(regressor(**options).fit(*table).predict(table[0])).all()


def test_max_evals_caps_the_calls_of_the_objective(regressor, table):
    jl.seval("const CALLS = Threads.Atomic{Int}(0)")
    objective = """
    function counted(tree, dataset, options)
        Threads.atomic_add!(CALLS, 1)
        values, ok = eval_tree_array(tree, dataset.X, options)
        return ok ? sum(abs2, values .- dataset.y) : Inf
    end
    """
    regressor(niterations=ENDLESS, max_evals=2000, loss_function=objective).fit(*table)
    assert 1000 < jl.seval("CALLS[]") < 2400


def test_each_output_stops_when_it_meets_the_condition(regressor, table):
    X, y = table
    model = regressor(niterations=ENDLESS, early_stop_condition=0.05)
    model.fit(X, np.column_stack([y, X[:, 0] + 0.1 * y]))
    assert [equations.loss.min() < 0.05 for equations in model.equations_] == [True, True]


def test_the_progress_bar_shows_the_best_equation(regressor, table, capsys):
    X, _ = table
    regressor(progress=True, verbosity=1).fit(X, X[:, 0] * X[:, 1], variable_names=["a", "b", "c"])
    last_frame = capsys.readouterr().err.split("\r")[-1]
    assert "a * b" in last_frame or "b * a" in last_frame


def test_one_seed_gives_one_front_serial_threaded_or_resumed(regressor, table, rows):
    # The operators cannot write this, so the front goes on changing.
    X = table[0]
    table = X, np.abs(X[:, 0]) ** 0.3 * np.tanh(3 * X[:, 1]) + np.exp(X[:, 2] * X[:, 0] / 2)
    threaded = rows(regressor(niterations=6).fit(*table))
    assert rows(regressor(niterations=6, parallelism="serial").fit(*table)) == threaded
    resumed = regressor(niterations=2).fit(*table)
    assert rows(resumed) != threaded
    resumed = type(resumed).from_file(run_directory="outputs/run", warm_start=True, niterations=4)
    assert rows(resumed.fit(*table)) == threaded
    assert rows(regressor(niterations=6, random_state=1).fit(*table)) != threaded


def test_a_warm_start_scores_the_old_equations_on_the_new_data(regressor, table):
    X, y = table
    model = regressor(warm_start=True).fit(X, y).set_params(niterations=0).fit(X, y + 1)
    assert len(model.equations_) > 2
    for index, loss in enumerate(model.equations_.loss):
        assert loss == pytest.approx(np.mean((model.predict(X, index) - y - 1) ** 2))


def test_fits_from_several_threads_agree(regressor, table, rows):
    models = [regressor(run_id=f"run{number}") for number in range(2)]
    threads = [threading.Thread(target=model.fit, args=table) for model in models]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert rows(models[0]) == rows(models[1]) != []


def test_a_front_from_a_sample_of_rows_has_losses_on_all_of_them(regressor, table, monkeypatch):
    """Whether the search ends well or its engine is lost between two saves."""
    X, y = table
    step = LocalSteps.step

    def step_then_die(self, *arguments):
        report = step(self, *arguments)
        if Path("outputs/run/checkpoint.bin").exists():
            self.engine.kill()
        return report

    finished = regressor(batching=True, batch_size=20, run_id="finished").fit(X, y)
    monkeypatch.setattr(loop, "FIRST_SAVE_SECONDS", 0)
    monkeypatch.setattr(LocalSteps, "step", step_then_die)
    lost = regressor(batching=True, batch_size=20)
    with pytest.raises(EngineLost):
        lost.fit(X, y)
    for model in (finished, lost):
        assert len(model.equations_) > 1
        for index, loss in enumerate(model.equations_.loss):
            assert loss == pytest.approx(np.mean((model.predict(X, index) - y) ** 2))


def test_a_warm_start_with_no_time_scores_few_old_equations_and_loses_none(regressor, table):
    objective = """
    function slow_on_request(tree, dataset, options)
        isfile("be_slow") && Libc.systemsleep(0.3)
        values, ok = eval_tree_array(tree, dataset.X, options)
        return ok ? 1 + sum(abs2, values .- dataset.y) : Inf
    end
    """
    model = regressor(loss_function=objective, warm_start=True, niterations=1).fit(*table)
    before = model.equations_
    Path("be_slow").touch()
    assert 0 < len(model.set_params(timeout_in_seconds=0).fit(*table).equations_) < 3 < len(before)
    Path("be_slow").unlink()
    after = model.set_params(timeout_in_seconds=None, niterations=0).fit(*table).equations_
    for row in before.itertuples():
        assert after.loss[after.complexity <= row.complexity].min() <= row.loss * (1 + 1e-6)


def test_a_redefined_operator_is_noticed_and_a_repeated_definition_is_not(regressor, table):
    X, y = table
    jl.seval("ripple(x) = abs(x) > 9 ? 0.0 : cos(x)")
    model = regressor(unary_operators=["ripple"], warm_start=True).fit(X, y)
    jl.seval("ripple(x) = abs(x) > 9 ? 0.0 : cos(x)")
    model.set_params(niterations=0).fit(X, y)
    assert not list(Path("outputs/run").glob("earlier_*"))
    jl.seval("ripple(x) = abs(x) > 9 ? 0.0 : cos(x) + 0.1")
    assert model.fit(X, y).equations_.equation.str.contains("ripple").any()
    for index, loss in enumerate(model.equations_.loss):
        assert loss == pytest.approx(np.mean((model.predict(X, index) - y) ** 2))
    assert list(Path("outputs/run").glob("earlier_*"))


def test_a_search_with_a_template_goes_on_exactly(regressor, table, rows):
    spec = TemplateExpressionSpec("f(a, b) + p[1] * g(c)", ["f", "g"], list("abc"), {"p": 1})
    whole = rows(regressor(expression_spec=spec, niterations=3, run_id="whole").fit(*table))
    model = regressor(expression_spec=spec, niterations=1, warm_start=True).fit(*table)
    assert rows(model.set_params(niterations=2).fit(*table)) == whole != []


def test_with_no_time_each_output_is_no_worse_than_its_mean(regressor, table):
    X, y = table
    Y = np.outer(y, np.arange(1, 21)) + 100
    model = regressor(niterations=0).fit(X, Y)
    assert (np.mean((model.predict(X) - Y) ** 2, axis=0) <= Y.var(axis=0) * (1 + 1e-9)).all()


def test_a_resume_that_cannot_read_its_islands_says_so_and_keeps_the_front(regressor, table):
    model = regressor(warm_start=True).fit(*table)
    before = model.equations_.loss.min()
    model._fitted.run.states[0]["search"]["islands"][0] = {"kind": "of a later version"}
    with pytest.warns(UserWarning, match="islands could not be read"):
        model.set_params(niterations=0).fit(*table)
    assert model.equations_.loss.min() <= before * (1 + 1e-9)
