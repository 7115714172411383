"A bank of all small expressions, and joins of its entries, for values of any type."
module Enumeration

using Random: Xoshiro, randperm
using ..Expressions: CALL, CONSTANT, Domain, Hardware, Language, Node, Operator, Tree, VARIABLE, argument_spans, call
using ..Expressions: constant, guarded, parameter, span, spliced, variable
using ..Evaluation: Frame, Slice, fill_rows!, run!, run_builtin!
using ..Losses: Loss
using ..Problems: Casewise, Dataset, Problem, Scorer, cap_excess, complexity, has_caps, loss_on_row, predictions
using ..Problems: ranking_rows, row_count, shared, tuned, validity, value_hashes
using ..Jobs: Island, Job, has_passed, is_cut_short, leading_data, on_credit, scoring_work, useful_size, value_bytes
using ..Jobs: value_work
using ..Optimize: fold_constants
using ..Variation: combined
using ..Search: propose!
import ..Expressions: to_plain
import ..Evaluation: evaluate!
import ..Jobs: is_over, island_from_plain, spend!, work!

export BankLimits, JoinIsland, current_bank, has_bank, with_best_entry

include("limits.jl")
include("groups.jl")
include("batch.jl")
include("bank.jl")
include("growth.jl")
include("joins.jl")
include("replacement.jl")

end
