"A random walk over systems that favours the more probable, with restarts from the weak form or from the front."
Base.@kwdef mutable struct SystemIsland <: Island
    "The system in hand, or an empty tree."
    tree::Tree = Node[]
    "The least nats since the restart, and how many more moves it gets without fewer."
    record::Float64 = Inf
    patience::Int = 0
    "Forms that were fitted since the restart."
    const tried::Set{UInt} = Set{UInt}()
    debt::Float64 = 0.0
end

"Values enough for one island's first round to take a step's time. With more, fewer islands get further."
const VALUES_OF_A_TEAM = 8000

function system_team(problem::Problem, count::Int)
    affordable = VALUES_OF_A_TEAM ÷ effective_rows(problem)
    return Island[SystemIsland() for _ in 1:min(count, max(2(affordable ÷ 2), 4))]
end

function work!(island::SystemIsland, job::Job)
    (; criterion, language) = job.problem
    with_shooting(criterion::Trajectories, language, criterion.ranking) do shooting
        on_credit(island, job) do
            while !is_over(job)
                take_round!(island, job, shooting, criterion.ranking.start)
            end
        end
    end
end

"A course is not saved, so a round begins with a fit of the system in hand."
function take_round!(island::SystemIsland, job::Job, shooting::Shooting, start::Course)
    (; problem, rng), odds = job, settings(SystemSettings, job)
    current = island.patience > 0 ? fitted(job, shooting, island.tree, start) : restarted!(island, job, shooting, start)
    if current === nothing
        island.patience = 0
        return nothing
    end
    for _ in 1:(odds.moves_in_a_round)
        is_cut_short(job) && break
        disturbances = Float64[disturbance_freedom(current.fit.freedoms, state) for state in eachindex(problem.inputs)]
        state = weighted_index(rng, cumsum(sqrt.(disturbances .+ 1)))
        current = moved!(island, job, shooting, current, state)
        island.patience = current.nats < island.record - 0.5 ? full_patience(job) : island.patience - 1
        island.record = min(island.record, current.nats)
    end
    island.tree = current.fit.tree
    return nothing
end

full_patience(job::Job) = settings(SystemSettings, job).system_patience * cld(length(job.problem.inputs), 2)

"Begin from a system of the front, or from new equations for all states along the smoothed course or the best one."
function restarted!(island::SystemIsland, job::Job, shooting::Shooting, start::Course)
    (; problem, rng, archive), (; recording) = job, shooting.flow
    is_new, island.record, island.patience = isempty(island.tree), Inf, full_patience(job)
    empty!(island.tried)
    tree = island.tree = Node[constant(0.0) for _ in problem.inputs]
    if !isempty(archive) && !is_new && rand(rng) < settings(SystemSettings, job).restart_from_front
        member = rand(rng, Bool) ? archive[end] : rand(rng, archive)
        return fitted(job, shooting, released(problem.language, member.tree), start)
    end
    best = isempty(archive) || is_new || rand(rng) < 0.6 ? nothing : fitted(job, shooting, archive[end].tree, start)
    course = best !== nothing ? best.fit.course : rand(rng) < 0.65 ? start : unsmoothed(recording, start)
    for state in eachindex(problem.inputs)
        sums = first(weak_proposals(job, recording, course, formulas_of(problem, tree), state), 8)
        trees = filter!(!isnothing, [with_equation(problem, tree, state, formula) for formula in sums])
        isempty(trees) || (tree = trees[ceil(Int, rand(rng)^3 * end + eps())]::Tree)
        is_cut_short(job) && break
    end
    found = @something(fitted(job, shooting, tree, course, Inf, 0.0), return fitted(job, shooting, island.tree, start))
    return offered!(job, shooting, simplified(job, shooting, found))
end

"The tree with the numbers that were only snapped to round ones free again."
function released(language::Language, tree::Tree)
    is_snapped(i::Int) = is_round(tree[i]) && !(abs(real_value(tree[i])) in (0, 1)) && !is_exponent(language, tree, i)
    return Node[is_snapped(i) ? constant(1.0001real_value(node)) : node for (i, node) in enumerate(tree)]
