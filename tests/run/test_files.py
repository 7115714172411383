import errno
import json
import os
import pickle
import random
import shutil
import time
import zlib
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

from pysr_like import PySRRegressor, TensorBoardLoggerSpec, jl
from pysr_like.run import hall_of_fame, load_checkpoint, read_hall_of_fame
from pysr_like.run.tensorboard import pareto_volume

SAMPLES = Path(__file__).with_name("checkpoints")
CHECKPOINT = Path("outputs/run/checkpoint.bin")


@pytest.fixture
def sample():
    """A copy of a checkpoint, in outputs/run."""
    shutil.copytree(SAMPLES / "version_1_numbers", CHECKPOINT.parent)
    return CHECKPOINT.read_bytes()


def test_the_folder_holds_the_front_and_a_checkpoint(regressor, table):
    model = regressor().fit(*table)
    assert sorted(os.listdir("outputs/run")) == ["checkpoint.bin", "hall_of_fame.csv"]
    written = pd.read_csv("outputs/run/hall_of_fame.csv", converters={"Loss": float})
    assert list(written.columns) == ["Complexity", "Loss", "Equation"]
    assert list(written.Loss) == list(model.equations_.loss) != []
    loaded = PySRRegressor.from_file(run_directory="outputs/run")
    np.testing.assert_array_equal(loaded.predict(table[0]), model.predict(table[0]))


def test_temp_equation_file_leaves_nothing(regressor, table):
    regressor(temp_equation_file=True).fit(*table)
    assert os.listdir() == []


def test_a_restart_under_the_same_name_keeps_the_earlier_checkpoint(regressor, table, sample):
    regressor().fit(*table)
    assert [file.read_bytes() for file in Path("outputs/run").glob("earlier_*/*")] == [sample]


def test_version_1_of_numbers_loads_and_goes_on(sample):
    X = np.linspace(1, 2, 20).reshape(10, 2)
    model = PySRRegressor.from_file(run_directory="outputs/run", warm_start=True, niterations=0)
    np.testing.assert_allclose(model.predict(X), X[:, 0] * X[:, 1] + 1.5)
    assert model.fit(X, X[:, 0] * X[:, 1] + 1.5).equations_.loss.min() < 1e-20


def test_version_1_of_a_custom_type_loads():
    model = PySRRegressor.from_file(run_directory=SAMPLES / "version_1_custom_type")
    assert list(model.predict([[3], [10]])) == [(3 + 4) % 13, (10 + 4) % 13]


def test_version_1_of_a_template_loads_and_goes_on():
    shutil.copytree(SAMPLES / "version_1_template", CHECKPOINT.parent)
    model = PySRRegressor.from_file("outputs/run", warm_start=True, niterations=1, progress=False)
    X = np.linspace(1, 2, 20).reshape(10, 2)
    np.testing.assert_allclose(model.predict(X), 2 * X[:, 0] + X[:, 1])
    np.testing.assert_allclose(model.fit(X, X @ [3, 1]).predict(X), X @ [3, 1])


def test_version_1_of_a_pickled_model_and_equation_loads():
    model, equation = pickle.loads((SAMPLES / "version_1.pkl").read_bytes())
    np.testing.assert_allclose([model.predict([[5, 1]]), equation(np.array([[5, 1]]))], 11)


def test_a_warm_start_on_another_problem_keeps_the_earlier_files(regressor, table, rows):
    model = regressor(warm_start=True).fit(*table).fit(*table)
    assert not list(Path("outputs/run").glob("earlier_*"))
    before = rows(model)
    model.set_params(maxsize=3).fit(*table)
    [earlier] = Path("outputs/run").glob("earlier_*")
    assert rows(PySRRegressor.from_file(earlier)) == before != rows(model)


def test_an_older_state_does_not_wipe_out_a_folder_that_has_gone_further(regressor, table):
    model = regressor(warm_start=True).fit(*table)
    older = pickle.dumps(model)
    model.fit(*table)
    further = CHECKPOINT.read_bytes()
    pickle.loads(older).set_params(niterations=0).fit(*table)
    assert [file.read_bytes() for file in CHECKPOINT.parent.glob("earlier_*/*.bin")] == [further]


def test_a_trace_that_cannot_be_written_costs_only_a_warning(regressor, table):
    Path("taken").mkdir()
    with pytest.warns(UserWarning, match="could not be written"):
        assert regressor(use_tracing=True, tracing_file="taken").fit(*table).score(*table) > 0


def test_the_folder_of_all_runs_is_refused_with_their_names(regressor, table):
    regressor(niterations=0).fit(*table)
    with pytest.raises(ValueError, match=r"one of the runs.*'run'"):
        PySRRegressor.from_file("outputs")


