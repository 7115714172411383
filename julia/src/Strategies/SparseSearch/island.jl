"""
Iterated local search over formulas. Each restart begins with forward selection and goes on by edits
until it stalls. An island that `edits_front` never restarts, and takes its formulas from the front.
"""
mutable struct SparseIsland <: Island
    const edits_front::Bool
    restart::Restart
    const population::Population
    "Structures already tried since the restart."
    const tried::Set{UInt}
    debt::Float64
end

function SparseIsland(number::Int, edits_front::Bool)
    return SparseIsland(edits_front, Restart(; number, patience=0), Population(), Set(), 0.0)
end

function work!(island::SparseIsland, job::Job)
    # Once the law is found, little is left but to shorten it and to fill in the front below it.
    was_exact = has_exact(job)
    if was_exact && !island.edits_front
        job.work *= priors(job.problem).work_after_exact
    end
    on_credit(island, job) do
        island.edits_front && island.restart.number == 1 && seeks_weak_terms(job) && add_weak_terms!(job)
        while !is_over(job) && has_exact(job) == was_exact
            inherited = island.edits_front ? follow_front!(island, job) : restart_if_stalled!(island, job)
            (; level, weighting, mask) = island.restart
            with_workspace(job.problem, job.rng, level, weighting; job.step, mask, job.deadline) do space
                local_search!(island, space, job, inherited, was_exact)
            end
        end
    end
end

function local_search!(island::SparseIsland, space::Workspace, job::Job, inherited::Vector{Sum}, was_exact::Bool)
    (; population, restart), odds = island, move_odds(job.problem)
    foreach(formula -> consider!(island, space, formula), inherited)
    isempty(population) && seed_population!(island, space)
    spend!(job, space.fitter)
    is_solved() = !was_exact && is_at_floor(space, least_loss(population, job.problem.rules.maxsize))
    can_edit() = !is_over(job) && (island.edits_front || restart.patience > 0) && !isempty(population)
    if can_edit() && !is_solved()
        favour_used_columns!(space, population)
    end
    while can_edit()
        edit!(island, space, odds)
        spend!(job, space.fitter)
        is_solved() && break
    end
    submit!(island, space, job)
    if isempty(population) || is_solved()
        restart.patience = 0
    end
end

function restart!(island::SparseIsland, restart::Restart)
    island.restart = restart
    empty!(island.population)
    empty!(island.tried)
    return nothing
end

"The formulas that are new on the front, on more rows if that has levelled off."
function follow_front!(island::SparseIsland, job::Job)
    level = is_noise_limited(job) ? top_level(job.problem) : 1
    weighting = has_hidden_errors(job) ? OWN_SCALE : AS_GIVEN
    if (level, weighting) != (island.restart.level, island.restart.weighting)
        restart!(island, Restart(; island.restart.number, priors(job.problem).patience, level, weighting))
    end
    arrivals = filter(member -> is_new!(island, tree_hash(member.tree)), job.archive)
    return Sum[formula_of(operator_set(job.problem), member.tree) for member in arrivals]
end

"Restart if that is due, and return the formulas that go on to more rows."
function restart_if_stalled!(island::SparseIsland, job::Job)
    island.restart.patience > 0 && return Sum[]
    (; population), next, slack = island, next_restart(job, island.restart), priors(job.problem).climbing_slack
    climbs = next.level > island.restart.level
    inherited = Sum[c.formula for c in population if climbs && c.loss <= slack * least_loss(population, c.size)]
    restart!(island, next)
    return inherited
end

function seed_population!(island::SparseIsland, space::Workspace)
    (; number) = island.restart
    consider!(island, space, [term(sum(sample_of(space).data.y) / row_count(space))])
    has_prefactor = number > length(space.priors.families) && chance(space, space.priors.known_prefactor)
    known = has_prefactor ? likely_prefactor(space) : term(1)
    return explain(formula -> consider!(island, space, formula), space, known, number)
end

const MOST_TRIED = 1024

function is_new!(island::SparseIsland, key::UInt)
    length(island.tried) >= MOST_TRIED && empty!(island.tried)
    key in island.tried && return false
    push!(island.tried, key)
    return true
end

