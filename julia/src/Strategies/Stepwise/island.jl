"A fitted tree: the negative log-likelihood of the island's rows under it, and about what the evidence adds to that."
struct Fit
    tree::Tree
    size::Int
    nats::Float64
    price::Float64
end

"Walks through trees, each from the constant or from the front, with a size limit and a thrift of its own."
Base.@kwdef mutable struct StepwiseIsland <: Island
    "Picks its `working_rows`."
    const number::Int
    "Where the walk stands, unless it is to begin."
    const walk::Vector{Fit} = Fit[]
    limit::Int = 0
    "The share of its price that a tree is charged."
    thrift::Float64 = 1.0
    failures::Int = 0
    "The least nats that it has met up to each size, without their price and with it; and such trees, until proposed."
    const records::NTuple{2,Vector{Float64}} = ([], [])
    const pending::Vector{Fit} = Fit[]
    "The work that it has spent on proposing, beyond that on walking."
    proposing_debt::Float64 = 0.0
    debt::Float64 = 0.0
end

function working_sample(problem::Problem, wanted::Int)
    return shared(problem, (:stepwise, wanted)) do
        (; ranking_data, criterion), favoured = problem, hard_places(problem)
        2ranking_rows(problem) <= 3wanted && return kept_sample(problem, ranking_data, criterion.loss)
        drawn = subsample(Xoshiro(7), ranking_data, wanted; favoured, reweight=is_reweighable(criterion))
        return kept_sample(problem, drawn, criterion.loss)
    end::Sample
end

function work!(island::StepwiseIsland, job::Job)
    (; problem), (; working_rows) = job, settings(StepwiseSettings, job)
    sample = working_sample(problem, working_rows[island.number])
    borrowing(() -> Workspace(problem, sample), Workspace, problem.memo, sample) do space
        # A linearization from another job would make this one depend on the thread that it runs on.
        space.tree = Node[]
        on_credit(island, job) do
            before = job.work
            while !is_over(job)
                spend!(job, EDIT_WORK)
                is_stalled = island.failures >= settings(StepwiseSettings, job).walk_patience
                isempty(island.walk) || is_stalled ? begin_walk!(island, space, job) : edit!(island, space, job)
            end
            island.proposing_debt = max(island.proposing_debt - (before - job.work) * PROPOSING_SHARE, -abs(before))
            submit!(island, job)
        end
    end
end

const EDIT_WORK, PROPOSING_SHARE = 20_000, 0.5

function begin_walk!(island::StepwiseIsland, space::Workspace, job::Job)
    (; rng, archive, problem), (; walk_thrifts, from_front, main_effects_first) = job, settings(StepwiseSettings, job)
    is_first, (; maxsize) = isempty(island.walk), problem.rules
    island.thrift = walk_thrifts[1] + (walk_thrifts[2] - walk_thrifts[1]) * rand(rng)
    island.limit = is_first || rand(rng) < 0.8 ? maxsize : rand(rng, cld(maxsize, 3):maxsize)
    island.failures, is_fresh = 0, is_first || rand(rng) >= from_front
    start = tidied(job, space.ops, archive[is_fresh ? 1 : max(end - rand(rng, 0:2), 1)].tree)
    if is_fresh && (is_first ? island.number == 1 : rand(rng) < main_effects_first)
        start = with_main_effects(island, space, job, start)
    end
    fit = settled(island, space, job, start)
    fit === nothing || push!(empty!(island.walk), fit)
    return nothing
end

"Forward selection of single columns. Weak ones are worth their price only together, so none is charged."
function with_main_effects(island::StepwiseIsland, space::Workspace, job::Job, start::Tree)
    fit = @something(fitted(island, space, job, start), return start)
    while !is_cut_short(job) && is_linearized!(space, job, fit.tree)
        next = fitted(island, space, job, @something(with_main_effect(space, job), break))
        next !== nothing && next.size <= island.limit && next.nats < fit.nats || break
        fit = next
    end
    return fit.tree
