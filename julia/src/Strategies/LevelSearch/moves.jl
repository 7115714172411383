# Ways to a tree whose constants may vary. A fit then drops the effects that the data do not need.

"A categorical column at random: most often one that the tree already uses."
function random_category(job::Job, tree::Tree)
    used = filter!(>(0), level_column.(tree))
    return rand(job.rng, [used; findall(>(0), job.problem.rules.levels)])
end

varying(node::Node, column::Int) = with_value(node, ByLevel(column, real_value(node), 0.0, Float64[]))

"The tree with each constant varying by `column`, but for those that already vary."
function all_varying(language::Language, tree::Tree, column::Int)
    is_open(i::Int) = tree[i].kind == CONSTANT && !is_by_level(tree[i]) && !is_structural(language, tree, i)
    return Node[is_open(i) ? varying(node, column) : node for (i, node) in enumerate(tree)]
end

function with_one_varying(job::Job, tree::Tree)
    places = constant_places(tree)
    isempty(places) && return nothing
    i, column = rand(job.rng, places), rand(job.rng, findall(>(0), job.problem.rules.levels))
    return level_column(tree[i]) == column ? nothing : setindex!(copy(tree), varying(tree[i], column), i)
end

function with_one_shared(job::Job, tree::Tree)
    varies_by_level(tree) || return nothing
    i = rand(job.rng, findall(is_by_level, tree))
    return setindex!(copy(tree), with_real(job.problem.language, tree[i], real_value(tree[i])), i)
end

"The tree with a factor or an offset that varies, around some subtree. It begins by changing nothing."
function with_new_effect(job::Job, tree::Tree)
    (; problem, rng) = job
    root = rand(rng) < 0.4 ? length(tree) : rand(rng, eachindex(tree))
    code, start = rand(rng, ((code"*", 1.0), (code"+", 0.0)))
    position, part = position_of(problem.language, code), tree[span(tree, root)]
    position == 0 && return nothing
    effect = varying(constant(start), rand(rng, findall(>(0), problem.rules.levels)))
    return spliced(tree, span(tree, root), [code == code"*" ? [effect; part] : [part; effect]; call(position, 2)])
end

"A neighbour of a tree, or `nothing`."
function random_neighbour(job::Job, tree::Tree)
    (; problem, rng), kind = job, weighted_choice(job.rng, settings(LevelSettings, job).level_move_odds)
    kind > 2 && return (with_one_varying, with_one_shared, with_new_effect)[kind - 2](job, tree)::Union{Nothing,Tree}
    plain = pooled(problem.language, tree)
    others = kind == 1 ? variants(job, pooled_view(problem), plain) : reparametrizations(problem.language, plain)
    isempty(others) && return nothing
    # A centre within an exponential is two steps from the normal form.
    other = rand(rng, others)
    further = rand(rng, [[other]; reparametrizations(problem.language, other)])
    return all_varying(problem.language, further, random_category(job, tree))
end

"The tree without the offsets of 0, and the factors and powers of 1, that dropped effects and snapping have left."
function without_spent_effects(language::Language, tree::Tree)
    for (root, node) in enumerate(tree)
        code = node.kind == CALL ? language.operators[node.index].code : 0
        code in (code"+", code"*", code"^") || continue
        is_spent(side) = is_round(tree[last(side)]) && real_value(tree[last(side)]) == (code != code"+")
        left, right = argument_spans(tree, root)
        kept = is_spent(right) ? left : code != code"^" && is_spent(left) ? right : nothing
        kept === nothing || return without_spent_effects(language, spliced(tree, span(tree, root), tree[kept]))
    end
    return tree
end

"""
Whether two constants have one effect, as in `a[site] * b`, and do not vary by different columns. All that the second
could gain is an odd distribution of the levels.
"""
function has_twin_effect(problem::Problem, tree::Tree)
    columns = level_column.(tree[constant_places(tree)])
    return with_fitter(problem, kept_sample(problem, problem.ranking_data, problem.criterion.loss)) do fitter
        linearize!(fitter, load!(fitter, as_parameters(tree))) || return false
        is_apart(i, j) = columns[i] != columns[j] && min(columns[i], columns[j]) > 0
        are_twins(i, j) = !is_apart(i, j) && abs(fitter.equations.gram[i, j]) > 1 - 1e-10
        return any(are_twins(i, j) for j in eachindex(columns) for i in 1:(j - 1))
    end
end
