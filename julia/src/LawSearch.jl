"""
Symbolic regression over numbers or any declared type.

Describe a `Problem`, make a `new_search`, call `step!` until it `is_settled` or is out of budget, then
`conclude` it and `assess` its equations. Each module below imports only from those above it.
"""
module LawSearch

include("decoys.jl")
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
include("Dynamics/Dynamics.jl")
include("Strategies/Enumeration/Enumeration.jl")
include("Strategies/GeneticProgramming/GeneticProgramming.jl")
include("Strategies/SparseSearch/SparseSearch.jl")
include("Strategies/Backfitting/Backfitting.jl")
include("Strategies/LevelSearch/LevelSearch.jl")
include("Strategies/Stepwise/Stepwise.jl")
include("Strategies/MultiStart/MultiStart.jl")
include("Strategies/SystemSearch/SystemSearch.jl")
include("Shapes/Shapes.jl")

using Random: Xoshiro
using .Expressions: @code_str, BUILTIN_OPERATORS, CALL, CONSTANT, Domain, Hardware, InputError, Language, Node, Operator
using .Expressions: Tree, VARIABLE, argument_spans, builtin, call, constant, fold, from_plain, has_arithmetic, has_value
using .Expressions: numbers, parameter, to_plain, tree_hash, tree_spans, variable
using .Evaluation: Evaluator, Frame, Slice, columns_of, evaluate, evaluate!, run_builtin!
using .Formulas: Sum
using .Losses: BatchLoss, Bernoulli, Discrepancy, LinkedLoss, Loss, Poisson, ReadsWeight, SquaredError
using .Problems: ALWAYS, AnyShape, BlackBox, Casewise, Composite, Criterion, Dataset, Dimension, FewRows, NEVER
using .Problems: NORMAL_NOISE, Noise, NoisePrior, Opaque, PERHAPS, Predictive, Problem, Regression, RowWise, Rules
using .Problems: Scorer, Units, classified, complexity, constant_units, has_categories, has_scalars, is_sampled
using .Problems: is_well_formed, longest_path, mean_loss, noise_from_plain, replanned, row_count, score, subset
using .Problems: table_floor, under, weighs_evidence
using .Jobs: Archive, Deadline, Island, Member, NO_DEADLINE, has_passed, island_from_plain, members_from_plain
using .Inference: Assessment, Prices, assess, description_length, has_residuals
using .Variation: VariationOdds
using .Search: Conclusion, DEFAULT_ISLANDS, SearchState, absorb!, begin_front!, briefing, conclude, finish_step!
using .Search: follow!, front, is_law, is_satisfied!, is_settled, iterations, leading_track, member_on_table, objections
using .Search: ranks_as_before, rescore!, run_jobs!, snapshot, standings, step!, take_guesses!, threaded_map, track_of
using .Dynamics: DynamicsSettings, Recording, Trajectories, state_noises, system_problem, system_rules
using .Enumeration: BankLimits, JoinIsland, has_bank
using .GeneticProgramming: GeneticIsland, GeneticSettings, TuningIsland
using .SparseSearch: MOVES, Priors, REWRITES, SparseIsland, Workspace
using .Backfitting: BackfittingIsland, BackfittingSettings, open_holes
using .LevelSearch: LevelIsland, LevelSettings
using .Stepwise: StepwiseSettings, with_stepwise
using .MultiStart: StartIsland
using .SystemSearch: SystemSettings, system_team
using .Shapes: KnownShape, Requirement, rehearse_shapes, unprovable_operators
import .Search: new_search, restore

export @code_str, ALWAYS, AnyShape, Archive, Assessment, BUILTIN_OPERATORS, BatchLoss, Bernoulli, BlackBox, CALL
export CONSTANT, Composite, Conclusion, Criterion, Dataset, Deadline, Dimension, Discrepancy, Domain, Evaluator, Frame
export Hardware, InputError, KnownShape, Language, LinkedLoss, Loss, Member, NEVER, NORMAL_NOISE, Node, Noise
export NoisePrior, Operator, PERHAPS, Poisson, Problem, ReadsWeight, Recording, Requirement, Rules, Scorer, SearchState
export Slice, SquaredError, Trajectories, Tree, Units, VARIABLE, absorb!, argument_spans, assess, begin_front!, briefing
export builtin, call, classified, columns_of, compare, complexity, conclude, constant, constant_units
export description_length, evaluate, evaluate!, finish_step!, fold, follow!, from_plain, front, has_passed
export has_residuals, has_value, is_law, is_sampled, is_satisfied!, is_settled, is_well_formed, island_from_plain
export iterations, leading_track, longest_path, mean_loss, member_on_table, members_from_plain, new_search
export noise_from_plain, numbers, objections, parameter, ranks_as_before, rehearse_shapes, rescore!, restore, row_count
export run_builtin!, run_jobs!, score, snapshot, standings, state_noises, step!, subset, system_problem, system_rules
export table_floor, take_guesses!, threaded_map, to_plain, track_of, tree_hash, tree_spans, under, unprovable_operators
export variable, weighs_evidence

include("Strategies/team.jl")
include("comparison.jl")
include("workload.jl")

end
