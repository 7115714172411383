# Exact answers beyond the bank: calls on its entries, found by a join. Entries that share a value on
# a row pass or fail that row together, so over few values two sets of n take about n steps, not n².

"Fewer tuples than this are tested one by one."
const FLAT_TUPLES = 128

"Tries every pattern of `calls` calls on the bank's entries, in order of cost."
mutable struct JoinIsland <: Island
    const calls::Int
    "The cost being tried, the bank's complete cost when it was begun, and the recipes done."
    cost::Int
    depth::Int
    done::Int
    "Work spent beyond earlier jobs' shares."
    debt::Float64
end

JoinIsland(calls::Int) = JoinIsland(calls, 0, 0, 0, 0.0)

function work!(island::JoinIsland, job::Job)
    return on_credit(() -> is_over(job) || match!(island, job, current_bank(job)), island, job)
end

function match!(island::JoinIsland, job::Job, bank::Bank)
    batch = thread_batch(job.problem)
    # A checkpoint from another version of Julia may have had a deeper bank.
    island.depth = min(island.depth, complete_cost(bank))
    while !is_over(job)
        key = (:joins, island.calls, island.cost, island.depth)
        recipes = shared(() -> join_recipes(island, bank), job.problem, key)::Vector{Recipe}
        if island.done < length(recipes)
            join!(job, bank, batch, recipes[island.done + 1])
            island.done += !has_passed(job.deadline)
        elseif island.cost < complete_cost(bank) + (is_full(bank) ? complete_cost(bank) + 4 : 2island.calls)
            island.cost, island.depth, island.done = island.cost + 1, complete_cost(bank), 0
        else
            return nothing
        end
    end
end

function join_recipes(island::JoinIsland, bank::Bank)
    (; cost, depth), language = island, bank.batch.language
    levels = bank.levels[1:depth]
    recipes = island.calls == 1 ? call_recipes(bank, levels, cost) : nested_recipes(bank, levels, cost)
    return recipes[sortperm([recipe_tuples(bank, recipe) for recipe in recipes])]
end

"The recipes of this cost for a call on a call that is itself too costly to be in `levels`."
function nested_recipes(bank::Bank, levels::Vector{Entries}, cost::Int)
    language, recipes = bank.batch.language, Recipe[]
    for inner_cost in (length(levels) + 1):(cost - 1), inner in call_recipes(bank, levels, inner_cost)
        for (position, operator) in enumerate(language.operators),
            place in 1:(commutes(bank, levels, position) ? 1 : operator.arity)

            holes = length(inner.costs) + operator.arity - 1
            holes <= 5 || continue
            others = variable.((length(inner.costs) + 1):holes)
            pattern = Node[others[1:(place - 1)]; inner.pattern; others[place:end]; call(language, position)]
            for costs in cost_splits(levels, operator.arity - 1, cost - 1 - inner_cost)
                push!(recipes, Recipe(pattern, [inner.costs; costs]))
            end
        end
    end
    return recipes
end

"One search for the fillings of a pattern that are right on every probe row."
struct Join
    job::Job
    bank::Bank
    batch::Batch
    pattern::Tree
    "The most that the complexities of a filling's entries may sum to."
    room::Float64
    "The job's work at which to give up."
    last_work::Float64
end

function join!(job::Job, bank::Bank, batch::Batch, recipe::Recipe)
    (; problem), sets = job, bank.levels[recipe.costs]
    spend!(job, joining_work(sum(length, sets)))
    any(isempty, sets) && return nothing
    limit = useful_size(job) - (useful_size(job) < problem.rules.maxsize)
    space = room(problem, limit) - sum(node -> (node.kind == CALL) * complexity(problem.rules, node), recipe.pattern)
    least = [minimum(entry -> bank.sizes[entry], set) for set in sets]
    sum(least) <= space || return nothing
    sets = [filter(entry -> bank.sizes[entry] - own + sum(least) <= space, set) for (set, own) in zip(sets, least)]
    return descend!(Join(job, bank, batch, recipe.pattern, space, job.work - bank.limits.join_work), sets, 1)
end

function is_over(join::Join)
    (; job) = join
    spend!(job, join.batch)
    return job.work < join.last_work || is_cut_short(job)
