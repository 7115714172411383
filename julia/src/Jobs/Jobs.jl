"x"
module Jobs

using Random: Xoshiro, randperm, shuffle
using ..Expressions: Tree, guarded, is_real
using ..Evaluation: evaluate!
using ..Problems: Dataset, Objective, Problem, RowLoss, Scorer, category_ranks, complexity, excess, is_exact, is_opaque
using ..Problems: loss_to_beat, obeys_rules, row_count, row_loss, score, shared, subset

export Archive, Deadline, FEWEST_CASES, Island, Job, MOST_CASES, Member, admission_threshold, admit!, case_scorer
export diverse_rows, fixed_cases, has_cases, has_passed, has_predictions, is_cut_short, is_one_tree, is_over
export is_worth_keeping, island_from_plain, leading_rows, loss_on_row, on_credit, oversize, prediction_work
export predictions, ranking_rows, row_errors!, rows_scorer, score!, scoring_work, spend!, still_obeys_rules
export unexplained_share, useful_size, value_bytes, value_hashes, value_work, weighted_choice, weighted_index, work!

include("archive.jl")
include("job.jl")
include("cases.jl")
include("drawing.jl")

end
