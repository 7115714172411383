"""
An island that lives many short lives. Each begins with algebra on a few rows and goes on by edits
until it stalls; one that has done well then moves up a tier, and any other starts again. A
`curator` never does: it edits the front itself, on the top tier.
"""
mutable struct Explorer <: Island
    const curator::Bool
    const pool::Pool
    "Structures already tried in this life."
    const tried::Set{UInt}
    "Counts lives, and so picks the family that each begins with."
    life::Int
    tier::Int
    relative::Bool
    "The best cost of this life, and how many more edits it gets without a better one."
    record::Float64
    patience::Int
    "Whether this life has come near the front."
    promising::Bool
end

Explorer(life::Int, curator::Bool) = Explorer(curator, Pool(), Set(), life, curator ? length(TIER_ROWS) : 1, false, Inf, 0, false)

const PATIENCE = 250
const RECORD_PRICE = 0.05

"Formulas may outgrow the limit for a while, since an exact one can often be cut down."
size_allowance(problem::Problem) = problem.rules.maxsize * 3 ÷ 2 + 4

function work!(island::Explorer, job::Job)
    problem = job.problem
    while !is_over(job)
        inherited = island.patience <= 0 && !island.curator ? next_life!(island, job) : Sum[]
        with_workshop(problem, job.rng, island.tier, island.relative) do shop
            bench = Bench(shop, job.step)
            foreach(formula -> consider!(island, bench, formula), inherited)
            island.curator && adopt_front!(island, bench, job)
            isempty(island.pool) && begin_life!(island, bench)
            stock!(bench, island.pool)
            spend!(job, shop.fitter)
            while !is_over(job) && (island.curator || island.patience > 0) && !isempty(island.pool)
                edit!(island, bench)
                spend!(job, shop.fitter)
            end
            submit!(island, shop, job)
            isempty(island.pool) && (island.patience = 0)
        end
    end
end

"Move up a tier and return the formulas to take along, or start again."
function next_life!(island::Explorer, job::Job)
    climbs = island.promising && tier_rows(job.problem, island.tier) < tier_rows(job.problem, length(TIER_ROWS))
    inherited = Sum[c.formula for c in island.pool if climbs && c.loss <= 1.3least_loss(island.pool, c.size)]
    island.tier = climbs ? island.tier + 1 : 1
    island.relative = !climbs && rand(job.rng, Bool)
    island.life += 1
    island.record, island.patience, island.promising = Inf, PATIENCE, false
    empty!(island.pool), empty!(island.tried)
    return inherited
end

function begin_life!(island::Explorer, bench::Bench)
    shop = bench.shop
    consider!(island, bench, [term(sum(sample_of(shop).data.y) / row_count(shop))])
    explain(formula -> consider!(island, bench, formula), bench, term(1), mod1(island.life, FAMILIES))
end

function adopt_front!(island::Explorer, bench::Bench, job::Job)
    for member in job.archive
        is_new!(island, tree_hash(member.tree)) && consider!(island, bench, formula_of(bench.shop.words, member.tree))
    end
end

function is_new!(island::Explorer, key::UInt)
    length(island.tried) >= 4096 && empty!(island.tried)
    return !(key in island.tried) && (push!(island.tried, key); true)
end

"Draw features for this job from the parts and columns of the island's better formulas."
function stock!(bench::Bench, pool::Pool)
    shop = bench.shop
    isempty(pool) && return nothing
    weights = copy(column_weights(shop.problem))
    boost = sum(weights) / 24
    for _ in 1:6
        formula = select(shop, pool).formula
        foreach(j -> weights[j] += boost, used_columns(formula))
        for f in all_factors(formula)
            f.origin == COLUMN || push!(bench.parts, varying_part(shop, f), [term(1, raised(f, 1.0))])
        end
        for t in all_terms(formula)
            is_constant(t) || push!(bench.parts, [Term(1, filter(f -> f.origin == COLUMN || chance(shop, 0.5), t.factors), false)])
        end
    end
    cumsum!(shop.column_odds, weights)
    return push!(bench.own_pages, random_page(shop, bench.parts, false, 96), random_page(shop, bench.parts, true, 48))
end

