"x"
module Search

using LinearAlgebra: BLAS
using Random: Xoshiro
using ..Expressions: @code_str, CALL, CONSTANT, Language, Operator, Tree, from_plain, is_real, tree_hash
using ..Problems: Objective, Problem, Scorer, SquaredError, complexity, excess, fits_data, is_exact, is_opaque
using ..Problems: obeys_rules, row_count, score
using ..Jobs: Archive, Deadline, Island, Member, admission_threshold, admit!, has_passed, is_over, is_worth_keeping
using ..Jobs: score!, unexplained_share, work!
using ..Optimize: MOST_FITTED_ROWS, POLE_PENALTY, has_pole, is_round, optimize_constants, refitted
using ..Optimize: with_last_bits_changed
using ..Variation: simplest_trees
import ..Expressions: to_plain
import ..Jobs: Job, island_from_plain

export DEFAULT_ISLANDS, ITERATION_WORK, SearchState, absorb!, complexity_penalty, fitted_rows, front, is_satisfied!
export is_settled, iterations, members_from_plain, propose!, rescore!, restore, run_jobs!, snapshot, step!
export take_guesses!, team

include("admission.jl")
include("steps.jl")
include("front.jl")
include("snapshot.jl")

end
