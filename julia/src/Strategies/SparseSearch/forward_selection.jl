# Sparse least squares over the dictionary, by orthogonal least squares (Chen, Billings and Luo, 1989).

"Values to be explained, with weights that turn their errors back into errors of the loss."
struct Target
    values::Vector{Float64}
    weights::Vector{Float64}
end

"The target after `f`, whose derivative is `slope`. Rows where either is invalid get no weight."
function transformed(target::Target, f::F, slope::G) where {F,G}
    values, weights = f.(target.values), target.weights ./ abs.(slope.(target.values))
    valid = isfinite.(values) .& isfinite.(weights)
    heaviest = largest_size(weights[valid]) + floatmin(Float64)
    return Target(ifelse.(valid, values, 0.0), ifelse.(valid, weights ./ heaviest, 0.0))
end

"A block whose features are multiplied row by row. `role` says how a chosen one enters the formula."
struct Source
    block::FeatureBlock
    multiplier::Vector{Float64}
    role::Symbol
end

const Choice = Tuple{Feature,Source}

sources_of(blocks::Vector{FeatureBlock}, multiplier::Vector{Float64}, role::Symbol) =
    [Source(block, multiplier, role) for block in blocks]
choices(source::Source, indices) = Choice[(Feature(source.block, f, 0, 0), source) for f in indices]

"""
Two features that together explain the residual exactly, though neither need be any good alone; or
`nothing`. Their parts across the residual are parallel, so one sort finds them.
"""
function exact_pair(space::Workspace, sources::Vector{Source})
    qr, rows = space.qr, row_count(space)
    qr.count + 4 <= min(rows, MOST_QR_COLUMNS) || return nothing
    # The residual and three random directions, each orthogonal to the fit and to the others.
    count, unexplained = qr.count, collect(residual(qr))
    complete = add_column!(qr, unexplained) && all(_ -> add_column!(qr, randn(space.rng, rows)), 1:3)
    directions = qr.columns[:, count .+ (1:4)]
    qr.count = count
    residual(qr) .= unexplained
    complete || return nothing
    shadows = [source.block.values * (directions .* source.multiplier) for source in sources]
    slopes = [(shadow[f, 2] / shadow[f, 3], s, f) for (s, shadow) in enumerate(shadows) for f in axes(shadow, 1)]
    spend!(space, pairing_work(length(slopes), rows))
    sort!(filter!(entry -> isfinite(entry[1]), slopes); by=first)
    best, least = nothing, typemax(Int)
    for ((slope, s, f), (next, t, g)) in zip(slopes, Iterators.drop(slopes, 1))
        next - slope < 1e-8 * abs(slope) || continue
        a, b = shadows[s][f, :] / shadows[s][f, 3], shadows[t][g, :] / shadows[t][g, 3]
        are_parallel, are_distinct = abs(a[4] - b[4]) < 1e-7 * abs(a[4]), abs(a[1] - b[1]) > 1e-4 * abs(a[1])
        size = rough_size(sources[s].block.terms[f]) + rough_size(sources[t].block.terms[g])
        if are_parallel && are_distinct && size < least
            best, least = [choices(sources[s], f:f); choices(sources[t], g:g)], size
        end
    end
    return best
end

"One of the few features that would add most to the fit, or `nothing`."
function next_choice(space::Workspace, sources::Vector{Source}, greed::Float64)
    best = Feature[]
    leaders = [copy(screen!(best, space, source.block, source.multiplier, 4)) for source in sources]
    isempty(best) && return nothing
    feature = choose(space, best, greed)
    return (feature, sources[findfirst(seen -> feature in seen, leaders)::Int])
end

"""
Add up to `steps` features to those at the `start`, and perhaps exchange each for a better. After each addition and
each round of exchanges it calls `stage(terms, roles)`, with least-squares coefficients in the terms.
"""
function forward_select!(
    stage::F, space::Workspace, target::Target, sources::Vector{Source}, start::Vector{Choice}, steps::Int
) where {F}
    (; qr, priors) = space
    start_fit!(qr, target.values .* target.weights)
    total = column_product(qr.columns, 1, 1)
    chosen, design = Choice[], scratch(qr, row_count(space), MOST_QR_COLUMNS)
    function take!((feature, source)::Choice)
        values = view(design, :, qr.count) .= scaled_values(feature) .* source.multiplier
        is_new = add_column!(qr, values)
        is_new && push!(chosen, (feature, source))
        return is_new
    end
    report() = stage(fitted_terms(space, target, chosen, design), [source.role for (_, source) in chosen])
    is_exact() = column_product(qr.columns, 1, 1) <= 1e-22 * total
    foreach(take!, start)
    given = length(chosen)
    for step in 0:steps
        pair = step == 1 && chance(space, priors.exact_pair) ? exact_pair(space, sources) : nothing
        if pair !== nothing
            foreach(take!, pair)
        elseif step > 0
            choice = next_choice(space, sources, priors.greed[step <= 2 ? 2 : 3])
            choice !== nothing && take!(choice) || break
        end
        isempty(chosen) && continue
        report()
        is_exact() && return nothing
    end
    # An early choice often stands in for several true terms, and is spare once they are in.
    for _ in 1:(MOST_EXCHANGE_ROUNDS * (length(chosen) > given + 1 && chance(space, priors.exchange_features)))
        before = column_product(qr.columns, 1, 1)
        for _ in (given + 1):length(chosen)
            others = deleteat!(copy(chosen), min(given + 1, length(chosen)))
            start_fit!(qr, target.values .* target.weights), empty!(chosen), foreach(take!, others)
            spend!(space, orthogonalizing_work(row_count(space), qr.count))
            choice = next_choice(space, sources, 1.0)
            choice !== nothing && take!(choice) || return nothing
        end
        column_product(qr.columns, 1, 1) < 0.7before || break
        report()
        is_exact() && break
    end
end

const MOST_EXCHANGE_ROUNDS = 3

function fitted_terms(space::Workspace, target::Target, chosen::Vector{Choice}, design::Matrix{Float64})
    basis = view(space.qr.columns, :, 2:(space.qr.count))
    triangle = basis' * view(design, :, eachindex(chosen))
    coefficients = back_substitute!(basis' * (target.values .* target.weights), triangle)
    spend!(space, solving_work(row_count(space), length(chosen)))
    return map(chosen, coefficients) do (feature, _), coefficient
        Term(coefficient / scale_of(feature), term_of(feature).factors, true)
    end
end
