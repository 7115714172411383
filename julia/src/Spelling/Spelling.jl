"Other spellings of one real tree, which may be shorter or keep the rules."
module Spelling

using ..Expressions: BUILTIN_OPERATORS, CALL, CONSTANT, Language, Node, Tree, builtin, call, position_of, real_constant
using ..Expressions: real_value, span, spliced, tree_hash
using ..Problems: Problem, Rules, cap_excess, complexity, excess, has_caps, obeys_rules
using ..Jobs: Job, LEAST_GAIN, has_passed, score!, spend!, with_time_to_finish

export by_midpoints, reparametrizations, shortest_spelling

include("identities.jl")
include("respelling.jl")

end
