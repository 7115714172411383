"Steady-state genetic programming (Koza, 1992), for any type and any criterion."
module GeneticProgramming

using Random: shuffle
using ..Expressions: Coordinates, Language, Node, Tree, from_plain, guarded, has_value, map_scalars, shape_hash, tree_at
using ..Expressions: tree_hash
using ..Losses: SquaredError
using ..Problems: BlackBox, Casewise, Composite, Criterion, FewRows, Opaque, Predictive, Problem, Scorer, complexity
using ..Problems: has_scalars, has_targets, is_template, is_within_rounding, obeys_rules, penalized, predictions
using ..Problems: row_count, row_losses, shared, subset
using ..Jobs: Archive, Island, Job, MOST_CASES, Member, admission_threshold, admit!, diverse_rows, has_exact
using ..Jobs: is_cut_short, is_over, leading_data, members_from_plain, on_credit, oversize, score!, scoring_work
using ..Jobs: settings, spend!, still_obeys_rules, useful_size, value_bytes
using ..Optimize: EvolutionStrategy, Targets, bfgs, evolution_strategy, fold_constants, generation!, hill_climb
using ..Optimize: least_squares, optimize_constants, patience, random_step
using ..Variation: hoist, random_candidate, varied
using ..Search: propose!
using ..Enumeration: current_bank, has_bank, with_best_entry
import ..Expressions: to_plain
import ..Jobs: is_worth_keeping, island_from_plain, work!

export GeneticIsland, GeneticSettings, TuningIsland

include("settings.jl")
include("selection.jl")
include("island.jl")
include("cases.jl")
include("generation.jl")
include("activities.jl")
include("tuning_island.jl")

end