def test_refresh_reads_an_edited_csv_file(regressor, table):
    model = regressor(niterations=0).fit(*table)
    Path("hall_of_fame.csv").write_text("complexity,loss,equation\n2,0.5,cos(x2)\n")
    model.refresh(".")
    np.testing.assert_allclose(model.predict(table[0]), np.cos(table[0][:, 2]))
    by_hand = PySRRegressor()
    vars(by_hand).update(output_directory_=".", run_id_=".", nout_=1, selection_mask_=None)
    by_hand.feature_names_in_ = ["x2"]
    by_hand.refresh()
    assert by_hand.predict([[0.0]]) == 1


def test_a_trace_has_the_front_of_each_iteration(regressor, table):
    X = table[0]
    model = regressor(use_tracing=True, tracing_file="trace.jsonl")
    model.fit(X, np.abs(X[:, 0]) ** 0.3 * np.tanh(3 * X[:, 1]) + np.exp(X[:, 2]))
    first, *rest = map(json.loads, Path("trace.jsonl").read_text().splitlines())
    assert first["record_type"] == "search"
    assert [record["iteration"] for record in rest] == [1, 2, 3]
    assert [member["tree"] for member in rest[-1]["members"]] == list(model.equations_.equation)
    refs = [{member["ref"] for member in record["members"]} for record in rest]
    assert set(map(int, rest[1]["mutations"])) == refs[0] - refs[1] != set()


def test_a_checkpoint_holds_no_python_object_and_loading_starts_no_julia(
    regressor, table, run_python
):
    def marked_function():
        return 1

    jl.from_python = marked_function
    loss = "uses_python(p, t) = from_python === nothing ? 0.0 : (p - t)^2"
    model = regressor(elementwise_loss=loss).fit(*table)
    assert b"marked_function" in pickle.dumps(model)
    assert b"marked_function" not in CHECKPOINT.read_bytes()
    source = """
    import psutil
    from pysr_like import PySRRegressor
    PySRRegressor.from_file(run_directory="outputs/run").equations_
    print(psutil.Process().children())
    """
    assert run_python(source) == "[]\n"


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: b"", "truncated"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
        (lambda data: data.replace(b"checkpoint 1", b"checkpoint 3"), "version 3.*Upgrade"),
    ],
)
def test_a_bad_checkpoint_is_refused_by_name_and_left_alone(sample, spoil, complaint):
    CHECKPOINT.write_bytes(spoil(sample))
    with pytest.raises(ValueError, match=f"checkpoint.bin.*{complaint}"):
        PySRRegressor.from_file(run_directory="outputs/run")
    assert CHECKPOINT.read_bytes() == spoil(sample)


def test_fuzzed_contents_with_a_right_checksum_load_or_are_refused(sample):
    rng, message, refused = random.Random(0), sample.partition(b"\n")[2], 0
    for _ in range(300):
        fuzzed = bytearray(message)
        for _ in range(3):
            fuzzed[int(rng.random() ** 3 * len(fuzzed))] = rng.randrange(256)
        CHECKPOINT.write_bytes(b"pysr_like checkpoint 1 %08x\n" % zlib.crc32(fuzzed) + fuzzed)
        try:
            load_checkpoint("outputs/run")
        except ValueError as error:
            assert "checkpoint.bin" in str(error)
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize(
    "text",
    [
        'Complexity,Loss,Equation\n1,2.5,"x0"\n3,1.5e-3,"max(x0, 0.5)"\n',
        '\ufeffComplexity,Loss,Equation\r\n3,1.50E-03,"max(x0, 0.5)"\r\n1,2.5,x0\r\n,,\r\n',
        "Complexity;Loss;Equation\r\n1;2,5;x0\r\n3;1,50E-03;max(x0, 0.5)\r\n",
        'Complexity, Loss, Equation \n1, 2.5, x0 \n3, 1.5e-3, "max(x0, 0.5)"\n',
        "My run\n\nLoss\tComplexity\tEquation\n2.5\t1.0\tx0\n1.5e-3\t3\tmax(x0, 0.5)\n",
    ],
    ids=["as PySR writes it", "sorted", "with decimal commas", "with spaces", "under a title"],
)
def test_a_hall_of_fame_alone_loads(text):
    Path("hall_of_fame.csv").write_bytes(text.encode())
    model = PySRRegressor.from_file(run_directory=".", binary_operators=["max"], n_features_in=1)
    assert list(model.equations_.loss) == [2.5, 0.0015]
    assert list(model.predict([[0.0], [2.0]])) == [0.5, 2.0]


def test_pysrs_backup_stands_in_for_a_missing_file():
    Path("hall_of_fame.csv.bak").write_text('Complexity,Loss,Equation\n1,2.5,"x0"\n')
    assert read_hall_of_fame(".") == [[{"complexity": 1, "loss": 2.5, "equation": "x0"}]]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a,b\n1,2\n",
        "Complexity,Loss,Equation\n1,2.5,\n",
        "Complexity,Loss,Equation\n1,2,5,x0\n",
        "Complexity,Loss,Equation\n1,NaN,x0\n",
    ],
)
def test_another_table_is_refused_by_name(text):
    Path("hall_of_fame.csv").write_text(text)
    with pytest.raises(ValueError, match=r"hall_of_fame\.csv"):
        read_hall_of_fame(".")


