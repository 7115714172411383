# Wald tests of the terms of a linearized tree.

value_of(space::Workspace, unknown::Unknown) = unknown.effect ? 1.0 : real_value(space.tree[unknown.place])

"The nats that it would cost to make each unknown 0. A pooled value takes no node of its own, and so stays."
function dropping_costs(space::Workspace)
    return map(enumerate(space.unknowns)) do (j, unknown)
        is_pooled = is_by_level(space.tree[unknown.place]) && !unknown.effect
        return is_pooled ? Inf : space.worth * value_of(space, unknown)^2 / sum(abs2, view(space.spread, j, :))
    end
end

"The linearized tree without unknown `j`, and with the others moved to make up for it."
function without(space::Workspace, job::Job, j::Int)
    (; spread, ops), (; place, effect) = space, space.unknowns[j]
    covariances = spread * spread[j, :]
    tree = stepped(space, -value_of(space, space.unknowns[j]) .* covariances ./ covariances[j])
    tree[place] = only(number(ops, effect ? real_value(tree[place]) : 0.0))
    return tidied(job, ops, tree)
end

"Only so many of the cheapest unknowns are taken out, to see how many nodes each saves."
const TRIED_DROPS = 4

"The linearized tree without the term that gains least for its nodes, if that is under `price`; or `nothing`."
function pruned(space::Workspace, job::Job, price::Float64)
    costs, size, best = dropping_costs(space), complexity(space.problem, space.tree), nothing
    for j in first(sortperm(costs), TRIED_DROPS)
        costs[j] < MOST_SAVED_NODES * price || break
        tree = without(space, job, j)
        # Offsets have a price of their own, which goes with them.
        saved = size - complexity(space.problem, tree) + space.unknowns[j].effect
        if costs[j] < price * saved
            best, price = tree, costs[j] / saved
        end
    end
    return best
end

const MOST_SAVED_NODES = 16

"The linearized tree without a term at random: a weak one, or any that a sum has."
function thinned(space::Workspace, job::Job)
    (; ops, tree), costs = space, dropping_costs(space)
    sums = filter(root -> is_sum(ops, tree[root]), site_roots(ops, tree))
    if !isempty(sums) && rand(job.rng) < 0.3
        root = first(rand(job.rng, summands(ops, tree, rand(job.rng, sums))))
        return tidied(job, ops, spliced(tree, span(tree, root), number(ops, 0.0)))
    end
    any(isfinite, costs) || return tree
    return without(space, job, argmin(j -> costs[j], rand(job.rng, findall(isfinite, costs), 2)))
end
