# Constants that hold no real numbers are tuned through the hooks `mutate` and `sample`.

const RESCALING_CHANCE, RESCALING_DECADES = 0.25, 2.5
const REDRAWING_CHANCE = 0.3
"Tries without a gain after which a constant is left, and how many constants one climb takes."
const CLIMBING_PATIENCE, CLIMBED_CONSTANTS = 24, 4
const MUTATION_WORK = 200

"Now and then, the constant at another magnitude: no descent would get it there through a sine."
function rescaled_at_times(job::Job, node::Node)
    has_scalars(job.problem) && rand(job.rng) < RESCALING_CHANCE || return node
    factor = exp10(RESCALING_DECADES * (rand(job.rng) - 0.48))
    return map_scalars(x -> factor * x, job.problem.language, [node])[1]
end

"A constant or parameter with a nearby value, or at times a new one."
function changed_value(job::Job, node::Node)
    (; sample, mutate), (; rng) = job.problem.language.domain, job
    is_new = sample !== nothing && (mutate === nothing || rand(rng) < REDRAWING_CHANCE)
    is_new && return rescaled_at_times(job, with_value(node, sample(rng)))
    return mutate === nothing ? node : with_value(node, mutate(rng, node.value, rand(rng)))
end

"The tree after a climb through the values that `mutate` and `sample` give for one constant at a time."
function hill_climb(job::Job, @nospecialize(scorer::Scorer), tree::Tree)
    least = score!(job, tree, Inf, scorer)
    for position in shuffle!(job.rng, findall(has_value, tree))[1:min(end, CLIMBED_CONSTANTS)]
        tried, failures = Set{UInt}([tree_hash(tree)]), 0
        while failures < CLIMBING_PATIENCE && !is_cut_short(job) && !is_within_rounding(job.problem, least)
            trial, failures = spliced(tree, position:position, [changed_value(job, tree[position])]), failures + 1
            spend!(job, MUTATION_WORK)
            tree_hash(trial) in tried && continue
            push!(tried, tree_hash(trial))
            loss = score!(job, trial, least, scorer)
            if loss < least && length(tried) < 20CLIMBING_PATIENCE
                failures = 0
            end
            if loss <= least
                tree, least = trial, loss
            end
        end
    end
    return tree
end
