"""The examples with custom types, held to answers that Python works out by itself."""

import numpy as np
import pytest

from examples import (
    affine_cipher,
    affine_freemod,
    game_of_life,
    morton_interleave,
    turtle_graphics,
)

QUIET = {"verbosity": 0, "progress": False, "random_state": 0}
LETTERS = np.arange(26)


def test_the_cipher_is_broken_in_its_smallest_form(capsys):
    affine_cipher.main()
    assert f"decrypted: {affine_cipher.MESSAGE}" in capsys.readouterr().out
    model = affine_cipher.search(**QUIET)
    assert model.get_best()["complexity"] == 5
    assert list(model.predict((5 * LETTERS[:, None] + 8) % 26)) == list(LETTERS)


@pytest.mark.slow
def test_the_cipher_is_broken_without_its_modulus():
    model = affine_freemod.search(**QUIET)
    assert model.get_best()["complexity"] == 7
    assert list(model.predict((5 * LETTERS[:, None] + 8) % 26)) == list(LETTERS)


def test_the_rule_of_life_moves_a_glider_one_step_diagonally():
    model = game_of_life.search(**QUIET)
    assert model.get_best()["complexity"] == 9
    board = start = np.pad([[0, 1, 0], [0, 0, 1], [1, 1, 1]], 2)
    for _ in range(4):
        board = game_of_life.advanced(model, board)
    assert np.array_equal(board, np.roll(start, (1, 1), axis=(0, 1)))


@pytest.mark.slow
def test_a_short_morton_search_gets_most_bits_and_reports_its_true_loss():
    pairs, codes = morton_interleave.table(4)
    assert codes[(pairs == (0b1100, 0b0110)).all(axis=1)] == 0b01111000
    model = morton_interleave.search(**QUIET, niterations=8)
    wrong = [
        (int(a) ^ int(b)).bit_count() for a, b in zip(model.predict(pairs), codes, strict=True)
    ]
    assert np.mean(wrong) / 32 == model.get_best()["loss"]
    assert np.mean(wrong) < 2


@pytest.mark.slow
def test_a_short_turtle_search_draws_better_than_a_line(tmp_path):
    model = turtle_graphics.search(**QUIET, max_evals=3000)
    losses = model.equations_["loss"]
    assert losses.iloc[-1] < losses.iloc[0] / 3
    turtle_graphics.draw_front(model, tmp_path / "front.png")
    assert (tmp_path / "front.png").stat().st_size > 1000
