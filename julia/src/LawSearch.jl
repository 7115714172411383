"""
x
"""
module LawSearch

include("Expressions/Expressions.jl")
include("Evaluation/Evaluation.jl")
include("Problems/Problems.jl")
include("Jobs/Jobs.jl")
include("Optimize/Optimize.jl")
include("Variation/Variation.jl")
include("Search/Search.jl")
include("Formulas/Formulas.jl")
include("Strategies/Enumeration/Enumeration.jl")
include("Strategies/GeneticProgramming/GeneticProgramming.jl")
include("Strategies/SparseSearch/SparseSearch.jl")
include("Strategies/Backfitting/Backfitting.jl")

using Random: Xoshiro
using .Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, InputError, Language, Node
using .Expressions: Operator, SCALAR_WORK, Tree, VARIABLE, argument_spans, builtin, call, constant, fold, from_plain
using .Expressions: has_value, is_real, numbers, parameter, to_plain, tree_spans, variable
using .Evaluation: Evaluator, Frame, Slice, columns_of, evaluate, evaluate!, run_builtin!
using .Problems: COMPARE, Dataset, Dimension, Elementwise, Objective, Problem, RowLoss, Rules, Scorer, SquaredError
using .Problems: Units, block_loss, complexity, is_well_formed, longest_path, row_count, score, subset, total_weight
using .Jobs: Archive, Deadline, Island, has_cases, has_passed, has_predictions, island_from_plain, still_obeys_rules
using .Optimize: has_scalars
using .Search: SearchState, absorb!, fitted_rows, front, is_satisfied!, is_settled, iterations, members_from_plain
using .Search: rescore!, restore, run_jobs!, snapshot, step!, take_guesses!
using .Formulas: Sum, has_arithmetic
using .Enumeration: JoinIsland, has_bank
using .GeneticProgramming: GeneticIsland, TuningIsland
using .SparseSearch: MOVES, REWRITES, SparseIsland, Workspace
using .Backfitting: BackfittingIsland, open_holes
import .Search: team

export @code_str, Archive, BUILTIN_OPERATORS, CALL, COMPARE, CONSTANT, Dataset, Deadline, Dimension, Domain
export Elementwise, Evaluator, Frame, Hardware, InputError, Language, Node, Objective, Operator, Problem, RowLoss
export Rules, Scorer, SearchState, Slice, SquaredError, Tree, Units, VARIABLE, absorb!, argument_spans, block_loss
export builtin, call, columns_of, complexity, constant, evaluate, evaluate!, fitted_rows, fold, from_plain, front
export has_passed, has_value, is_satisfied!, is_settled, is_well_formed, island_from_plain, iterations, longest_path
export members_from_plain, numbers, parameter, rescore!, restore, row_count, run_builtin!, run_jobs!, score, snapshot
export step!, still_obeys_rules, subset, take_guesses!, to_plain, total_weight, tree_spans, variable

include("Strategies/team.jl")
include("workload.jl")

end
