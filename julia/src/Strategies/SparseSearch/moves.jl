"A move is `move!(space, formula)`, which says whether it changed the formula. `Priors` has its odds, by its name."
const MOVES = Function[
    add_term!, replace_factors!, open_bracket!, add_power!, add_wave!, add_peak!, delete_part!, free_powers!,
    change_power!, change_column!, change_curve!, change_function!, bend_term!, take_limit!, rewrite!, redraw_block!,
    cut_across!,
]

"Running sums of the odds of the moves."
function move_odds(problem::Problem)
    odds(move) = getfield(priors(problem), Symbol(chop(String(nameof(move))), "_odds"))::Float64
    return shared(() -> cumsum(Float64[odds(move) for move in MOVES]), problem, :move_odds)::Vector{Float64}
end

function random_move!(space::Workspace, formula::Sum, odds::Vector{Float64})
    return MOVES[weighted_index(space.rng, odds)](space, formula)::Bool
end
