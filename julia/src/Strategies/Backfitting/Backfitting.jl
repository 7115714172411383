"The sparse search put to work on one part at a time of a template or black box (Breiman and Friedman, 1985)."
module Backfitting

using ..Expressions: CONSTANT, Hardware, Language, Node, Tree, argument_spans, constant, from_plain, guarded
using ..Expressions: has_arithmetic, is_real, parameter, span, spliced, tree_spans
using ..Losses: SquaredError
using ..Problems: Casewise, Composite, Dataset, Problem, Scorer, as_least_squares, complexity, has_targets, is_one_tree
using ..Problems: is_template, loss_of, obeys_rules, penalized, shared
using ..Jobs: FITTING_ROWS, ITERATION_WORK, Island, Job, MOST_CASES, admission_threshold, is_cut_short, is_over
using ..Jobs: leading_data, on_credit, prediction_work, score!, settings, spend!
using ..Optimize: Targets, least_squares, optimize_constants
using ..Variation: random_candidate
using ..Search: DEFAULT_ISLANDS, SearchState, is_promising, is_settled, propose!, restore, snapshot, step!
using ..SparseSearch: SparseIsland, random_family
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export BackfittingIsland, BackfittingSettings, open_holes

include("settings.jl")
include("surrogate.jl")
include("island.jl")

end
