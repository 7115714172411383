"""
Symbolic regression over numbers or any declared type.

Describe a `Problem`, make a `new_search`, call `step!` until it `is_settled` or is out of budget, read
the `front`, and `assess` its equations. Each module below imports only from those above it.
"""
module LawSearch

include("Expressions/Expressions.jl")
include("Evaluation/Evaluation.jl")
include("Losses/Losses.jl")
include("Problems/Problems.jl")
include("Jobs/Jobs.jl")
include("Optimize/Optimize.jl")
include("Inference/Inference.jl")
include("Spelling/Spelling.jl")
include("Variation/Variation.jl")
include("Search/Search.jl")
include("Formulas/Formulas.jl")
include("Strategies/Enumeration/Enumeration.jl")
include("Strategies/GeneticProgramming/GeneticProgramming.jl")
include("Strategies/SparseSearch/SparseSearch.jl")
include("Strategies/Backfitting/Backfitting.jl")

using Random: Xoshiro
using .Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, InputError, Language, Node
using .Expressions: Operator, Tree, VARIABLE, argument_spans, builtin, call, constant, fold, from_plain, has_arithmetic
using .Expressions: has_value, numbers, parameter, to_plain, tree_hash, tree_spans, variable
using .Evaluation: Evaluator, Frame, Slice, columns_of, evaluate, evaluate!, run_builtin!
using .Losses: BatchLoss, Discrepancy, LinkedLoss, Loss, ReadsWeight, SquaredError
using .Problems: BlackBox, Casewise, Composite, Criterion, Dataset, Dimension, FewRows, Opaque, Predictive, Problem
using .Problems: Regression, RowWise, Rules, Scorer, Units, classified, complexity, constant_units, has_scalars
using .Problems: is_sampled, is_well_formed, longest_path, mean_loss, row_count, score, subset, table_floor
using .Jobs: Archive, Deadline, Island, Member, NO_DEADLINE, has_passed, island_from_plain, members_from_plain
using .Inference: assess, has_residuals
using .Variation: VariationOdds
using .Search: DEFAULT_ISLANDS, SearchState, absorb!, begin_front!, briefing, finish_step!, follow!, front
using .Search: is_satisfied!, is_settled, iterations, member_on_table, ranks_as_before, rescore!, run_jobs!, snapshot
using .Search: step!, take_guesses!, threaded_map
using .Formulas: Sum
using .Enumeration: BankLimits, JoinIsland, has_bank
using .GeneticProgramming: GeneticIsland, GeneticSettings, TuningIsland
using .SparseSearch: MOVES, Priors, REWRITES, SparseIsland, Workspace
using .Backfitting: BackfittingIsland, BackfittingSettings, open_holes
import .Search: restore

export @code_str, Archive, BUILTIN_OPERATORS, BatchLoss, BlackBox, CALL, CONSTANT, Composite, Criterion, Dataset
export Deadline, Dimension, Discrepancy, Domain, Evaluator, Frame, Hardware, InputError, Language, LinkedLoss, Loss
export Member, Node, Operator, Problem, ReadsWeight, Rules, Scorer, SearchState, Slice, SquaredError, Tree, Units
export VARIABLE, absorb!, argument_spans, assess, begin_front!, briefing, builtin, call, classified, columns_of
export complexity, constant, constant_units, evaluate, evaluate!, finish_step!, fold, follow!, from_plain, front
export has_passed, has_residuals, has_value, is_sampled, is_satisfied!, is_settled, is_well_formed, island_from_plain
export iterations, longest_path, mean_loss, member_on_table, members_from_plain, new_search, numbers, parameter
export ranks_as_before, rescore!, restore, row_count, run_builtin!, run_jobs!, score, snapshot, step!, subset
export table_floor, take_guesses!, threaded_map, to_plain, tree_hash, tree_spans, variable

include("Strategies/team.jl")
include("workload.jl")

end