end

cost(island::StepwiseIsland, fit::Fit) = fit.nats + island.thrift * fit.price
node_price(island::StepwiseIsland, job::Job) = island.thrift * settings(StepwiseSettings, job).usual_prices[1]

is_linearized!(space::Workspace, job::Job, tree::Tree) = space.tree === tree || linearize!(space, job, tree)

"Try to gain by a new term or a bend, perhaps in the place of some old terms."
function edit!(island::StepwiseIsland, space::Workspace, job::Job)
    (; rng), odds, here = job, settings(StepwiseSettings, job), only(island.walk)
    is_stuck, fit = island.failures > 0, here
    island.failures += 1
    drops = is_stuck && rand(rng) < odds.drop_first ? rand(rng, 1:(1 + 4island.failures ÷ odds.walk_patience)) : 0
    for _ in 1:drops
        is_linearized!(space, job, fit.tree) || return nothing
        fit = @something(fitted(island, space, job, thinned(space, job)), return nothing)
    end
    for attempt in 0:drops
        is_linearized!(space, job, fit.tree) && !is_cut_short(job) || break
        bends = attempt == 0 && length(fit.tree) > 8 && rand(rng) < odds.bend
        tree = bends ? bent(space, job) : grown(space, job, node_price(island, job))
        next = tree === nothing ? nothing : settled(island, space, job, tree; effort=bends ? 2 : 1)
        next !== nothing && (bends || cost(island, next) < cost(island, fit) - LEAST_PROGRESS) || break
        fit = next
    end
    # Other sites are drawn for the next edit.
    space.tree = fit === here ? Node[] : space.tree
    cost(island, fit) < cost(island, here) || return nothing
    island.failures *= cost(island, fit) > cost(island, here) - LEAST_PROGRESS
    island.walk[1] = fit
    return nothing
end

"A gain of fewer nats may be only a closer fit of the same tree."
const LEAST_PROGRESS = 0.5

"Fit a tree, and prune it until it keeps the walk's limit and every term earns its price."
function settled(island::StepwiseIsland, space::Workspace, job::Job, tree::Tree; effort::Int=1)
    fit = fitted(island, space, job, tree; effort)
    while fit !== nothing && is_linearized!(space, job, fit.tree) && !is_cut_short(job)
        is_too_large = fit.size > island.limit
        smaller = pruned(space, job, is_too_large ? Inf : node_price(island, job))
        smaller === nothing && return is_too_large ? nothing : fit
        next = fitted(island, space, job, smaller)
        is_too_large || (next !== nothing && cost(island, next) < cost(island, fit)) || return fit
        fit = next
    end
    return nothing
end

"A tree after a few steps toward its best constants, or `nothing` if it is invalid or breaks a rule."
function fitted(island::StepwiseIsland, space::Workspace, job::Job, start::Tree; effort::Int=1)
    (; problem), rows = job, rows_of(space)
    is_well_formed(problem.rules, problem.language, start) || return nothing
    has_levels = varies_by_level(start)
    tree, loss, offsets = has_levels ? fit_levels(space, job, start) : fit_numbers(space, job, start, effort)
    isfinite(loss) || return nothing
    _, precision_price, effect_price = settings(StepwiseSettings, job).usual_prices
    price = regression_price(problem, tree, form_price(problem, tree), loss, rows)
    price += sum(node -> is_by_level(node) ? effect_price : precision_price * (node.kind == CONSTANT), tree)
    nats = rows * row_nats(likelihood(problem), loss) + offsets + wildness_price(job, tree, loss, rows)
    spend!(job, PRICING_WORK * length(tree))
    isfinite(nats + price) || return nothing
    fit = Fit(tree, complexity(problem, tree), nats, price)
    fit.size <= problem.rules.maxsize && note!(island, fit)
    return fit
end

const PRICING_WORK = 1000