function edit!(island::Explorer, bench::Bench)
    shop = bench.shop
    parent = select(shop, island.pool)
    formula = clone(parent.formula)
    island.patience -= 1
    spend!(shop, 3000)
    if chance(shop, 0.01)
        t = rand(shop.rng, formula)
        known = Term(1, filter(f -> chance(shop, f.origin == COLUMN ? 0.8 : 0.3), length(formula) == 1 ? t.factors : Factor[]), false)
        return explain(found -> consider!(island, bench, found), bench, known, rand(shop.rng, 1:FAMILIES))
    end
    chance(shop, 0.5) && release!(formula)
    if parent.size > shop.problem.rules.maxsize || is_exact(sample_of(shop), parent.loss) || chance(shop, 0.1)
        (chance(shop, 0.5) ? delete_part!(bench, formula) : rewrite!(shop, formula)) || return nothing
        isempty(normalise!(shop.words, formula)) && return nothing
        chance(shop, 0.6) && return consider!(island, bench, formula, parent)
    end
    donor = select(shop, island.pool).formula
    moved = chance(shop, 0.06) ? cross!(bench, formula, donor) :
            MOVE_FUNCTIONS[weighted_index(shop.rng, MOVE_ODDS)](bench, formula)::Bool
    moved && consider!(island, bench, formula, parent)
    return nothing
end

"Fit and tidy a formula, and keep the stages of it that earn a place."
function consider!(island::Explorer, bench::Bench, formula::Sum, parent::Union{Nothing,Candidate}=nothing)
    shop, pool = bench.shop, island.pool
    (; problem, words) = shop
    normalise!(words, formula)
    spend!(shop, 150rough_size(formula))
    if parent !== nothing
        is_new!(island, hash(parent.loss, sum_key(formula, false))) || chance(shop, 0.1) || return nothing
    end
    bar = parent === nothing ? Inf : 1.5least_loss(pool, min(parent.size, rough_size(formula) - 4))
    fit_and_tidy!(shop, formula, bar, log_uniform(shop, 0.005, 0.15)) do fitted, loss
        size = rough_size(fitted)
        size <= 2size_allowance(problem) && loss < 30least_loss(pool, size ÷ 2) || return
        size = written_size(shop, fitted)
        size === nothing && return
        is_exact(sample_of(shop), loss) && loss < least_loss(pool, size) && ((fitted, size) = shortened(bench, fitted, size))
        candidate = Candidate(fitted, size, loss)
        size <= size_allowance(problem) && admit!(pool, candidate) || return
        if cost(candidate, RECORD_PRICE) < island.record - 0.04
            island.record, island.patience = cost(candidate, RECORD_PRICE), PATIENCE
        end
    end
end

"Take the island's new best formulas to the gate, if they stand a chance there."
function submit!(island::Explorer, shop::Workshop, job::Job)
    problem = job.problem
    for candidate in sort(island.pool; by=c -> cost(c, RECORD_PRICE))
        (candidate.proposed || candidate.size > problem.rules.maxsize) && continue
        candidate.proposed = true
        candidate.loss <= 1.1least_loss(island.pool, candidate.size) || continue
        bar = merit_to_beat(job.archive, problem, candidate.size)
        bar > -Inf || continue
        tree = tree_of(shop.words, candidate.formula)::Tree
        loss = score!(job, tree)
        isfinite(loss) || continue
        if stands_a_chance(problem, loss, bar, island.tier == length(TIER_ROWS) ? 1.02 : island.relative ? 2.0 : 1.4)
            propose!(job, refined(job, tree))
            island.promising |= candidate.size > problem.rules.maxsize ÷ 3
        end
    end
end

"Whether a loss is within `factor` of `bar`, both measured from a perfect loss."
function stands_a_chance(problem::Problem, loss::Float64, bar::Float64, factor::Float64)
    return !isfinite(problem.perfect_loss) || loss - problem.perfect_loss < factor * (bar - problem.perfect_loss)
end

function rescore!(island::Explorer, ::Problem)
    # The front is scored again, and the curators take it up from there.
    empty!(island.pool), empty!(island.tried)
    island.patience, island.promising = 0, false
    return nothing
end

const EXPLORER_COUNTERS = (:life, :tier, :relative, :record, :patience, :promising)

function to_plain(::Language, island::Explorer)
    data = Dict{String,Any}(String(name) => getfield(island, name) for name in EXPLORER_COUNTERS)
    data["kind"], data["curator"], data["tried"] = "explorer", island.curator, sort!([key % Int64 for key in island.tried])
    data["pool"] = Any[Any[to_plain(c.formula), c.size, c.loss, c.proposed] for c in island.pool]
    return data
end

function island_from_plain(::Val{:explorer}, ::Problem, data::AbstractDict)
    pool = Candidate[Candidate(sum_from_plain(c[1]), Int(c[2]), Float64(c[3]), c[4]::Bool) for c in data["pool"]]
    tried = Set{UInt}(key % UInt for key in data["tried"])
    return Explorer(data["curator"], pool, tried, (data[String(name)] for name in EXPLORER_COUNTERS)...)
end
