"""
The search for real laws: sparse regression over a dictionary of features, then local search.
It works on formulas, and writes them in the user's operators only to measure and propose them.
"""
module SparseSearch

using LinearAlgebra: dot, mul!
using Random: Xoshiro, randperm, shuffle!
using ..Expressions: @code_str, Language, Node, Tree, fold, is_round, real_power, tree_hash, vector_cos, vector_log
using ..Expressions: vector_sin
using ..Evaluation: backward!, forward!, jacobian_column
using ..Formulas: APPLIED, COLUMN, FULL_MASK, Factor, GROUP, LOG_COEFFICIENT, OperatorSet, POWER, Program, REAL_POWERS
using ..Formulas: Slot, Sum, Term, all_factors, all_sums, all_terms, applied, applies, base_key, called!, clone, code_at
using ..Formulas: column, compile!, divide_through!, dormant_column, each_factor, expand!, factor_out!
using ..Formulas: factor_out_number!, factors_key, formula_of, group, has, has_division, has_phase, has_positive_base
using ..Formulas: has_real_powers, is_constant, is_expandable, is_free, is_logarithm, is_wave, lowest_powers, mask_bit
using ..Formulas: mask_of, masked, merge_logarithms!, monomial, nearest_plain_power, normalize!, number, offers
using ..Formulas: properties_at, push_inside!, raised, release!, rough_size, scale!, settle!, shift_phase!
using ..Formulas: split_logarithm!, sum_from_plain, sum_key, term, tree_of, used_columns, write_back!
using ..Losses: RelativeLoss, SquaredError, has_slope, is_reweighable
using ..Problems: DIMENSIONLESS, Dataset, Dimension, Problem, UNIT_TOLERANCE, Units, as_floats, as_least_squares
using ..Problems: borrowing, cap_excess, complexity, dimension_of, excess, is_categorical, is_consistent, is_well_formed
using ..Problems: is_within_rounding, obeys_rules, ranking_rows, real_predictions, relative_weights, shaped_loss, shared
using ..Problems: subsample, tuned, weighs_evidence, with_anchor_rows, with_weights
using ..Jobs: Deadline, ITERATION_WORK, Island, Job, NO_DEADLINE, admission_threshold, hard_places, has_exact
using ..Jobs: has_passed, is_cut_short, is_over, on_credit, prediction_work, score!, unexplained_share, weighted_choice
using ..Jobs: weighted_index, with_time_to_finish
using ..Optimize: Fitter, Sample, back_substitute!, dot_product, evaluate_at!, hold!, inverse_hessian!
using ..Optimize: levenberg_marquardt!, optimize_constants, plain_loss!, seed_adjoints!, with_fitter
using ..Inference: Bill, POLE_PENALTY, crosses_pole, form_price, formula_price!, lacks_phase, operator_set
using ..Spelling: by_midpoints, shortest_spelling
using ..Search: SearchState, is_promising, propose!, step!
import ..Expressions: to_plain
import ..Evaluation: load!
import ..Problems: row_count
import ..Jobs: island_from_plain, spend!, work!

export MOVES, Priors, REWRITES, SparseIsland, Workspace, lone_search, lone_team, random_family, trees_after!, variants

include("priors.jl")
include("costs.jl")
include("subsamples.jl")
include("relevance.jl")
include("feature_block.jl")
include("incremental_qr.jl")
include("workspace.jl")
include("dimensions.jl")
include("features.jl")
include("dictionary.jl")
include("screening.jl")
include("pruning.jl")
include("rewriting.jl")
include("forward_selection.jl")
include("families.jl")
include("guided_moves.jl")
include("scanning_moves.jl")
include("random_moves.jl")
include("curve_moves.jl")
include("moves.jl")
include("shortening.jl")
include("population.jl")
include("restarts.jl")
include("weak_terms.jl")
include("island.jl")
include("restating.jl")
include("proposing.jl")
include("saving.jl")
include("short_search.jl")

end
