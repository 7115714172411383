"x"
module GeneticProgramming

using ..Expressions: Language, Node, Tree, from_plain, has_value, is_real, shape_hash, tree_hash
using ..Problems: Problem, Scorer, complexity, excess, is_exact, obeys_rules
using ..Jobs: Archive, Island, Job, MOST_CASES, Member, admission_threshold, admit!, case_scorer, fixed_cases
using ..Jobs: has_cases, has_predictions, is_cut_short, is_over, on_credit, row_errors!, score!, spend!
using ..Jobs: still_obeys_rules, useful_size
using ..Optimize: Coordinates, EvolutionStrategy, Targets, bfgs, evolution_strategy, fold_constants, generation!
using ..Optimize: guiding_targets, has_scalars, hill_climb, least_squares, map_scalars, optimize_constants, patience
using ..Optimize: random_step, snapped, tree_at
using ..Variation: hoist, random_candidate, varied
using ..Search: members_from_plain, propose!
using ..Enumeration: current_bank, has_bank, with_best_entry
import ..Expressions: to_plain
import ..Jobs: is_worth_keeping, island_from_plain, work!

export GeneticIsland, TuningIsland

include("selection.jl")
include("island.jl")
include("generation.jl")
include("activities.jl")
include("tuning_island.jl")

end
