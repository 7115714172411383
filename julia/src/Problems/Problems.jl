"What makes an answer good: the data, the criterion that it is fitted to, the rules, and what counts as exact."
module Problems

using Random: Xoshiro, randperm, shuffle!
using ..Expressions: ALIKE, BUILTIN_OPERATORS, CALL, COMPARES, Domain, GATED, Hardware, Language, Node, Operator
using ..Expressions: PARAMETER, POWER_OF, PRODUCT, PRODUCT_PLUS, Properties, QUOTIENT, RAISED, SIGNS, Tree, VARIABLE
using ..Expressions: argument_spans, constant_places, first_place, fold, guarded, has_value, is_by_level, is_real
using ..Expressions: level_column, rounding_error, scaled, shape_hash, span, tree_spans, variable, with_value
using ..Evaluation: BLOCK_ROWS, Evaluator, Slice, columns_of, evaluate!, evaluate_block!
using ..Losses: BatchLoss, Bernoulli, Deviance, Discrepancy, LinkedLoss, LogError, Loss, Poisson, RelativeError
using ..Losses: RelativeLoss, SquaredError, noise_floor, saturated, value
import ..Expressions: to_plain
import ..Losses: is_reweighable

export ALWAYS, AnyShape, BlackBox, Casewise, Composite, Criterion, DIMENSIONLESS, Dataset, Dimension, FEWEST_CASES
export FewRows, Floor, KnownScale, LARGE_TABLE, Memo, NEVER, NORMAL_NOISE, Noise, NoisePrior, Objective, Opaque, PERHAPS
export Predictive, Problem, RANKING_ROWS, Regression, RowWise, Rules, SamplePlan, Scorer, Shape, UNIT_TOLERANCE, Units
export as_floats, as_least_squares, at_own_scales, block_loss, borrowing, cap_excess, category_ranks, classified
export complexity, constant_units, dimension_of, effective_rows, excess, extreme_rows, floor_of, has_caps
export has_categories, has_scalars, has_targets, hidden_error, is_categorical, is_consistent, is_exact_on_table
export is_normal, is_one_tree, is_open, is_sampled, is_template, is_well_formed, is_within_rounding, keeps_shape
export likelihood, longest_path, loss_of, loss_on_row, losses_near_targets, mean_loss, mean_square, mean_target
export noise_from_plain, obeys_rules, observations, penalized, planned_rows, predictions, random_rows, ranking_rows
export ranking_size, real_predictions, relative_weights, replanned, row_count, row_losses, row_nats, row_share, score
export shaped_loss, shared, shuffled_rows, steepness, subsample, subset, table_floor, table_rows, total_weight, tuned
export under, unguarded_score, validity, value_hashes, weighs_evidence, weight_of, weighted_rows, whole_levels
export with_anchor_rows, with_column, with_weights, worsened, wrong_rows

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
