"What makes an answer good: the data, the criterion that it is fitted to, the rules, and what counts as exact."
module Problems

using Random: Xoshiro, randperm, shuffle!
using ..Expressions: ALIKE, BUILTIN_OPERATORS, CALL, COMPARES, CONSTANT, Domain, GATED, Hardware, Language, Node
using ..Expressions: Operator, PARAMETER, POWER_OF, PRODUCT, PRODUCT_PLUS, Properties, QUOTIENT, RAISED, SIGNS, Tree
using ..Expressions: VARIABLE, argument_spans, fold, guarded, has_value, is_real, rounding_error, scaled, span
using ..Expressions: constant_places, first_place, is_by_level, level_column, shape_hash, variable, with_value
using ..Evaluation: BLOCK_ROWS, Evaluator, Slice, columns_of, evaluate!, evaluate_block!
using ..Losses: BatchLoss, Discrepancy, LinkedLoss, LogError, Loss, RelativeError, RelativeLoss, SquaredError
using ..Losses: noise_floor, saturated, value
import ..Expressions: to_plain
import ..Losses: is_reweighable

export ALWAYS, BlackBox, Casewise, Composite, Criterion, DIMENSIONLESS, Dataset, Dimension, FEWEST_CASES, FewRows
export Floor, LARGE_TABLE, NEVER, NORMAL_NOISE, Noise, NoisePrior, Opaque, PERHAPS, Predictive, Problem, RANKING_ROWS
export Regression, RowWise, Rules, SamplePlan, Scorer, UNIT_TOLERANCE, Units, as_floats, as_least_squares
export at_own_scales, block_loss, borrowing, cap_excess, category_ranks, classified, complexity, constant_units
export dimension_of, excess, extreme_rows, floor_of, has_caps, has_scalars, has_targets, hidden_error, is_consistent
export is_exact_on_table, is_normal, is_one_tree, is_open, is_sampled, is_template, is_well_formed, is_within_rounding
export longest_path, loss_of, loss_on_row, mean_loss, mean_square, mean_target, noise_from_plain, obeys_rules
export penalized, predictions, random_rows, ranking_rows, relative_weights, replanned, row_count, row_losses, score
export shared, shuffled_rows, subsample, subset, table_floor, total_weight, tuned, under, validity, value_hashes
export losses_near_targets, real_predictions, weight_of, weighted_rows, with_column, with_weights, wrong_rows
export KnownScale, effective_rows, has_categories, is_categorical, likelihood, row_nats, steepness, table_rows
export weighs_evidence, whole_levels, with_formula, worsened
export AnyShape, Shape, keeps_shape, shaped_loss, with_anchor_rows

include("units.jl")
include("dataset.jl")
include("shape.jl")
include("rules.jl")
include("noise.jl")
include("sampling.jl")
include("criteria.jl")
include("scoring.jl")
include("floors.jl")
include("memo.jl")
include("definition.jl")
include("exactness.jl")
include("likelihood.jl")

end
