"""
Symbolic regression over numbers or any declared type.

Describe a `Problem`, make a `new_search`, call `step!` until it `is_settled` or is out of budget, then
`conclude` it and `assess` its equations. Each module below imports only from those above it.
"""
module LawSearch

include("Expressions/Expressions.jl")
include("Evaluation/Evaluation.jl")
include("Formulas/Formulas.jl")
include("Losses/Losses.jl")
include("Problems/Problems.jl")
include("Jobs/Jobs.jl")
include("Optimize/Optimize.jl")
include("Inference/Inference.jl")
include("Spelling/Spelling.jl")
include("Variation/Variation.jl")
include("Search/Search.jl")
include("Strategies/Enumeration/Enumeration.jl")
include("Strategies/GeneticProgramming/GeneticProgramming.jl")
include("Strategies/SparseSearch/SparseSearch.jl")
include("Strategies/Backfitting/Backfitting.jl")
include("Strategies/LevelSearch/LevelSearch.jl")
include("Strategies/MultiStart/MultiStart.jl")
include("Shapes/Shapes.jl")

using Random: Xoshiro
using .Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, InputError, Language, Node
using .Expressions: Operator, Tree, VARIABLE, argument_spans, builtin, call, constant, fold, from_plain, has_arithmetic
using .Expressions: has_value, numbers, parameter, to_plain, tree_hash, tree_spans, variable
using .Evaluation: Evaluator, Frame, Slice, columns_of, evaluate, evaluate!, run_builtin!
using .Formulas: Sum
using .Losses: BatchLoss, Discrepancy, LinkedLoss, Loss, ReadsWeight, SquaredError
using .Problems: ALWAYS, BlackBox, Casewise, Composite, Criterion, Dataset, Dimension, FewRows, NEVER, Noise
using .Problems: NORMAL_NOISE, NoisePrior, Opaque, PERHAPS, Predictive, Problem, Regression, RowWise, Rules, Scorer, Units
using .Problems: classified, complexity, constant_units, has_scalars, is_sampled, is_well_formed, longest_path
using .Problems: mean_loss, noise_from_plain, row_count, score, subset, table_floor, under
using .Jobs: Archive, Deadline, Island, Member, NO_DEADLINE, has_passed, island_from_plain, members_from_plain
using .Inference: Assessment, Prices, assess, description_length, has_residuals
using .Variation: VariationOdds
using .Search: Conclusion, DEFAULT_ISLANDS, SearchState, absorb!, begin_front!, briefing, conclude, finish_step!
using .Search: follow!, front, is_law, is_satisfied!, is_settled, iterations, leading_track, member_on_table
using .Search: ranks_as_before, rescore!, run_jobs!, snapshot, standings, step!, take_guesses!, threaded_map, track_of
using .Enumeration: BankLimits, JoinIsland, has_bank
using .GeneticProgramming: GeneticIsland, GeneticSettings, TuningIsland
using .SparseSearch: MOVES, Priors, REWRITES, SparseIsland, Workspace
using .Backfitting: BackfittingIsland, BackfittingSettings, open_holes
using .Problems: AnyShape, has_categories, weighs_evidence, with_formula
using .LevelSearch: LevelIsland, LevelSettings
using .MultiStart: StartIsland
using .Search: objections
using .Shapes: Requirement, KnownShape
import .Search: restore

export @code_str, ALWAYS, Archive, Assessment, BUILTIN_OPERATORS, BatchLoss, BlackBox, CALL, CONSTANT, Composite
export Conclusion, Criterion, Dataset, Deadline, Dimension, Discrepancy, Domain, Evaluator, Frame, Hardware, InputError
export Language, LinkedLoss, Loss, Member, NEVER, NORMAL_NOISE, Node, Noise, NoisePrior, Operator, PERHAPS, Problem, ReadsWeight
export Rules, Scorer, SearchState, Slice, SquaredError, Tree, Units, VARIABLE, absorb!, argument_spans, assess
export begin_front!, briefing, builtin, call, classified, columns_of, complexity, conclude, constant, constant_units
export description_length, evaluate, evaluate!, finish_step!, fold, follow!, from_plain, front, has_passed
export has_residuals, has_value, is_law, is_sampled, is_satisfied!, is_settled, is_well_formed, island_from_plain
export iterations, leading_track, longest_path, mean_loss, member_on_table, members_from_plain, new_search
export noise_from_plain, numbers, parameter, ranks_as_before, rescore!, restore, row_count, run_builtin!, run_jobs!
export score, snapshot, standings, step!, subset, table_floor, take_guesses!, threaded_map, to_plain, track_of
export AnyShape, Requirement, KnownShape, compare, objections
export tree_hash, tree_spans, under, variable, weighs_evidence

include("Strategies/team.jl")
include("workload.jl")

end
