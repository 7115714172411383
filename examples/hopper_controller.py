"""Evolve a controller that makes MuJoCo's hopper hop, and replay it from starts it never saw.

python examples/hopper_controller.py                replay the saved controller
python examples/hopper_controller.py --search 3600  search for an hour, save, then replay

Needs the `hopper` extra. A value is three numbers, one for each motor. There is no target:
the loss is the reward that a controller fails to earn in simulation.
"""

import argparse
import ast
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import mujoco
import numpy as np
from numpy.typing import NDArray

from pysr_like import PySRRegressor, TypeSpec

Array = NDArray[np.float64]

SAVED = Path(__file__).with_suffix(".txt")
TRAINING_SEEDS, HELD_OUT_SEEDS = range(8), range(1000, 1020)
RESET_NOISE = 0.005
INPUTS = ["A0", "A1", "A2", "V0", "V1", "V2", "height", "pitch", "forward", "upward", "spin"]
OPERATORS = {"vadd": "+", "vsub": "-", "vmul": "*"}

LOSS = """
function missed_reward(tree, dataset, options)
    X = copy(dataset.X)
    return shortfall(options.cutoff) do inputs
        X .= Vec3.(inputs)
        commands, ok = eval_tree_array(tree, X, options)
        return ok ? commands[1].data : nothing
    end
end
"""


def observed(position: Array, velocity: Array) -> list[Array]:
    """Joint angles and speeds, each in three rotations, then the state of the torso."""
    joints = [position[3:], np.clip(velocity[3:], -10, 10) / 10]
    torso = [2 * (position[1] - 1.25), 5 * position[2], *velocity[:3] / 5]
    rotated = [np.roll(values, -turn) for values in joints for turn in range(3)]
    return rotated + [np.full(3, value) for value in torso]


def vec3_type() -> TypeSpec:
    hopper = gymnasium.make("Hopper-v5", reset_noise_scale=RESET_NOISE).unwrapped
    starts = []
    for seed in TRAINING_SEEDS:
        hopper.reset(seed=seed)
        starts.append(hopper.state_vector().tolist())
    state = mujoco.mjtState
    constants = {
        "MUJOCO": str(next(Path(mujoco.__file__).parent.glob("libmujoco.*"))),
        "MODEL_FILE": hopper.fullpath,
        "STARTS": starts,
        "MOTION": int(state.mjSTATE_QPOS) + int(state.mjSTATE_QVEL),
        "CONTROL": int(state.mjSTATE_CTRL),
    }
    header = "".join(f"const {name} = {json.dumps(value)}\n" for name, value in constants.items())
    return TypeSpec(
        "Vec3",
        fields={"data": "NTuple{3,Float64}"},
        preamble=header.replace("$", r"\$") + Path(__file__).with_suffix(".jl").read_text(),
        sample="rng -> Vec3(Tuple(randn(rng, 3)))",
        scalar_constants="value -> collect(value.data)",
        with_scalar_constants="(_, numbers) -> Vec3(Tuple(numbers))",
        is_valid="value -> all(isfinite, value.data)",
        string='value -> "Vec3($(value.data))"',
        loss_type="Float64",
    )


def untuned_linear_controller() -> str:
    """A shape to start from: a random gain on each input, plus a bias."""
    gains = np.random.default_rng(0).normal(size=(len(INPUTS) + 1, 3)).round(2)
    equation, *constants = (f"Vec3({tuple(row)})" for row in gains.tolist())
    for constant, name in zip(constants, INPUTS, strict=True):
        equation = f"vadd({equation}, vmul({constant}, {name}))"
    return equation


def search(**options: Any) -> PySRRegressor:
    model = PySRRegressor(
        type_spec=vec3_type(),
        operators={
            2: [
                f"{name}(a::Vec3, b::Vec3) = Vec3(a.data .{symbol} b.data)"
                for name, symbol in OPERATORS.items()
            ]
        },
        loss_function=LOSS,
        guesses=[untuned_linear_controller()],
        maxsize=50,
        populations=8,
        niterations=10**6,
        model_selection="accuracy",
    )
    unused = [[(0.0, 0.0, 0.0)] * len(INPUTS)], [(0.0, 0.0, 0.0)]
    return model.set_params(**options).fit(*unused, variable_names=INPUTS)


def controller(equation: str) -> Callable[[list[Array]], Array]:
    """The equation as a NumPy function, so that a replay needs no Julia."""
    functions = {"vadd": np.add, "vsub": np.subtract, "vmul": np.multiply, "Vec3": np.array}

    def value(node: ast.expr, inputs: list[Array]) -> Any:
        match node:
            case ast.Name(id=name):
                return inputs[INPUTS.index(name)]
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return functions[name](*(value(argument, inputs) for argument in arguments))
        return ast.literal_eval(node)

    tree = ast.parse(equation, mode="eval").body
    return lambda inputs: np.tanh(value(tree, inputs))


def trial(equation: str, seed: int) -> dict[str, Any]:
    """Eight seconds in Gymnasium's own environment, with twice the noise of training."""
    environment = gymnasium.make("Hopper-v5", reset_noise_scale=2 * RESET_NOISE)
    environment.reset(seed=seed)
    model, data = environment.unwrapped.model, environment.unwrapped.data
    act, start, foot = controller(equation), data.qpos[0], model.geom("foot_geom").id
    footing, fell, finished = "", False, False
    while not (fell or finished):
        _, _, fell, finished, _ = environment.step(act(observed(data.qpos, data.qvel)))
        footing += "_" if foot in data.contact.geom else "^"
    # A hop is a flight between two touches of the ground.
    hops, metres = footing.strip("^").count("^_"), data.qpos[0] - start
    passed = not fell and metres >= 5 and hops >= 4
    return {"seconds": 0.008 * len(footing), "metres": metres, "hops": hops, "passed": passed}


def replay(equation: str) -> int:
    """Print each held-out trial, and count those that pass."""
    trials = [trial(equation, seed) for seed in HELD_OUT_SEEDS]
    for result in trials:
        print("{seconds:4.1f} s {metres:5.1f} m {hops:3} hops  passed: {passed}".format(**result))
    return sum(result["passed"] for result in trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", type=float, metavar="SECONDS")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--file", type=Path, help="where the controller is saved")
    args = parser.parse_args()
    path = args.file or (Path(SAVED.name) if args.search else SAVED)
    if args.search:
        model = search(timeout_in_seconds=args.search, random_state=args.seed)
        path.write_text(model.get_best()["equation"] + "\n")
    print(f"{replay(path.read_text())} of {len(HELD_OUT_SEEDS)} held-out starts passed")


if __name__ == "__main__":
    main()