end

"The loss of each filling of the batch on a probe row."
function probe_losses!(batch::Batch, job::Job, bank::Bank, pattern::Tree, row::Int)
    return losses!(batch, evaluate!(batch, pattern, bank.values[row], row), job, bank.probes, row)
end

# One row's rounding may be well above the mean.
is_right(problem::Problem, loss::Float64) = loss <= problem.floor.perfect + 1000problem.floor.rounding

"Go on with the tuples from `sets`, all of which are right on the rows before `row`."
function descend!(join::Join, sets::Vector{Entries}, row::Int)
    (; job, bank, batch) = join
    if row > probe_count(bank)
        for offset in 0:BATCH_SIZE:(Int(min(tuple_count(sets), 1e5)) - 1)
            is_over(join) || finish!(join, load_tuples!(batch, sets, offset), length(sets), row)
        end
        return nothing
    end
    groups = reset!(batch, length(sets), 0).groups[1:length(sets)]
    foreach((own, set) -> spend!(job, group!(own, bank.keys[row], set)), groups, sets)
    firsts = [group.firsts for group in groups]
    tuple_count(firsts) * length(join.pattern) * batch.value_work < 2bank.limits.join_work || return nothing
    right = right_tuples(join, firsts, row)
    isempty(right) || descend_groups!(join, map(members, groups, sets), right, row + 1)
    return nothing
end

"The offsets, in the product of `sets`, of the tuples that are right on a row."
function right_tuples(join::Join, sets::Vector{Entries}, row::Int)
    (; job, bank, batch), right = join, Int[]
    for offset in 0:BATCH_SIZE:(Int(tuple_count(sets)) - 1)
        (is_over(join) || length(right) > 1_000_000) && break
        losses = probe_losses!(load_tuples!(batch, sets, offset), job, bank, join.pattern, row)
        for i in 1:(batch.count)
            is_right(job.problem, losses[i]) && push!(right, offset + i - 1)
        end
    end
    return right
end

"Descend into the tuples of groups at `offsets`. Small ones are pooled, and tested together."
function descend_groups!(join::Join, groups::Vector{Vector{Entries}}, offsets::Vector{Int}, row::Int)
    (; job, batch), holes, pooled = join, length(groups), 0
    spend!(job, sum(own -> splitting_work(length(own), sum(length, own)), groups))
    sets = Vector{Entries}(undef, holes)
    for offset in offsets
        for (hole, own) in enumerate(groups)
            offset, place = divrem(offset, length(own))
            sets[hole] = own[place + 1]
        end
        count = tuple_count(sets)
        if count > FLAT_TUPLES || pooled + count > BATCH_SIZE
            pooled > 0 && finish!(join, batch, holes, row)
            pooled = 0
            is_over(join) && return nothing
        end
        if count > FLAT_TUPLES
            descend!(join, sets, row)
        else
            pooled = load_tuples!(batch, sets, 0, pooled).count
        end
    end
    pooled > 0 && finish!(join, batch, holes, row)
    return nothing
end

"Test the batch's fillings on the rows from `first_row`, and propose those that pass."
function finish!(join::Join, batch::Batch, holes::Int, first_row::Int)
    (; job, bank, pattern) = join
    keep_fillings!(i -> filling_size(bank, batch, holes, i) <= join.room, batch, holes)
    for row in first_row:probe_count(bank)
        batch.count == 0 && break
        losses = probe_losses!(batch, job, bank, pattern, row)
        keep_fillings!(i -> is_right(job.problem, losses[i]), batch, holes)
    end
    for i in 1:(batch.count)
        spend!(job, RECIPE_WORK)
        is_over(join) || propose!(job, fold_constants(job, filled(bank, pattern, batch, i)))
    end
end

function to_plain(::Language, island::JoinIsland)
    (; calls, cost, depth, done, debt) = island
    return Dict{String,Any}(
        "kind" => "matching", "calls" => calls, "cost" => cost, "depth" => depth, "done" => done, "debt" => debt,
    )
end

function island_from_plain(::Val{:matching}, ::Problem, data::AbstractDict)
    return JoinIsland(data["calls"], data["cost"], data["depth"], data["done"], data["debt"])
end