function fit_numbers(space::Workspace, job::Job, tree::Tree, effort::Int)
    (; problem, fitter), iterations = space, effort * settings(StepwiseSettings, job).fitting_steps
    point, result = load!(fitter, as_parameters(tree)), copy(tree)
    loss = levenberg_marquardt!(fitter, point; iterations, tolerance=0.5 / rows_of(space), job.deadline)
    foreach((i, value) -> result[i] = with_real(problem.language, tree[i], value), fitter.tape.free, point)
    spend!(job, fitter)
    return result, loss, 0.0
end

function fit_levels(space::Workspace, job::Job, tree::Tree)
    outcome = with_level_fit(job, tree, space.sample) do fit, point
        settle!(fit, point, job.deadline; rounds=2, tolerance=0.3) && is_solved!(fit, point) || return nothing
        return tree_at(fit, point), fit.loss, offsets_nats(fit, point)
    end
    return something(outcome, (tree, Inf, 0.0))::Tuple{Tree,Float64,Float64}
end

"Keep a fit for proposing if it is closer, or more probable, than all that the island has met of its size or less."
function note!(island::StepwiseIsland, fit::Fit)
    size, is_record = max(fit.size, 1), false
    for (records, nats) in zip(island.records, (fit.nats, total(fit)))
        append!(records, fill(get(records, length(records), Inf), max(size - length(records), 0)))
        nats < records[size] - LEAST_PROGRESS || continue
        records[size:end] .= min.(records[size:end], nats)
        is_record = true
    end
    is_kept(other::Fit) = other.size < size || other.nats < fit.nats || total(other) < total(fit)
    is_record && push!(filter!(is_kept, island.pending), fit)
    return nothing
end

total(fit::Fit) = fit.nats + fit.price

"Propose what is pending, mostly the best first, for as long as that is within its share of the work."
function submit!(island::StepwiseIsland, job::Job)
    (; problem, rng), (; pending) = job, island
    while !isempty(pending) && island.proposing_debt <= 0 && !is_cut_short(job)
        before, best = job.work, argmin(i -> total(pending[i]), eachindex(pending))
        (; tree) = popat!(pending, rand(rng) < 0.6 ? best : rand(rng, eachindex(pending)))
        if is_promising(job, tree, score!(job, tree), 1.1)
            rough = roughly_fitted(job, plainly_written(problem, tree))
            is_promising(job, rough, score!(job, rough), 1.002) && propose!(job, optimize_constants(job, rough))
        end
        island.proposing_debt += before - job.work
    end
end

"The tree as the normal form writes it, with minus signs and like terms merged, unless that is longer."
function plainly_written(problem::Problem, tree::Tree)
    ops = operator_set(problem)
    varies_by_level(tree) && return with_one_origin(ops, tree)
    written = tree_of(ops, formula_of(ops, tree))
    return written !== nothing && length(written) <= length(tree) && obeys_rules(problem, written) ? written : tree
end

function to_plain(language::Language, fits::Vector{Fit})
    return Any[Any[to_plain(language, fit.tree), fit.size, fit.nats, fit.price] for fit in fits]
end

function to_plain(language::Language, island::StepwiseIsland)
    return Dict{String,Any}(
        "kind" => "stepwise", "number" => island.number, "walk" => to_plain(language, island.walk),
        "limit" => island.limit, "thrift" => island.thrift, "failures" => island.failures,
        "records" => Any[copy.(island.records)...], "pending" => to_plain(language, island.pending),
        "proposing_debt" => island.proposing_debt, "debt" => island.debt,
    )
end

function island_from_plain(::Val{:stepwise}, problem::Problem, data::AbstractDict)
    fits(key::String) = Fit[Fit(from_plain(problem.language, f[1]), f[2], f[3], f[4]) for f in data[key]]
    records = (collect(Float64, data["records"][1]), collect(Float64, data["records"][2]))
    return StepwiseIsland(
        data["number"], fits("walk"), data["limit"], data["thrift"], data["failures"], records, fits("pending"),
        data["proposing_debt"], data["debt"],
    )
end
