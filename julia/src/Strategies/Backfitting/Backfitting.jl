"The sparse search put to work on one part at a time of a template or black box (Breiman and Friedman, 1985)."
module Backfitting

using ..Expressions: @code_str, CONSTANT, Hardware, Language, Node, Tree, argument_spans, builtin, call, constant
using ..Expressions: from_plain, guarded, has_arithmetic, is_real, parameter, position_of, real_constant, scaled, span
using ..Expressions: spliced, tree_spans, variable
using ..Formulas: OperatorSet, Term, clear_fractions!, formula_of, group, normalize!, raised, term, tree_of
using ..Losses: SquaredError
using ..Problems: BlackBox, Casewise, Composite, Dataset, Problem, Scorer, as_least_squares, complexity, has_targets
using ..Problems: is_one_tree, is_template, loss_of, losses_near_targets, obeys_rules, penalized, score, shared
using ..Problems: with_column
using ..Jobs: FITTING_ROWS, ITERATION_WORK, Island, Job, MOST_CASES, Member, admission_threshold, is_cut_short, is_over
using ..Jobs: leading_data, on_credit, prediction_work, score!, settings, spend!
using ..Optimize: Targets, least_squares, optimize_constants
using ..Inference: operator_set
using ..Variation: random_candidate
using ..Search: DEFAULT_ISLANDS, SearchState, is_promising, is_settled, propose!, restore, snapshot, step!
using ..SparseSearch: lone_search, lone_team
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export BackfittingIsland, BackfittingSettings, open_holes

include("settings.jl")
include("quotients.jl")
include("surrogate.jl")
include("island.jl")

end
