# Sparse least squares over the library: one feature at a time, handing on the fit at every stage.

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

"A source of features. `role` says how a picked one enters the formula."
struct Source
    page::Page
    multiplier::Vector{Float64}
    role::Symbol
end

"""
Two features that together explain the screen's residual exactly, though neither need be any good
alone; or `nothing`. Their parts across the residual are parallel, so one sort finds them.
"""
function exact_pair(shop::Workshop, sources::Vector{Source})
    screen, rows = shop.screen, row_count(shop)
    screen.count + 4 <= min(rows, MOST_SCREEN_COLUMNS) || return nothing
    # The residual and three random directions, each orthogonal to the fit and to the others.
    count, unexplained = screen.count, collect(residual(screen))
    complete = include!(screen, unexplained) && all(_ -> include!(screen, randn(shop.rng, rows)), 1:3)
    directions = screen.columns[:, count .+ (1:4)]
    screen.count = count
    residual(screen) .= unexplained
    complete || return nothing
    shadows = [source.page.values * (directions .* source.multiplier) for source in sources]
    slopes = [(shadow[f, 2] / shadow[f, 3], s, f) for (s, shadow) in enumerate(shadows) for f in axes(shadow, 1)]
    spend!(shop, length(slopes) * (80 + 0.2rows))
    sort!(filter!(entry -> isfinite(entry[1]), slopes); by=first)
    best, least = nothing, typemax(Int)
    for ((slope, s, f), (next, t, g)) in zip(slopes, Iterators.drop(slopes, 1))
        next - slope < 1e-8 * abs(slope) || continue
        a, b = shadows[s][f, :] / shadows[s][f, 3], shadows[t][g, :] / shadows[t][g, 3]
        abs(a[4] - b[4]) < 1e-7 * abs(a[4]) && abs(a[1] - b[1]) > 1e-4 * abs(a[1]) || continue
        size = rough_size(sources[s].page.terms[f]) + rough_size(sources[t].page.terms[g])
        size < least && ((best, least) = ([given(sources[s], f:f); given(sources[t], g:g)], size))
    end
    return best
end

"""
Forward selection that starts with the `given` picks. After each new feature it calls
`stage(terms, roles)`, with least-squares coefficients in the terms.
"""
function regress!(
    stage::F, shop::Workshop, target::Target, sources::Vector{Source}, given::Vector{Tuple{Pick,Source}}, steps::Int
) where {F}
    screen = shop.screen
    reset!(screen, target.values .* target.weights)
    total = column_product(screen.columns, 1, 1)
    chosen, design = Tuple{Pick,Source}[], scratch(screen, row_count(shop), MOST_SCREEN_COLUMNS)
    function take!(pick::Pick, source::Source)
        values = view(design, :, screen.count) .= picked_values(pick) .* source.multiplier
        return include!(screen, values) && (push!(chosen, (pick, source)); true)
    end
    foreach(choice -> take!(choice...), given)
    for step in 0:steps
        if step == 1 && chance(shop, 0.5) && (pair = exact_pair(shop, sources)) !== nothing
            foreach(choice -> take!(choice...), pair)
        elseif step > 0
            picks = Pick[]
            owners = [isempty(screen!(picks, shop, s.page, s.multiplier, 4)) ? Pick[] : copy(picks) for s in sources]
            isempty(picks) && break
            pick = choose(shop, picks, step <= 2 ? 0.6 : 0.9)
            take!(pick, sources[findfirst(seen -> pick in seen, owners)::Int]) || break
        end
        isempty(chosen) && continue
        basis = view(screen.columns, :, 2:(screen.count))
        triangle = basis' * view(design, :, eachindex(chosen))
        coefficients = back_substitute!(basis' * (target.values .* target.weights), triangle)
        terms = map(chosen, coefficients) do (pick, _), coefficient
            Term(coefficient / pick.page.sizes[pick.feature], picked_term(pick).factors, true)
        end
        spend!(shop, 3000 + 4row_count(shop) * length(chosen))
        stage(terms, [source.role for (_, source) in chosen])
        column_product(screen.columns, 1, 1) > 1e-22 * total || break
    end
end

function back_substitute!(b::Vector{Float64}, R::Matrix{Float64})
    for j in reverse(eachindex(b))
        b[j] /= R[j, j]
        foreach(i -> b[i] -= R[i, j] * b[j], 1:(j - 1))
    end
    return b
end

sources_of(pages::Vector{Page}, multiplier::Vector{Float64}, role::Symbol) =
    [Source(page, multiplier, role) for page in pages]
given(source::Source, features) = [(Pick(source.page, f, 0, 0), source) for f in features]
