"An island with a front and a reserve of its own, on the screening rows. Between jobs their trees hold no offsets."
Base.@kwdef mutable struct LevelIsland <: Island
    archive::Archive = Archive()
    reserve::Vector{Member} = Member[]
    tried::Set{UInt} = Set{UInt}()
    debt::Float64 = 0.0
end

const MOST_TRIED, MOVE_WORK = 2048, 5000

"Making views and fits takes this much longer than their counted work."
const OVERHEAD = 1.5

function is_new!(island::LevelIsland, key::UInt)
    length(island.tried) >= MOST_TRIED && empty!(island.tried)
    return !(key in island.tried) && !isempty(push!(island.tried, key))
end

members_of(job::Job) = unique(member -> shape_hash(member.tree), [job.archive; job.reserve])

function work!(island::LevelIsland, job::Job)
    on_credit(island, job) do
        is_over(job) && return
        work = job.work / OVERHEAD
        own = Job(screening_problem(job.problem), job.rng; island.archive, job.deadline, job.max_evaluations, work)
        append!(own.reserve, island.reserve)
        for (; tree) in job.archive
            is_new!(island, ~shape_hash(tree)) && !is_cut_short(own) && propose_fitted!(own, tree)
        end
        known = members_of(own)
        while !is_over(own)
            is_viewing = isempty(own.archive) || rand(own.rng) < settings(LevelSettings, own).search_view
            is_viewing || job.step == 0 ? try_view!(island, own) : try_neighbour!(island, own)
            spend!(own, MOVE_WORK)
        end
        spend!(job, OVERHEAD * (work - own.work), own.evaluations)
        submit!(island, job, own, filter(!in(known), members_of(own)))
        island.archive, island.reserve = without_offsets.(own.archive), without_offsets.(own.reserve)
    end
end

function without_offsets(member::Member)
    bare(node::Node, c::ByLevel) = with_value(node, ByLevel(c.column, c.pooled, c.spread, Float64[]))
    tree = Node[is_by_level(node) ? bare(node, node.value::ByLevel) : node for node in member.tree]
    return Member(tree, member.complexity, member.loss, member.penalized_loss)
end

function propose_fitted!(job::Job, tree::Tree)
    return propose!(job, without_spent_effects(job.problem.language, optimize_constants(job, tree)))
end

function select(job::Job)
    contenders = rand(job.rng, [job.archive; job.reserve], rand(job.rng, settings(LevelSettings, job).level_tournament))
    return argmin(member -> (member.penalized_loss, member.complexity), contenders).tree
end

function try_view!(island::LevelIsland, job::Job)
    (; problem, rng), odds = job, settings(LevelSettings, job)
    parent = isempty(job.archive) ? Node[] : select(job)
    kind, column = weighted_choice(rng, odds.view_odds), random_category(job, parent)
    is_aligned = kind == 3 && varies_by_level(parent)
    view = kind == 1 || is_aligned ? nothing : level_view(problem, rng, column)
    view = is_aligned ? aligned_view(problem, roughly_fitted(job, parent)) : view
    guesses = is_aligned ? [pooled(problem.language, parent)] : Tree[]
    forms = forms_in(job, something(view, pooled_view(problem)), guesses, is_aligned && rand(rng) < odds.edit_aligned)
    is_untried(form::Tree) = is_new!(island, hash(column, form_key(problem, form)))
    for form in Iterators.take(Iterators.filter(is_untried, forms), odds.forms_of_a_view)
        try_tree!(job, all_varying(problem.language, form, column))
    end
end

function try_neighbour!(island::LevelIsland, job::Job)
    tree = random_neighbour(job, select(job))
    return tree !== nothing && is_new!(island, shape_hash(tree)) && try_tree!(job, tree)
end

"Choose which of a tree's effects stay, and propose it if it stands a chance."
function try_tree!(job::Job, given::Tree)
    (; problem) = job
    length(given) <= problem.rules.maxsize && !is_cut_short(job) || return false
    pruned = without_weak_effects(job, given, settings(LevelSettings, job).least_effect_gain)
    pruned === nothing && return false
    tree = without_spent_effects(problem.language, pruned)
    has_twin_effect(problem, tree) && return false
    bar = admission_threshold(job.archive, problem, complexity(problem, tree))
    is_in_reach = !varies_by_level(tree) || score!(job, tree) < bar
    return bar > -Inf && is_in_reach && propose_fitted!(job, tree)
end

"Propose an island's new members on the ranking rows, where more levels may show more effects."
function submit!(island::LevelIsland, job::Job, own::Job, members::Vector{Member})
    isempty(members) && return nothing
    (; problem), nats = job, settings(LevelSettings, job).rechoosing_nats
    bar = worsened(own.problem, own.archive[end].penalized_loss, nats)
    for (; tree, penalized_loss) in sort(members; by=member -> member.penalized_loss)
        push!(island.tried, ~shape_hash(tree))
        if own.problem === problem
            propose!(job, tree)
        elseif !is_cut_short(job) || isempty(job.archive)
            is_close = penalized_loss <= bar
            is_close && try_tree!(job, all_varying(problem.language, tree, random_category(job, tree)))
            is_on_front = any(member -> member.tree === tree, own.archive)
            (is_close || is_on_front) && propose_fitted!(job, tree)
        end
    end
end

function to_plain(language::Language, island::LevelIsland)
    return Dict{String,Any}(
        "kind" => "levels", "archive" => to_plain(language, island.archive),
        "reserve" => to_plain(language, island.reserve),
        "tried" => sort!([key % Int64 for key in island.tried]), "debt" => island.debt,
    )
end

function island_from_plain(::Val{:levels}, problem::Problem, data::AbstractDict)
    members(key::String) = members_from_plain(problem.language, data[key])
    tried = Set{UInt}(key % UInt for key in data["tried"])
    return LevelIsland(members("archive"), members("reserve"), tried, data["debt"])
end
