"Each move, and how often it is made."
const MOVES = (
    (add_term!, 12.0),
    (replace_factors!, 14.0),
    (open_bracket!, 12.0),
    (add_power!, 6.0),
    (add_wave!, 3.0),
    (delete_part!, 8.0),
    (free_powers!, 7.0),
    (change_power!, 5.0),
    (change_column!, 2.0),
    (change_curve!, 7.0),
    (change_function!, 5.0),
    (bend_sum!, 3.0),
    (add_constant!, 3.0),
    (shake!, 2.0),
    (rewrite!, 6.0),
    (redraw_block!, 10.0),
    (cut_across!, 8.0),
)
const MOVE_FUNCTIONS = Function[first.(MOVES)...]
const MOVE_ODDS = cumsum([last.(MOVES)...])

random_move!(shop::Workshop, formula::Sum) = MOVE_FUNCTIONS[weighted_index(shop.rng, MOVE_ODDS)](shop, formula)::Bool
