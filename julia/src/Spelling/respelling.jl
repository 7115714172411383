# A best-first search through identities, for a spelling that keeps the caps and is short.

"Whether the subtree at `root` has the pattern's form. `spans` gets the subtree of each slot."
function matches!(spans::Vector{UnitRange{Int}}, pattern::Pattern, language::Language, tree::Tree, root::Int)::Bool
    node = tree[root]
    is_number(pattern) && return node.kind == CONSTANT && real_value(node) == pattern.number
    if pattern.code == 0
        pattern.slot == CONSTANT_SLOT && node.kind != CONSTANT && return false
        isempty(spans[pattern.slot]) || return view(tree, spans[pattern.slot]) == view(tree, span(tree, root))
        spans[pattern.slot] = span(tree, root)
        return true
    end
    node.kind == CALL && language.operators[node.index].code == pattern.code || return false
    argument = root - 1
    for part in Iterators.reverse(pattern.arguments)
        matches!(spans, part, language, tree, argument) || return false
        argument = first(span(tree, argument)) - 1
    end
    return true
end

"Append the pattern with its slots filled, and its constants folded. False if the operators cannot write it."
function append_pattern!(
    result::Tree, pattern::Pattern, language::Language, tree::Tree, spans::Vector{UnitRange{Int}}
)::Bool
    if pattern.code == 0
        if is_number(pattern)
            push!(result, real_constant(language, pattern.number))
        else
            append!(result, view(tree, spans[pattern.slot]))
        end
        return true
    end
    start = length(result) + 1
    for part in pattern.arguments
        append_pattern!(result, part, language, tree, spans) || return false
    end
    if all(i -> result[i].kind == CONSTANT, start:length(result))
        value = BUILTIN_OPERATORS[pattern.code].f(map(real_value, result[start:end])...)::Float64
        push!(resize!(result, start - 1), real_constant(language, value))
        return isfinite(value)
    end
    position = position_of(language, pattern.code)
    push!(result, call(position, length(pattern.arguments)))
    return position != 0
end

"Call `visit` on each tree that one identity makes of a real tree."
function each_respelling(visit::F, language::Language, tree::Tree, rewrites=REWRITES_BY_CODE) where {F}
    spans = fill(1:0, length(SLOTS))
    for (root, node) in enumerate(tree)
        code = node.kind == CALL ? language.operators[node.index].code : 0
        code == 0 && continue
        for (from, to) in rewrites[code]
            matches!(fill!(spans, 1:0), from, language, tree, root) || continue
            part = Node[]
            append_pattern!(part, to, language, tree, spans) && visit(spliced(tree, span(tree, root), part))
        end
    end
end

"The spellings of a real tree with other constants, and no more of them."
function reparametrizations(language::Language, tree::Tree, rewrites=REPARAMETRIZATIONS_BY_CODE)
    found = Tree[]
    each_respelling(spelling -> push!(found, spelling), language, tree, rewrites)
    return filter!(spelling -> length(spelling) <= length(tree), found)
end

"The tree with each sigmoid given by its midpoint, where that keeps the rules."
function by_midpoints(problem::Problem, tree::Tree)
    found = reparametrizations(problem.language, tree, MIDPOINTS_BY_CODE)
    filter!(spelling -> obeys_rules(problem, spelling), found)
    return isempty(found) ? tree : by_midpoints(problem, found[1])
end

"How many nodes a search would give to be one nearer to keeping the caps, and how many it may add on the way."
const NODES_PER_EXCESS, MOST_ADDED_NODES = 3, 8

respelling_work(tree::Tree, rules::Rules) = 500 + length(tree) * (has_caps(rules) ? 300 : 60)

"""
The shortest spelling found of a real tree that keeps the rules and for which `is_faithful` holds, or
`nothing`. The search ends after `patience` trees in a row have led to nothing better.
"""
function respelled(is_faithful::F, job::Job, tree::Tree, patience::Int) where {F}
    (; problem), (; rules, language) = job, job.problem
    rank(spelling::Tree) = complexity(rules, spelling) + NODES_PER_EXCESS * cap_excess(rules, spelling)
    best, least = obeys_rules(problem, tree) ? (tree, complexity(rules, tree)) : (nothing, typemax(Int))
    waiting, ranks, seen = [tree], [rank(tree)], Set([tree_hash(tree)])
    record, idle = ranks[1], 0
    while idle < patience && !isempty(waiting) && !has_passed(with_time_to_finish(job.deadline))
        next = argmin(ranks)
        current, current_rank = popat!(waiting, next), popat!(ranks, next)
        if current_rank < least && obeys_rules(problem, current) && is_faithful(current)
            best, least = current, current_rank
        end
        record, idle = current_rank < record ? (current_rank, 0) : (record, idle + 1)
        each_respelling(language, current) do spelling
            spend!(job, respelling_work(spelling, rules))
            length(spelling) <= length(tree) + MOST_ADDED_NODES && !(tree_hash(spelling) in seen) || return
            push!(seen, tree_hash(spelling))
            push!(waiting, spelling)
            push!(ranks, rank(spelling))
        end
    end
    return best
end

"A spelling of a tree whose loss is `loss` that does as well, keeps the rules and is short; or `nothing`."
function shortest_spelling(job::Job, tree::Tree, loss::Float64; patience::Int)
    ceiling = loss + job.problem.floor.rounding + LEAST_GAIN * excess(job.problem, loss)
    return respelled(spelling -> score!(job, spelling, ceiling) <= ceiling, job, tree, patience)
end
