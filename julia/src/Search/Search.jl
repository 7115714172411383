"The search itself, whatever its islands: admission to the front, steps, checks on all rows, and snapshots."
module Search

using LinearAlgebra: BLAS
using Random: Xoshiro
using ..Expressions: @code_str, CALL, CONSTANT, Hardware, Operator, Tree, constant, from_plain, guarded, is_real
using ..Expressions: is_round, to_plain, tree_hash
using ..Losses: is_reweighable
using ..Problems: BlackBox, Problem, Regression, SamplePlan, Scorer, complexity, excess, has_scalars, hidden_error
using ..Problems: is_exact_on_table, is_sampled, is_within_rounding, obeys_rules, predictions, ranking_rows, replanned
using ..Problems: row_count, row_losses, score, shared, subset, table_floor, weighted_rows, wrong_rows
using ..Jobs: Archive, Deadline, ITERATION_WORK, Island, Job, Member, NO_DEADLINE, admission_threshold, admit!
using ..Jobs: has_exact, has_passed, is_cut_short, is_exact, is_over, is_worth_keeping, members_from_plain, score!
using ..Jobs: scoring_work, steps_per_iteration, still_obeys_rules, unexplained_share, with_time_to_finish, work!
using ..Optimize: optimize_constants
using ..Inference: POLE_PENALTY, has_pole
using ..Spelling: shortest_spelling
using ..Variation: constant_candidate, random_candidate
import ..Jobs: island_from_plain

export DEFAULT_ISLANDS, SearchState, absorb!, begin_front!, briefing, finish_step!, follow!, front, is_promising
export is_satisfied!, is_settled, iterations, member_on_table, penalized, propose!, ranks_as_before, rescore!, restore
export run_jobs!, snapshot, step!, take_guesses!, threaded_map

include("admission.jl")
include("state.jl")
include("front.jl")
include("audit.jl")
include("steps.jl")
include("snapshot.jl")

end