"For this job, draw more often the columns of a few of the island's better formulas."
function favour_used_columns!(space::Workspace, population::Population)
    (; column_donors, donated_share), weights = space.priors, copy(column_weights(space.problem))
    boost = donated_share * sum(weights) / column_donors
    for _ in 1:column_donors, j in used_columns(select(space, population).formula)
        weights[j] += boost
    end
    return cumsum!(space.column_odds, weights)
end

function edit!(island::SparseIsland, space::Workspace, odds::Vector{Float64})
    (; priors), parent = space, select(space, island.population)
    formula = clone(parent.formula)
    island.restart.patience -= 1
    spend!(space, EDIT_WORK)
    if chance(space, priors.refit_family)
        known = chance(space, priors.refit_by_prefactor) ? likely_prefactor(space) : separable_part(space, formula)
        return explain(found -> consider!(island, space, found), space, known, random_family(space.rng, space.problem))
    end
    chance(space, priors.release_all) && release!(formula)
    must_shrink = parent.size > space.problem.rules.maxsize || is_at_floor(space, parent.loss)
    if must_shrink || chance(space, priors.shrink_first)
        (chance(space, priors.shrink_by_deleting) ? delete_part! : rewrite!)(space, formula) || return nothing
        isempty(normalize!(space.ops, formula)) && return nothing
        chance(space, priors.shrink_only) && return consider!(island, space, formula, parent)
    end
    moved = if chance(space, priors.crossover)
        crossover!(space, formula, select(space, island.population).formula)
    else
        random_move!(space, formula, odds)
    end
    moved && consider!(island, space, formula, parent)
    return nothing
end

"Fit and prune a formula, and keep the stages of it that earn a place."
function consider!(island::SparseIsland, space::Workspace, formula::Sum, parent::Union{Nothing,Candidate}=nothing)
    (; priors) = space
    normalize!(space.ops, formula)
    spend!(space, normalizing_work(rough_size(formula)))
    is_repeat = parent !== nothing && !is_new!(island, hash(parent.loss, sum_key(formula, false)))
    is_repeat && chance(space, priors.skip_repeat) && return nothing
    rival = parent === nothing ? Inf : least_loss(island.population, min(parent.size, rough_size(formula) - 4))
    price = log_uniform(space, priors.pruning_price...)
    fit_and_prune!(space, formula, priors.child_slack * rival, price) do fitted, loss
        keep_if_worthy!(island, space, fitted, loss)
    end
end

function keep_if_worthy!(island::SparseIsland, space::Workspace, formula::Sum, loss::Float64)
    (; population, restart), rough = island, rough_size(formula)
    allowance = min(restart.allowance, size_allowance(space.problem))
    # Writing a formula out is slow, so the hopeless ones go by their rough size.
    rough <= 2allowance && loss < 30least_loss(population, rough ÷ 2) || return nothing
    size = written_size(space, formula, !island.edits_front && isodd(restart.number))
    size === nothing && return nothing
    # Enough constants fit a few rows exactly, and shortening such a formula is slow and futile.
    is_law = is_at_floor(space, loss) && 2length(space.program.slots) <= row_count(space)
    if is_law && loss < least_loss(population, size)
        formula, size = shortened(space, formula, size, restart.weighting == OWN_SCALE ? OWN_SCALE : AS_GIVEN)
    end
    candidate = Candidate(formula, size, is_at_floor(space, loss) ? loss : priced_loss(space, formula, size, loss))
    if size <= allowance && enter!(population, candidate, space.priors.most_betters)
        note_progress!(restart, candidate, space.priors)
    end
    return nothing
end

"""
The loss, made worse as far as the formula's price is above the usual for its size. On few rows, odd forms that fit
the noise would otherwise crowd out the law.
"""
function priced_loss(space::Workspace, formula::Sum, size::Int, loss::Float64)
    (; priors, bill, problem) = space
    nats = formula_price!(bill, formula, problem.inputs[1]) + priors.constant_price * length(bill.terms)
    priced = loss * exp(2priors.price_weight * (nats - priors.usual_node_price * size) / (row_count(space) + 4))
    return max(priced, nextfloat(floored_excess(sample_of(space), -Inf)))
end
