# Constants that hold no real numbers are tuned through the hooks `mutate` and `sample`.

"Now and then, the constant at another magnitude: no descent would get it there through a sine."
function rescaled_at_times(job::Job, node::Node)
    has_scalars(job.problem) && rand(job.rng) < 0.25 || return node
    factor = exp10(2.5rand(job.rng) - 1.2)
    return map_scalars(x -> factor * x, job.problem.language, [node])[1]
end

"A constant or parameter with a nearby value, or at times a new one."
function changed_value(job::Job, node::Node)
    (; sample, mutate), (; rng) = job.problem.language.domain, job
    is_new = sample !== nothing && (mutate === nothing || rand(rng) < 0.3)
    is_new && return rescaled_at_times(job, with_value(node, sample(rng)))
    return mutate === nothing ? node : with_value(node, mutate(rng, node.value, rand(rng)))
end

"The tree after a climb through the values that `mutate` and `sample` give for one constant at a time."
function hill_climb(job::Job, @nospecialize(scorer::Scorer), tree::Tree; tries::Int=24)
    least = score!(job, tree, Inf, scorer)
    for position in shuffle!(job.rng, findall(has_value, tree))[1:min(end, 4)]
        tried, failures = Set{UInt}([tree_hash(tree)]), 0
        while (failures += 1) <= tries && !is_cut_short(job) && !is_exact(job.problem, least)
            trial = spliced(tree, position:position, [changed_value(job, tree[position])])
            spend!(job, 200)
            tree_hash(trial) in tried && continue
            push!(tried, tree_hash(trial))
            loss = score!(job, trial, least, scorer)
            loss < least && length(tried) < 20tries && (failures = 0)
            loss <= least && ((tree, least) = (trial, loss))
        end
    end
    return tree
end

"A real-valued tree with its constants fitted to the ranking rows, and snapped."
function refined(job::Job, tree::Tree)
    return with_fitter(job.problem, ranking_sample(job.problem)) do fitter
        result = refined(job.problem, fitter, tree)
        spend!(job, fitter)
        return result
    end
end
