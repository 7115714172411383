"x"
module Enumeration

using Random: Xoshiro, randperm
using ..Expressions: CALL, CONSTANT, Domain, Hardware, Language, Node, Operator, Tree, VARIABLE, argument_spans, call
using ..Expressions: constant, guarded, parameter, span, spliced, variable
using ..Evaluation: Frame, Slice, fill_rows!, run!, run_builtin!
using ..Problems: Dataset, Problem, RowLoss, Scorer, complexity, row_count, shared, subset, validity, within_caps
using ..Jobs: Island, Job, diverse_rows, has_cases, has_passed, is_cut_short, is_one_tree, loss_on_row, on_credit
using ..Jobs: predictions, ranking_rows, scoring_work, useful_size, value_bytes, value_hashes, value_work
using ..Optimize: fold_constants
using ..Variation: combined
using ..Search: propose!
import ..Expressions: to_plain
import ..Evaluation: evaluate!
import ..Jobs: is_over, island_from_plain, spend!, work!

export JoinIsland, current_bank, has_bank, with_best_entry

include("groups.jl")
include("batch.jl")
include("bank.jl")
include("growth.jl")
include("joins.jl")
include("replacement.jl")

end
