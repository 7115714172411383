"""
An island that searches a surrogate for one hole, and tries what it finds under the true loss. It
then keeps a good find and turns to the next hole, as in backfitting.
"""
Base.@kwdef mutable struct BackfittingIsland <: Island
    "The candidate in hand, or an empty tree. It may be too large to be an answer."
    base::Tree = Node[]
    hole::Int = 0
    search::Union{Nothing,SearchState} = nothing
    debt::Float64 = 0.0
end

function work!(island::BackfittingIsland, job::Job)
    on_credit(island, job) do
        while !is_over(job)
            island.search === nothing ? take_next_hole!(island, job) : advance!(island, job, island.search)
        end
    end
end

with_hole(base::Tree, hole::Int, part::Tree) = spliced(base, tree_spans(base)[hole], part)

function take_next_hole!(island::BackfittingIsland, job::Job)
    (; problem, rng, archive), holes, odds = job, open_holes(job.problem), settings(BackfittingSettings, job)
    if isempty(island.base) || rand(rng) < odds.change_base
        island.base = isempty(archive) ? random_candidate(job, 3) : rand(rng, archive).tree
        island.hole = rand(rng, holes)
    end
    island.hole = holes[something(findfirst(>(island.hole), holes), 1)]
    spend!(job, 2NEWTON_STEPS * prediction_work(problem, island.base, FITTING_ROWS))
    inner = surrogate(problem, island.base, island.hole)
    if inner === nothing
        island.base = Node[]
        return nothing
    end
    guesses = [as_guess(problem, inner, island.base[tree_spans(island.base)[island.hole]])]
    island.search = lone_search(job, inner, rand(rng) < odds.edit_front, guesses)
    return nothing
end

"Take one step on the surrogate, and try its new equations."
function advance!(island::BackfittingIsland, job::Job, search::SearchState)
    known, odds = copy(search.archive), settings(BackfittingSettings, job)
    function candidate(member::Member)
        part = as_part(job.problem, search.problem, member.tree)
        return part === nothing ? island.base : with_hole(island.base, island.hole, part)
    end
    step!(search, job.deadline)
    spend!(job, search.problem.effort * ITERATION_WORK)
    for member in reverse(search.archive)
        (member in known && search.steps > 1) || try_find!(job, candidate(member))
    end
    # Only with other holes or parameters does the surrogate get better by starting again.
    is_done = rand(job.rng) < odds.leave_surrogate[is_one_tree(job.problem) ? 1 : 2] || is_settled(search)
    is_done && !isempty(search.archive) || return nothing
    price, floor = odds.keeping_price * 10^rand(job.rng), search.problem.floor.rounding
    kept = argmin(member -> log(member.loss + floor) + price * member.complexity, search.archive)
    island.base, island.search = fitted_jointly(job, candidate(kept)), nothing
    return nothing
end

"The surrogate fits the constants of one hole. This fits those of all, and the parameters, together."
function fitted_jointly(job::Job, tree::Tree)
    job.problem.criterion isa Composite && !is_one_tree(job.problem) || return tree
    targets = Targets(Scorer(job.problem, leading_data(job.problem, MOST_CASES)))
    return least_squares(job, targets, tree; iterations=8, tolerance=0.02)
end

function try_find!(job::Job, find::Tree)
    size = complexity(job.problem, find)
    obeys_rules(job.problem, find, size) && admission_threshold(job.archive, job.problem, size) > -Inf || return nothing
    is_cut_short(job) && return nothing
    tree = fitted_jointly(job, find)
    loss = score!(job, tree)
    # The true loss has its own best constants, which are worth looking for only near the front.
    gain = settings(BackfittingSettings, job).true_loss_gain
    is_promising(job, tree, loss, gain) || return nothing
    shorter = is_one_tree(job.problem) ? tree : without_needless_constants(job, tree, loss)
    shorter === tree || propose!(job, optimize_constants(job, shorter))
    if is_promising(job, tree, loss, gain) && !propose!(job, optimize_constants(job, tree))
        propose!(job, tree, loss)
    end
    return nothing
end

"The tree without each factor or offset that another hole or a parameter can nearly take over."
function without_needless_constants(job::Job, tree::Tree, loss::Float64)
    for root in eachindex(tree)
        tree[root].arity == 2 && !is_cut_short(job) || continue
        left, right = argument_spans(tree, root)
        kept = tree[last(left)].kind == CONSTANT ? right : tree[last(right)].kind == CONSTANT ? left : nothing
        kept === nothing && continue
        shorter = fitted_jointly(job, spliced(tree, span(tree, root), tree[kept]))
        tried = score!(job, shorter)
        ceiling = penalized(job.problem, loss, 1 + settings(BackfittingSettings, job).needless_constant)
        tried <= ceiling + job.problem.floor.rounding && return without_needless_constants(job, shorter, tried)
    end
    return tree
end

function to_plain(language::Language, island::BackfittingIsland)
    (; base, hole, search, debt) = island
    return Dict{String,Any}(
        "kind" => "scout", "base" => to_plain(language, base), "hole" => hole, "debt" => debt,
        "search" => search === nothing ? nothing : snapshot(search),
    )
end

function island_from_plain(::Val{:scout}, problem::Problem, data::AbstractDict)
    island = BackfittingIsland(; hole=data["hole"], debt=data["debt"])
    # A warm start may bring a loss that has no surrogate.
    !isempty(data["base"]) && !(problem.criterion isa Casewise) && island.hole in open_holes(problem) || return island
    island.base = from_plain(problem.language, data["base"])
    inner = data["search"] === nothing ? nothing : surrogate(problem, island.base, island.hole)
    island.search = inner === nothing ? nothing : restore(inner, lone_team, data["search"])
    return island
end
