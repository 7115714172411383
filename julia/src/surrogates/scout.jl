"""
An island that searches a surrogate for one hole, and tries what it finds under the true loss. It
then keeps a good find and turns to the next hole, as in backfitting.
"""
Base.@kwdef mutable struct Scout <: Island
    "The candidate in hand, or an empty tree. It may be too large to be an answer."
    base::Tree = Node[]
    hole::Int = 0
    search::Union{Nothing,Search} = nothing
    debt::Float64 = 0.0
end

function work!(scout::Scout, job::Job)
    on_credit(scout, job) do
        while !is_over(job)
            scout.search === nothing ? take_next_hole!(scout, job) : advance!(scout, job, scout.search)
        end
    end
end

with_hole(base::Tree, hole::Int, part::Tree) = spliced(base, tree_spans(base)[hole], part)

function take_next_hole!(scout::Scout, job::Job)
    (; problem, rng, archive), holes = job, open_holes(job.problem)
    if isempty(scout.base) || rand(rng) < 0.1
        scout.base = isempty(archive) ? random_candidate(job, 3) : rand(rng, archive).tree
        scout.hole = rand(rng, holes)
    end
    scout.hole = holes[something(findfirst(>(scout.hole), holes), 1)]
    spend!(job, 2NEWTON_STEPS * prediction_work(problem, scout.base, POLISH_ROWS))
    inner = surrogate(problem, scout.base, scout.hole)
    inner === nothing && return scout.base = Node[]
    explorer = Explorer(rand(rng, eachindex(FAMILIES)), rand(rng) < 0.2)
    scout.search = Search(inner, rand(rng, UInt64), Island[explorer], [scout.base[tree_spans(scout.base)[scout.hole]]])
    return nothing
end

"Take one step on the surrogate, and try its new equations."
function advance!(scout::Scout, job::Job, search::Search)
    known = copy(search.archive)
    step!(search, job.deadline)
    spend!(job, search.problem.effort * ITERATION_WORK)
    for member in reverse(search.archive)
        (member in known && search.steps > 1) || try_find!(job, with_hole(scout.base, scout.hole, member.tree))
    end
    # Only with other holes or parameters does the surrogate get better by starting again.
    is_done = rand(job.rng) < (is_one_tree(job.problem) ? 0.04 : 0.25) || is_settled(search)
    is_done && !isempty(search.archive) || return nothing
    price, floor = 0.02 * 10^rand(job.rng), search.problem.rounding_loss
    kept = argmin(member -> log(member.loss + floor) + price * member.complexity, search.archive)
    scout.base, scout.search = fitted_jointly(job, with_hole(scout.base, scout.hole, kept.tree)), nothing
    return nothing
end

"The surrogate fits the constants of one hole. This fits those of all, and the parameters, together."
function fitted_jointly(job::Job, tree::Tree)
    has_predictions(job.problem) && !is_one_tree(job.problem) || return tree
    return least_squares(job, Targets(fixed_cases(job.problem)), tree; iterations=8, tolerance=0.02)
end

function try_find!(job::Job, find::Tree)
    size = complexity(job.problem, find)
    obeys_rules(job.problem, find, size) && merit_to_beat(job.archive, job.problem, size) > -Inf || return nothing
    is_cut_short(job) && return nothing
    tree = fitted_jointly(job, find)
    loss = score!(job, tree)
    stands_a_chance(job, tree, loss) || return nothing
    shorter = is_one_tree(job.problem) ? tree : without_needless_constants(job, tree, loss)
    shorter === tree || propose!(job, polished(job, shorter))
    stands_a_chance(job, tree, loss) && (propose!(job, polished(job, tree)) || propose!(job, tree, loss))
    return nothing
end

"The true loss has its own best constants, which are worth looking for only near the front."
function stands_a_chance(job::Job, tree::Tree, loss::Float64)
    (; problem, archive) = job
    bar = merit_to_beat(archive, problem, complexity(problem, tree))
    bar > -Inf || return false
    handicap = fits_data(problem) && !is_exact(problem, loss) ? luck(problem, tree) : 1.0
    return loss + (handicap - 1) * excess(problem, loss) < bar + excess(problem, bar) / 10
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
        tried <= loss + excess(job.problem, loss) / 20 + job.problem.rounding_loss &&
            return without_needless_constants(job, shorter, tried)
    end
    return tree
end

function to_plain(language::Language, scout::Scout)
    (; base, hole, search, debt) = scout
    return Dict{String,Any}(
        "kind" => "scout", "base" => to_plain(language, base), "hole" => hole, "debt" => debt,
        "search" => search === nothing ? nothing : snapshot(search),
    )
end

function island_from_plain(::Val{:scout}, problem::Problem, data::AbstractDict)
    scout = Scout(; hole=data["hole"], debt=data["debt"])
    # A warm start may bring a loss that has no surrogate.
    !isempty(data["base"]) && scout.hole in open_holes(problem) || return scout
    scout.base = from_plain(problem.language, data["base"])
    inner = data["search"] === nothing ? nothing : surrogate(problem, scout.base, scout.hole)
    inner === nothing || (scout.search = restore(inner, data["search"]))
    return scout
end
