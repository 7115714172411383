"""
Every number that tunes this strategy. Each is a probability unless it says otherwise, and the
`_odds` under one heading are weighed against each other. A benchmark may set any of them.
"""
Base.@kwdef mutable struct Priors
    # Subsamples: rows at each level, and the columns beyond which the first has twice as many.
    level_rows::NTuple{3,Int} = (64, 256, 2048)
    many_columns::Int = 16
    "Relative weights stop growing where the target is this share of the median."
    relative_floor::Float64 = 0.2

    # Restarts
    "Edits that a restart gets without progress, and the fall in `cost` that counts as progress."
    patience::Int = 250
    least_progress::Float64 = 0.04
    "The price of a node, in logarithm of loss, by which progress is judged."
    progress_price::Float64 = 0.05
    first_relative::Float64 = 0.5
    later_relative::Float64 = 0.4
    narrow_mask::Float64 = 0.5
    "The least share of the size allowance, and the powers that skew it on noisy and on clean data."
    least_allowance::Float64 = 0.25
    allowance_skew::NTuple{2,Float64} = (0.5, 1.5)
    "The front has levelled off when its last third lowers the loss by less than this factor."
    levelled_ratio::Float64 = 3.0
    promising_climb::Float64 = 0.9
    other_climb::Float64 = 0.3
    "A formula climbs a level if its loss is within this factor of the best of its size."
    climbing_slack::Float64 = 1.3
    "The unexplained share beyond which noise is heavy, and the chance of then skipping the first level."
    heavy_noise::Float64 = 0.01
    skip_first_level::Float64 = 0.8
    known_prefactor::Float64 = 0.5
    "Once the law is found, a job does this share of its work."
    work_after_exact::Float64 = 0.25

    # An edit
    refit_family::Float64 = 0.025
    refit_by_prefactor::Float64 = 0.3
    release_all::Float64 = 0.5
    shrink_first::Float64 = 0.1
    shrink_by_deleting::Float64 = 0.5
    shrink_only::Float64 = 0.6
    crossover::Float64 = 0.06
    skip_repeat::Float64 = 0.9
    "Selection: the range of the tournament's size, and of its price of a node beside the usual one."
    tournament::UnitRange{Int} = 2:8
    selection_price::NTuple{2,Float64} = (0.1, 2.5)
    "How far a formula's price counts beside its loss; the usual nats of a constant's precision, and of a node."
    price_weight::Float64 = 1.0
    constant_price::Float64 = 3.0
    usual_node_price::Float64 = 1.5
    "A candidate leaves the population once this many outdo it."
    most_betters::Int = 3
    "How many formulas lend weight to their columns, and the share of all weight that a column gets from all of them."
    column_donors::Int = 6
    donated_share::Float64 = 0.25

    # Moves
    add_term_odds::Float64 = 12.0
    replace_factors_odds::Float64 = 14.0
    open_bracket_odds::Float64 = 12.0
    add_power_odds::Float64 = 6.0
    add_wave_odds::Float64 = 3.0
    add_peak_odds::Float64 = 10.0
    delete_part_odds::Float64 = 8.0
    free_powers_odds::Float64 = 7.0
    change_power_odds::Float64 = 5.0
    change_column_odds::Float64 = 2.0
    change_curve_odds::Float64 = 7.0
    change_function_odds::Float64 = 5.0
    bend_term_odds::Float64 = 7.0
    take_limit_odds::Float64 = 4.0
    rewrite_odds::Float64 = 6.0
    redraw_block_odds::Float64 = 10.0
    cut_across_odds::Float64 = 8.0

    # Where a move acts: on the outermost sum, and not on any sum at random
    guided_at_top::Float64 = 0.3
    curve_at_top::Float64 = 0.6
    bracket_site::Float64 = 0.2

    # Guided moves
    share_factors::Float64 = 0.35
    shared_factor::Float64 = 0.7
    keep_all_factors::Float64 = 0.4
    drop_all_factors::Float64 = 0.3
    keep_other_factor::Float64 = 0.85
    "A new exponential, a new bracket, a bracket around old factors."
    bracket_odds::NTuple{3,Float64} = (0.2, 0.35, 0.45)
    bracket_keeps_power::Float64 = 0.6
    bracket_takes_factor::Float64 = 0.25
    bracket_basic_only::Float64 = 0.2
    wake_columns::Float64 = 0.5
    largest_power::Float64 = 12.0
    wave_of_column::Float64 = 0.5
    "A wave or peak multiplies a term; stands alone; multiplies a column; multiplies part of a term."
    scanned_odds::NTuple{4,Float64} = (0.35, 0.4, 0.125, 0.125)
    keep_old_wave::Float64 = 0.4
    keep_old_peak::Float64 = 0.3
    "A bell, a resonance, a step; and the range of their widths, as shares of the column's."
    peak_odds::NTuple{3,Float64} = (0.45, 0.25, 0.3)
    peak_width::NTuple{2,Float64} = (0.025, 0.3)
    "The range of the step between scanned frequencies, in radians across the data."
    frequency_step::NTuple{2,Float64} = (0.5, 2.5)

    # Random moves
    delete_term::Float64 = 0.5
    admit_all_columns::Float64 = 0.4
    admit_column::Float64 = 0.4
    free_many_terms::Float64 = 0.3
    free_power::Float64 = 0.4
    step_power::Float64 = 0.7
    "A new constant's size beside its sum's."
    small_constant::Float64 = 0.1
    donate_top_term::Float64 = 0.5
    donate_term::Float64 = 0.5
    donation_replaces_term::Float64 = 0.3
    donation_replaces_factor::Float64 = 0.5

    # Curve moves
    saturating_curve::Float64 = 0.15
    bracket_curve::Float64 = 0.3
    rising_bracket::Float64 = 0.7
    bare_function::Float64 = 0.85
    curve_of_column::Float64 = 0.4
    curve_absorbs::Float64 = 0.25
    absorbed_factor::Float64 = 0.7
    curve_of_curve::Float64 = 0.15
    curve_of_inner::Float64 = 0.3
    curve_of_inverse::Float64 = 0.1
    cardinal_sine::Float64 = 0.06
    curve_of_root::Float64 = 0.5
    curve_offset::Float64 = 0.7
    redraw_part::Float64 = 0.9
    redraw_as_curve::Float64 = 0.85
    redraw_nested::Float64 = 0.35
    redraw_terms::Float64 = 0.6
    redraw_constant::Float64 = 0.6
    redraw_keeps_columns::Float64 = 0.4
    drop_function::Float64 = 0.3
    cut_by_level::Float64 = 0.3
    cut_keeps_sum::Float64 = 0.7

    # Rewrites
    "Factor out, divide through, expand, push inside, regroup logarithms, shift a phase."
    rewrite_kind_odds::NTuple{6,Float64} = (0.35, 0.15, 0.15, 0.15, 0.1, 0.1)
    factor_number::Float64 = 0.15
    "Coefficients within this share of each other are tried as one."
    equal_coefficients::Float64 = 0.02
    unify_copies::Float64 = 0.3
    divide_by_lowest::Float64 = 0.35
    divide_by_factor::Float64 = 0.5
    push_whole_factor::Float64 = 0.5
    merge_logarithms::Float64 = 0.8

    # Features
    "A product of columns; that times a function or bracket; one of those; two of those."
    term_odds::NTuple{4,Float64} = (0.35, 0.3, 0.3, 0.05)
    "The chance of one more column in a product: alone, beside a factor, as an argument, squared."
    more_columns::NTuple{4,Float64} = (0.7, 0.35, 0.6, 0.4)
    "An argument is a column, a product or a pair."
    argument_odds::NTuple{3,Float64} = (0.25, 0.55, 0.1)
    "A bracket is a pair, a saturation, one beside a function, or one beside a product."
    binomial_odds::NTuple{4,Float64} = (0.15, 0.1, 0.07, 0.58)
    function_factor::Float64 = 0.6
    function_base::Float64 = 0.25
    pair_is_difference::Float64 = 0.75
    squared_binomial::Float64 = 0.25
    negative_binomial::Float64 = 0.35
    shifted_logarithm::Float64 = 0.5
    prefer_exp::Float64 = 0.25
    bell::Float64 = 0.2
    centred_bell::Float64 = 0.7
    decaying_exp::Float64 = 0.65
    centred_function::Float64 = 0.3
    centred_is_logistic::Float64 = 0.8
    column_argument::Float64 = 0.6
    constant_argument::Float64 = 0.4
    round_scale::Float64 = 0.6
    steep_scale::Float64 = 0.3
    "The ranges of an argument's typical size, and of its width when it is centred."
    argument_size::NTuple{2,Float64} = (0.2, 8.0)
    centred_width::NTuple{2,Float64} = (2.0, 16.0)
    pure_argument::Float64 = 0.75
    unbalanced_term::Float64 = 0.3
    pure_term::Float64 = 0.5

    # The dictionary
    "The most random blocks at each level, of terms and again of bases: about 10 MB of each."
    most_blocks::NTuple{3,Int} = (49, 20, 4)
    "The logarithm of the factor by which each node of a feature worsens its score."
    feature_price::Float64 = 0.02
    "For each random block that is screened."
    monomial_block::Float64 = 0.15
    "The chance of taking the best feature left: in a move, and early and late in forward selection."
    greed::NTuple{3,Float64} = (0.55, 0.6, 0.9)

    # Families
    "Kinds of law: what stands outside, and what inside. The first restarts of a search take them in turn."
    families::Vector{NTuple{2,Symbol}} = [
        (:none, :product), (:none, :sum), (:none, :ratio), (:inverse, :sum), (:root, :sum), (:exp, :sum),
        (:function, :product), (:none, :product), (:none, :sum), (:none, :ratio), (:function, :sum), (:root, :ratio),
        (:exp, :ratio), (:function, :ratio), (:none, :product), (:inverse, :sum),
    ]
    "A polynomial, monomials, or random blocks."
    block_odds::NTuple{3,Float64} = (0.2, 0.2, 0.6)
    sum_with_constant::Float64 = 0.6
    product_with_exp::Float64 = 0.6
    product_from_columns::Float64 = 0.85
    complementary_arc::Float64 = 0.5
    dense_ratio::Float64 = 0.4
    exact_pair::Float64 = 0.5
    exchange_features::Float64 = 0.6
    prefactor_from_units::Float64 = 0.5
    "The range of how near a fitted power must be to a whole one, for a prefactor."
    prefactor_tolerance::NTuple{2,Float64} = (0.01, 0.3)
    lone_column_separates::Float64 = 0.9
    other_factor_separates::Float64 = 0.2

    # Weak terms: how many are fitted at a time, and the log-likelihood that each node must gain.
    weak_terms::Int = 3
    weak_node_price::Float64 = 2.0

    # Fitting and pruning
    "The most steps of a formula's first fit."
    first_steps::Int = 12
    "The range of the price of a node, in logarithm of loss."
    pruning_price::NTuple{2,Float64} = (0.005, 0.15)
    plain_powers::Float64 = 0.6
    "A child is dropped above this multiple of the least loss at its size."
    child_slack::Float64 = 1.5
    "What breaking a rule adds to the size of a formula that is kept as a stepping stone."
    broken_rule_nodes::Int = 4
    """
    The trees in a row that may lead nowhere in the search for a legal spelling: usually, and if it
    would halve the loss.
    """
    respelling_patience::NTuple{2,Int} = (4, 60)
    "A formula is proposed if its loss is within this factor of the best of its size."
    proposing_slack::Float64 = 1.1
    "What a fit to the ranking rows might gain: from relative weights, from the top level, from a lower one."
    hoped_gain::NTuple{3,Float64} = (2.0, 1.02, 1.4)
    shorten_by_rewriting::Float64 = 0.65
    "Shortening deletes a part and adds a constant; deletes one; changes a function; replaces factors; only prunes."
    shortening_odds::NTuple{5,Float64} = (0.2, 0.35, 0.1, 0.2, 0.25)
