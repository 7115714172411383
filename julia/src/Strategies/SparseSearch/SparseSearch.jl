"x"
module SparseSearch

using LinearAlgebra: dot, mul!
using Random: Xoshiro, randperm, shuffle!
using ..Expressions: @code_str, Language, Node, Tree, fold, real_power, tree_hash, vector_cos, vector_log, vector_sin
using ..Problems: DIMENSIONLESS, Dimension, Problem, SquaredError, Units, borrowing, complexity, dimension_of, excess
using ..Problems: is_consistent, is_open, is_well_formed, obeys_rules, random_rows, shared, subset, tuned, unified
using ..Jobs: Island, Job, admission_threshold, has_passed, is_over, on_credit, predictions, ranking_rows, score!
using ..Jobs: unexplained_share, weighted_choice, weighted_index
using ..Optimize: Fitter, POLE_PENALTY, Sample, back_substitute!, backward!, covariance!, crosses_pole, dot_product
using ..Optimize: fit!, forward!, has_exact, hold!, jacobian_column, ranking_sample, refined, residuals, with_fitter
using ..Search: complexity_penalty, propose!
using ..Formulas: APPLIED, COLUMN, FULL_MASK, Factor, GROUP, LOG_COEFFICIENT, OperatorSet, POWER, Program, REAL_POWERS
using ..Formulas: Slot, Sum, Term, all_factors, all_sums, all_terms, applied, applies, base_key, called!, clone
using ..Formulas: code_at, column, compile!, divide_through!, dormant_column, each_factor, expand!, factor_out!
using ..Formulas: factor_out_number!, factors_key, formula_of, group, has, has_division, has_phase, has_positive_base
using ..Formulas: has_real_powers, is_constant, is_expandable, is_free, is_logarithm, is_wave, lowest_powers, mask_bit
using ..Formulas: mask_of, masked, merge_logarithms!, monomial, nearest_plain_power, normalize!, number, offers
using ..Formulas: properties_at, push_inside!, raised, release!, rough_size, scale!, settle!, shift_phase!
using ..Formulas: split_logarithm!, sum_from_plain, sum_key, term, tree_of, used_columns, write_back!
import ..Expressions: to_plain
import ..Problems: row_count
import ..Jobs: island_from_plain, spend!, work!
import ..Optimize: load!

export FAMILIES, MOVES, REWRITES, SparseIsland, Workspace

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
include("random_moves.jl")
include("curve_moves.jl")
include("moves.jl")
include("shortening.jl")
include("population.jl")
include("restarts.jl")
include("island.jl")
include("saving.jl")

end
