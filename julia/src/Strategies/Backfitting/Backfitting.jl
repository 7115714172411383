"x"
module Backfitting

using ..Expressions: CONSTANT, Hardware, Language, Node, Tree, argument_spans, constant, from_plain, guarded, is_real
using ..Expressions: parameter, span, spliced, tree_spans
using ..Problems: Dataset, Objective, Problem, SquaredError, complexity, excess, fits_data, is_exact, obeys_rules
using ..Problems: shared
using ..Jobs: FEWEST_CASES, Island, Job, admission_threshold, fixed_cases, has_predictions, is_cut_short, is_one_tree
using ..Jobs: is_over, on_credit, prediction_work, ranking_rows, score!, spend!
using ..Optimize: FITTING_ROWS, Targets, fitting_scorer, least_squares, optimize_constants, targets_vary
using ..Variation: random_candidate
using ..Search: DEFAULT_ISLANDS, ITERATION_WORK, SearchState, complexity_penalty, is_settled, propose!, restore
using ..Search: snapshot, step!
using ..Formulas: has_arithmetic
using ..SparseSearch: FAMILIES, SparseIsland
import ..Expressions: to_plain
import ..Jobs: island_from_plain, work!

export BackfittingIsland, open_holes

include("surrogate.jl")
include("island.jl")

end
