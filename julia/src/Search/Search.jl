"The search itself, whatever its islands: admission to the front, steps, checks on all rows, and snapshots."
module Search

using LinearAlgebra: BLAS
using Random: Xoshiro
using ..Expressions: CALL, CONSTANT, Hardware, Tree, constant, constant_places, from_plain, guarded, is_by_level
using ..Expressions: is_real, is_round, shape_hash, to_plain, tree_hash, varies_by_level
using ..Losses: LogError, RelativeLoss, SquaredError, is_reweighable
using ..Problems: ALWAYS, AnyShape, BlackBox, Criterion, LARGE_TABLE, NEVER, NORMAL_NOISE, Noise, Problem, Regression
using ..Problems: SamplePlan, Scorer, complexity, effective_rows, excess, has_scalars, hidden_error, is_exact_on_table
using ..Problems: is_normal, is_open, is_sampled, is_within_rounding, keeps_shape, noise_from_plain, obeys_rules
using ..Problems: penalized, predictions, ranking_rows, replanned, row_count, row_losses, score, subset, table_floor
using ..Problems: under, weighs_evidence, weighted_rows, worsened, wrong_rows
using ..Jobs: Archive, Deadline, ITERATION_WORK, Island, Job, LEAST_GAIN, Member, NO_DEADLINE, admission_threshold
using ..Jobs: admit!, has_exact, has_passed, is_cut_short, is_exact, is_over, is_worth_keeping, loss_to_beat
using ..Jobs: members_from_plain, score!, scoring_work, simpler_member, steps_per_iteration, still_obeys_rules
using ..Jobs: unexplained_share, with_time_to_finish, work!
using ..Optimize: optimize_constants
using ..Inference: Account, SNAPPING_NATS, Study, account_under, account_without_spikes, accounts_of, best_account
using ..Inference: description_length, equation_price, fitting_price, form_key, form_price, likeliest_slip, nats_of
using ..Inference: table_noise, trimmed_nats
using ..Spelling: shortest_spelling
using ..Variation: constant_candidate, random_candidate
import ..Jobs: island_from_plain

export Conclusion, DEFAULT_ISLANDS, SearchState, absorb!, begin_front!, briefing, conclude, finish_step!, follow!, front
export is_audited, is_flawless, is_law, is_promising, is_satisfied!, is_settled, iterations, leading_track
export member_on_table, new_search, objections, propose!, ranks_as_before, rescore!, restore, run_jobs!, snapshot
export standings, step!, take_guesses!, threaded_map, track_of

include("reserve.jl")
include("admission.jl")
include("state.jl")
include("front.jl")
include("audit.jl")
include("noise_track.jl")
include("steps.jl")
include("conclusion.jl")
include("snapshot.jl")

end
