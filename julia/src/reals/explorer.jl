"""
An island that lives many lives, each of which begins with algebra and goes on by edits until it
stalls. A `curator` has only one, in which it edits the front itself.
"""
mutable struct Explorer <: Island
    const curator::Bool
    life::Life
    const pool::Pool
    "Structures already tried in this life."
    const tried::Set{UInt}
    "Work that the last job overspent."
    debt::Float64
end

Explorer(number::Int, curator::Bool) = Explorer(curator, Life(; number, patience=0), Pool(), Set(), 0.0)

function work!(island::Explorer, job::Job)
    # Once the law is found, little is left but to shorten it and to fill in the front below it.
    was_exact = has_exact(job)
    job.work = job.work / (was_exact && !island.curator ? 4 : 1) - island.debt
    is_done() = is_over(job) || (has_exact(job) && !was_exact)
    while !is_done()
        inherited = renew!(island, job)
        life = island.life
        with_workshop(job.problem, job.rng, life.tier, life.relative; job.step, palette=life.palette % UInt) do shop
            foreach(formula -> consider!(island, shop, formula), inherited)
            isempty(island.pool) && begin_life!(island, shop)
            spend!(job, shop.fitter)
            is_unsolved() = was_exact || !is_exact(sample_of(shop), least_loss(island.pool, job.problem.rules.maxsize))
            can_edit() = !is_over(job) && (island.curator || life.patience > 0) && !isempty(island.pool)
            can_edit() && is_unsolved() && stock!(shop, island.pool)
            while can_edit()
                edit!(island, shop)
                spend!(job, shop.fitter)
                is_unsolved() || break
            end
            submit!(island, shop, job)
            (isempty(island.pool) || !is_unsolved()) && (life.patience = 0)
        end
    end
    island.debt = max(0.0, -job.work)
end

function start!(island::Explorer, life::Life)
    island.life = life
    empty!(island.pool), empty!(island.tried)
    return nothing
end

"Begin another life if one is due, and return the formulas to be taken in."
function renew!(island::Explorer, job::Job)
    if island.curator
        tier = is_noise_limited(job) ? top_tier(job.problem) : 1
        tier == island.life.tier || start!(island, Life(; island.life.number, tier))
        arrivals = filter(member -> is_new!(island, tree_hash(member.tree)), job.archive)
        return Sum[formula_of(vocabulary(job.problem), member.tree) for member in arrivals]
    end
    island.life.patience > 0 && return Sum[]
    life = next_life(job, island.life)
    climbs = life.tier > island.life.tier
    inherited = Sum[c.formula for c in island.pool if climbs && c.loss <= 1.3least_loss(island.pool, c.size)]
    start!(island, life)
    return inherited
end

function begin_life!(island::Explorer, shop::Workshop)
    consider!(island, shop, [term(sum(sample_of(shop).data.y) / row_count(shop))])
    known = island.life.number > length(FAMILIES) && chance(shop, 0.5) ? likely_prefactor(shop) : term(1)
    return explain(formula -> consider!(island, shop, formula), shop, known, island.life.number)
end

function is_new!(island::Explorer, key::UInt)
    length(island.tried) >= 1024 && empty!(island.tried)
    return !(key in island.tried) && (push!(island.tried, key); true)
end

"Draw features for this job from the parts and columns of the island's better formulas."
function stock!(shop::Workshop, pool::Pool)
    weights = copy(column_weights(shop.problem))
    boost = sum(weights) / 24
    for _ in 1:6
        formula = select(shop, pool).formula
        foreach(j -> weights[j] += boost, used_columns(formula))
        for f in all_factors(formula)
            f.origin == COLUMN || push!(shop.parts, varying_part(shop, f), [term(1, raised(f, 1.0))])
        end
        for t in all_terms(formula)
            kept = filter(f -> f.origin == COLUMN || chance(shop, 0.5), t.factors)
            is_constant(t) || push!(shop.parts, [Term(1, kept, false)])
        end
    end
    cumsum!(shop.column_odds, weights)
    push!(shop.own_pages, random_page(shop, false, passing_table(shop, 72)))
    return push!(shop.own_pages, random_page(shop, true, passing_table(shop, 24)))
end