def test_a_folder_that_cannot_be_made_costs_only_a_warning(regressor, table):
    Path("outputs").write_text("a file is in the way")
    with pytest.warns(UserWarning, match="Could not write to .*outputs"):
        assert regressor().fit(*table).score(*table) > 0


def test_a_full_disk_keeps_the_fit_and_the_last_checkpoint(regressor, table, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    model = regressor(warm_start=True).fit(*table)
    before = {file: file.read_bytes() for file in Path("outputs/run").iterdir()}
    assert CHECKPOINT in before
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.warns(UserWarning, match="No space left"):
        assert model.fit(*table).score(*table) > 0
    assert {file: file.read_bytes() for file in Path("outputs/run").iterdir()} == before


def logged(folder, tag):
    """The (step, value) pairs under a tag, from the records that make up an event file."""
    from tensorboardX.proto.event_pb2 import Event

    found = []
    for file in Path(folder).iterdir():
        data = file.read_bytes()
        while data:
            size = int.from_bytes(data[:8], "little")
            event, data = Event.FromString(data[12 : 12 + size]), data[16 + size :]
            found += [(event.step, v.simple_value) for v in event.summary.value if v.tag == tag]
    return sorted(found)


def test_tensorboard_gets_the_loss_and_a_warm_start_goes_on_in_the_same_log(regressor, table):
    spec = TensorBoardLoggerSpec(log_dir="log", log_interval=2)
    model = regressor(logger_spec=spec, warm_start=True).fit(*table)
    first_loss = model.equations_.loss.min()
    pickle.loads(pickle.dumps(model.fit(*table)))
    steps, losses = zip(*logged("log", "search/data/summaries/min_loss"), strict=True)
    assert steps == (0, 2, 4)
    assert losses[1] == pytest.approx(first_loss)
    regressor(logger_spec=spec).fit(*table)
    assert logged("log_1", "search/data/summaries/pareto_volume")[-1][1] > 0


@pytest.mark.parametrize(
    ("losses", "options", "area"),
    [
        # On axes of log10: a triangle (0, 2), (1, 0), (1, 2), and a rectangle out to 2.
        ({1: 100, 10: 1}, {}, 3),
        ({1: 100, 9: 99, 10: 1}, {}, 3),
        ({1: 100, 10: 1}, {"loss_scale": "linear"}, 1.5 * 99),
        ({1: 1e-30, 10: -1e-30}, {}, 3e-30),
        ({1: 1, 10: 0}, {}, 1.5 * 52 * np.log10(2)),
        ({1: 5}, {}, 0),
    ],
)
def test_pareto_volume_is_the_area_of_the_convex_hull(losses, options, area):
    front = [{"complexity": size, "loss": loss} for size, loss in losses.items()]
    assert pareto_volume(front, 99, **options) == pytest.approx(area, abs=0, rel=1e-9)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_fits_that_overlap_under_one_run_id_each_keep_their_own(
    regressor, table, rows, tmp_path, backend
):
    class Meeting:
        """A target that can be read only once both fits have begun."""

        def __init__(self, values, name):
            self.values, self.name = values, name

        def __array__(self, *_, **__):
            (tmp_path / f"{self.name}.ready").touch()
            while len(list(tmp_path.glob("*.ready"))) < 2:
                time.sleep(0.01)
            return self.values

    X, y = table
    options = {"output_directory": tmp_path / "outputs", "warm_start": True, "niterations": 1}
    models = joblib.Parallel(2, backend=backend, timeout=120)(
        joblib.delayed(regressor(**options).fit)(X, Meeting(y * k, k)) for k in (1, 2)
    )
    names = [model.run_id_ for model in models]
    assert "run" in names and sorted(os.listdir("outputs")) == sorted(names)
    for k, model in enumerate(models, start=1):
        assert rows(PySRRegressor.from_file(f"outputs/{model.run_id_}")) == rows(model) != []
        assert model.fit(X, y * k).run_id_ == names[k - 1]


def test_no_equation_in_the_file_is_a_spreadsheets_formula_and_each_reads_back():
    texts = ["-2.5", "-2.5 * x0", "-1.0 - x0", "(-2.0) ^ x0", "x0"]
    front = [{"complexity": size, "loss": 1 / size} for size in range(1, 6)]
    Path("hall_of_fame.csv").write_bytes(hall_of_fame.to_bytes(front, texts))
    assert [cell[0] for cell in pd.read_csv("hall_of_fame.csv").Equation] == list("((((x")
    assert list(PySRRegressor.from_file(".", n_features_in=1).equations_.equation) == texts


@pytest.mark.parametrize("name", ["NA", "nan", "None", "null"])
def test_a_name_is_never_a_missing_cell(name):
    Path("hall_of_fame.csv").write_text(f"Complexity,Loss,Equation\n1,2,{name}\n2,1,-2 * {name}\n")
    model = PySRRegressor.from_file(".", feature_names_in=[name])
    assert [model.predict([[3]], index) for index in (0, 1)] == [3, -6]
