"""
The search for tables with no short law: stepwise regression on a tree. It adds the term that the residuals ask for
most, at any depth, and drops the one that they need least. It suits wide tables, long formulas and any likelihood.
"""
module Stepwise

using LinearAlgebra: mul!
using Random: Xoshiro, shuffle!
using ..Expressions: @code_str, ByLevel, CALL, CONSTANT, Language, Node, Tree, VARIABLE, argument_spans, as_parameters
using ..Expressions: call, constant, fold, from_plain, is_by_level, level_column, parameter, position_of, real_value
using ..Expressions: span, spliced, variable, varies_by_level, with_real, with_value
using ..Evaluation: Evaluator, Slice, backward!, evaluate!, load!
using ..Formulas: OperatorSet, called!, code_at, formula_of, has, number, tree_of
using ..Losses: has_slope, is_linked, is_reweighable
using ..Problems: Problem, as_floats, borrowing, complexity, is_categorical, is_well_formed, likelihood, obeys_rules
using ..Problems: ranking_rows, row_count, row_nats, shared, steepness, subsample
using ..Jobs: Island, Job, hard_places, has_exact, is_cut_short, is_over, on_credit
using ..Jobs: score!, settings, spend!, unexplained_share
using ..Optimize: Fitter, Sample, cholesky!, fold_constants, inverse_triangle, is_solved!, kept_sample
using ..Optimize: levenberg_marquardt!, offsets_nats, optimize_constants, plain_loss!, roughly_fitted, seed_adjoints!
using ..Optimize: settle!, with_fitter, with_level_fit
using ..Inference: form_price, operator_set, regression_price, wildness_price
using ..Search: is_promising, propose!
import ..Expressions: to_plain, tree_at
import ..Jobs: island_from_plain, work!

export SharedIsland, StepwiseIsland, StepwiseSettings, with_stepwise

include("settings.jl")
include("algebra.jl")
include("curves.jl")
include("linearization.jl")
include("growing.jl")
include("pruning.jl")
include("island.jl")
include("sharing.jl")

end
