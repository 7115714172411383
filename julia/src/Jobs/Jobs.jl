"One island's share of a step: its random stream, its counted work, and the front as it sees it."
module Jobs

using Random: Xoshiro, shuffle
using ..Expressions: Language, Tree, from_plain
using ..Problems: BlackBox, Composite, Dataset, FEWEST_CASES, Floor, Problem, Regression, Scorer, category_ranks
using ..Problems: complexity, excess, is_within_rounding, keeps_shape, obeys_rules, ranking_rows, row_count, score
using ..Problems: shared, shuffled_rows, subset, tuned, value_hashes
import ..Expressions: to_plain

export Archive, Deadline, FITTING_ROWS, ITERATION_WORK, Island, Job, LEAST_GAIN, MOST_CASES, Member, NO_DEADLINE
export admission_threshold, admit!, diverse_rows, hard_places, has_exact, has_passed, is_cut_short, is_exact, is_over
export is_worth_keeping, island_from_plain, leading_data, loss_to_beat, members_from_plain, on_credit, oversize
export prediction_work, score!, scoring_work, settings, simpler_member, spend!, steps_per_iteration, still_obeys_rules
export unexplained_share, useful_size, value_bytes, value_work, weighted_choice, weighted_index, with_time_to_finish
export work!

include("archive.jl")
include("deadline.jl")
include("costs.jl")
include("job.jl")
include("drawing.jl")
include("cases.jl")

end