end

function proposals(job::Job, shooting::Shooting, current::Candidate, state::Int)
    (; problem, rng, archive), (; fit) = job, current
    kind = weighted_choice(rng, settings(SystemSettings, job).system_move_odds)
    kind == 1 && return weak_proposals(job, shooting.flow.recording, fit.course, formulas_of(problem, fit.tree), state)
    kind == 2 && return restatements(job, shooting, fit, state)
    donors = Tree[released(problem.language, member.tree) for member in reverse(last(archive, 3))]
    return Sum[formulas_of(problem, tree)[state] for tree in donors]
end

"The system to go on from, after trying some other equations for one state."
function moved!(island::SystemIsland, job::Job, shooting::Shooting, current::Candidate, state::Int)
    (; problem, rng), odds, tries = job, settings(SystemSettings, job), 0
    own_key = form_key(problem, current.fit.tree)
    push!(island.tried, own_key)
    best, bar = current, current.nats - odds.system_temperature * log(rand(rng))
    start = loosen!(copy(current.fit.course), shooting.flow.recording, state, odds.loosening)
    for formula in proposals(job, shooting, current, state)
        tries < odds.tried_sums && !is_cut_short(job) || break
        tree = with_equation(problem, current.fit.tree, state, formula)
        spend!(job, 1500.0 * length(current.fit.tree))
        tree !== nothing && is_new!(island, form_key(problem, tree)) || continue
        tries += 1
        worth_having = max(bar + HOPED_CUT_NATS, front_nats(job, tree))
        child = fitted(job, shooting, tree, start, worth_having, current.fit.stiffness)
        child === nothing && continue
        child = offered!(job, shooting, child.nats < bar + HOPED_CUT_NATS ? simplified(job, shooting, child) : child)
        if child.nats < bar && form_key(problem, child.fit.tree) != own_key
            best, bar = child, child.nats
        end
    end
    return best
end

"What cuts may save a system that is not quite good enough."
const HOPED_CUT_NATS = 8.0

function is_new!(island::SystemIsland, key::UInt)
    key in island.tried && return false
    push!(island.tried, key)
    return true
end

member_nats(problem::Problem, member::Member) = effective_rows(problem) / 2 * log(member.penalized_loss)

"The nats that a tree of this size must beat to get onto the front."
function front_nats(job::Job, tree::Tree)
    rival = simpler_member(job.archive, complexity(job.problem, tree))
    return rival === nothing ? Inf : member_nats(job.problem, rival)
end

"A system is proposed as a rival within so many nats of the best; and again in a known form, if it gains so many."
const RIVALLING_NATS, REFITTING_NATS = 4.0, 1.0

"Propose the candidate if it is news, and return it."
function offered!(job::Job, shooting::Shooting, candidate::Candidate)
    (; problem, archive), (; tree) = job, candidate.fit
    is_rival = !isempty(archive) && candidate.nats < member_nats(problem, archive[end]) + RIVALLING_NATS
    is_rival || candidate.nats < front_nats(job, tree) - REFITTING_NATS || return candidate
    is_same(member) = length(member.tree) == length(tree) && shape_hash(member.tree) == shape_hash(tree)
    is_known(member) = is_same(member) && member_nats(problem, member) < candidate.nats + REFITTING_NATS
    any(is_known, archive) || any(is_known, job.reserve) || propose!(job, snapped(job, shooting, candidate.fit))
    spend!(job, shooting)
    return candidate
end

function to_plain(language::Language, island::SystemIsland)
    (; tree, record, patience, tried, debt) = island
    return Dict{String,Any}(
        "kind" => "system", "tree" => to_plain(language, tree), "record" => record, "patience" => patience,
        "tried" => sort!([key % Int64 for key in tried]), "debt" => debt,
    )
end

function island_from_plain(::Val{:system}, problem::Problem, data::AbstractDict)
    tree = isempty(data["tree"]) ? Node[] : from_plain(problem.language, data["tree"])
    tried = Set{UInt}(key % UInt for key in data["tried"])
    return SystemIsland(tree, data["record"], data["patience"], tried, data["debt"])
end