function edit!(island::Explorer, shop::Workshop)
    parent = select(shop, island.pool)
    formula = clone(parent.formula)
    island.life.patience -= 1
    spend!(shop, 3000)
    if chance(shop, 0.025)
        known = separable_part(shop, formula)
        return explain(found -> consider!(island, shop, found), shop, known, rand(shop.rng, eachindex(FAMILIES)))
    end
    chance(shop, 0.5) && release!(formula)
    if parent.size > shop.problem.rules.maxsize || is_exact(sample_of(shop), parent.loss) || chance(shop, 0.1)
        (chance(shop, 0.5) ? delete_part!(shop, formula) : rewrite!(shop, formula)) || return nothing
        isempty(normalise!(shop.words, formula)) && return nothing
        chance(shop, 0.6) && return consider!(island, shop, formula, parent)
    end
    moved = chance(shop, 0.06) ? cross!(shop, formula, select(shop, island.pool).formula) : random_move!(shop, formula)
    moved && consider!(island, shop, formula, parent)
    return nothing
end

"Fit and tidy a formula, and keep the stages of it that earn a place."
function consider!(island::Explorer, shop::Workshop, formula::Sum, parent::Union{Nothing,Candidate}=nothing)
    (; pool, life) = island
    normalise!(shop.words, formula)
    spend!(shop, 150rough_size(formula))
    is_repeat = parent !== nothing && !is_new!(island, hash(parent.loss, sum_key(formula, false)))
    is_repeat && chance(shop, 0.9) && return nothing
    allowance = min(life.allowance, size_allowance(shop.problem))
    bar = parent === nothing ? Inf : 1.5least_loss(pool, min(parent.size, rough_size(formula) - 4))
    fit_and_tidy!(shop, formula, bar, log_uniform(shop, 0.005, 0.15)) do fitted, loss
        rough = rough_size(fitted)
        rough <= 2allowance && loss < 30least_loss(pool, rough ÷ 2) || return
        size = written_size(shop, fitted, !island.curator && isodd(life.number))
        size === nothing && return
        # Enough constants fit a few rows exactly, and shortening such a formula is slow and futile.
        is_law = is_exact(sample_of(shop), loss) && 2length(shop.program.slots) <= row_count(shop)
        if is_law && loss < least_loss(pool, size)
            fitted, size = shortened(shop, fitted, size)
        end
        candidate = Candidate(fitted, size, loss)
        size <= allowance && admit!(pool, candidate) && note_progress!(life, candidate)
    end
end

"Take the island's new best formulas to the gate, if they stand a chance there."
function submit!(island::Explorer, shop::Workshop, job::Job)
    (; problem), (; pool, life) = job, island
    # What fitting to the judge's rows might gain.
    hope = life.relative ? 2.0 : life.tier == top_tier(problem) ? 1.02 : 1.4
    for candidate in sort(pool; by=c -> cost(c, RECORD_PRICE))
        has_passed(job.deadline) && !isempty(job.archive) && !is_exact(sample_of(shop), candidate.loss) && continue
        (candidate.proposed || candidate.size > problem.rules.maxsize) && continue
        candidate.proposed = true
        bar = merit_to_beat(job.archive, problem, candidate.size)
        bar > -Inf && candidate.loss <= 1.1least_loss(pool, candidate.size) || continue
        tree = answer_tree(shop, candidate.formula)::Tree
        loss = obeys_rules(problem, tree) ? score!(job, tree) : Inf
        isfinite(loss) || continue
        is_hopeless = excess(problem, loss) * luck(problem, tree) >= hope * excess(problem, bar)
        is_hopeless && problem.rounding_loss > 0 && isfinite(bar) && continue
        propose!(job, refined(job, tree))
        life.promising |= 3candidate.size > problem.rules.maxsize
    end
end

function to_plain(::Language, island::Explorer)
    return Dict{String,Any}(
        "kind" => "explorer",
        "curator" => island.curator,
        "life" => Dict{String,Any}(String(name) => getfield(island.life, name) for name in fieldnames(Life)),
        "pool" => Any[Any[to_plain(c.formula), c.size, c.loss, c.proposed] for c in island.pool],
        "tried" => sort!([key % Int64 for key in island.tried]),
        "debt" => island.debt,
    )
end

function island_from_plain(::Val{:explorer}, ::Problem, data::AbstractDict)
    life = Life((data["life"][String(name)] for name in fieldnames(Life))...)
    pool = Candidate[Candidate(sum_from_plain(c[1]), Int(c[2]), Float64(c[3]), c[4]::Bool) for c in data["pool"]]
    return Explorer(data["curator"], life, pool, Set{UInt}(key % UInt for key in data["tried"]), data["debt"])
end
