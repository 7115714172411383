"""
The search for one form whose constants may vary by level. The sparse search proposes forms on views of the table that
have no levels, and a mixed model of each says which constants vary.
"""
module LevelSearch

using Random: Xoshiro, shuffle!
using ..Expressions: @code_str, ByLevel, CALL, CONSTANT, Language, Node, Tree, argument_spans, as_parameters, call
using ..Expressions: constant, constant_places, is_by_level, is_round, level_column, pooled, position_of, real_value
using ..Expressions: shape_hash, span, spliced, varies_by_level, with_real, with_value
using ..Evaluation: load!
using ..Problems: Dataset, Problem, SamplePlan, Scorer, as_floats, as_least_squares, complexity, ranking_rows
using ..Problems: real_predictions, replanned, shared, subset, tuned, whole_levels, worsened
using ..Jobs: Archive, Island, Job, Member, admission_threshold, is_cut_short, is_over, members_from_plain, on_credit
using ..Jobs: score!, settings, spend!, weighted_choice
using ..Optimize: is_structural, kept_sample, linearize!, optimize_constants, roughly_fitted, with_fitter
using ..Optimize: without_weak_effects
using ..Inference: form_key
using ..Spelling: reparametrizations
using ..Search: DEFAULT_ISLANDS, propose!
using ..SparseSearch: lone_search, trees_after!, variants
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export LevelIsland, LevelSettings

include("settings.jl")
include("views.jl")
include("moves.jl")
include("island.jl")

end