end

priors(problem::Problem) = tuned(Priors, problem)

random_family(rng::Xoshiro, problem::Problem) = rand(rng, eachindex(priors(problem).families))

# The powers that parts are drawn with. Repeats make one likelier.
const MONOMIAL_POWERS = (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, 2, 2, 2, -2, 0.5, 3)
const BRACKET_POWERS = (-1, -1, -1, -1, -1, 2, 2, -2, 0.5, -0.5)
const FUNCTION_POWERS = (1, 1, 1, 1, 1, 1, 1, 2, 2, -1)
const OPENED_BRACKET_POWERS = (1, 1, -1, -1, -1, -1, -0.5, -0.5, 0.5, -2, 2)
const CURVE_BRACKET_POWERS = (-1, -1, -1, 1, -2, 0.5, -0.5, 2)
const CURVE_FUNCTION_POWERS = (1, 1, 1, 1, 2, -1)
const SATURATION_POWERS = (1, -1, -1)
const BASIC_POWERS = (2.0, -1.0, 3.0, 0.5, -2.0, 4.0, 1.5, -0.5)

"Factors on an argument that laws often have."
const ROUND_SCALES = (1.0, 1.0, 1.0, 1.0, 1.0, 0.5, 2.0, 2π)

"How many kinds of function a narrow mask allows."
const KINDS_OF_FUNCTION = (0, 1, 1, 1, 1, 2, 2, 2)
