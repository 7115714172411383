# Beam search for the few terms that explain a weak form.

"Some features, with all of them and the target projected off those: the rows of a Cholesky factor."
struct Subset
    chosen::Vector{Int}
    "For each chosen feature, the products of its new direction with all features; and with the target."
    directions::Vector{Vector{Float64}}
    parts::Vector{Float64}
    "For each feature, the squared length of what is left of it, and its product with what is left of the target."
    lengths::Vector{Float64}
    products::Vector{Float64}
    unexplained::Float64
    price::Float64
end

function Subset(form::WeakForm)
    (; features, target) = form
    return Subset([], [], [], ones(size(features, 2)), features' * target, dot(target, target), 0.0)
end

"A feature of which less is left than this adds nothing new."
const LEAST_NEW_LENGTH = 1e-11

left_with(subset::Subset, j::Int) = subset.unexplained - subset.products[j]^2 / subset.lengths[j]

"The rows of the Gram matrix that have been asked for."
const Gram = Dict{Int,Vector{Float64}}

function with_feature(subset::Subset, form::WeakForm, gram::Gram, j::Int)
    direction = copy(get!(() -> form.features' * form.features[:, j], gram, j))
    foreach(earlier -> direction .-= earlier[j] .* earlier, subset.directions)
    direction ./= sqrt(subset.lengths[j])
    part = subset.products[j] / sqrt(subset.lengths[j])
    return Subset(
        [subset.chosen; j], push!(copy(subset.directions), direction), [subset.parts; part],
        subset.lengths .- direction .^ 2, subset.products .- part .* direction, left_with(subset, j),
        subset.price + form.entries[j].price,
    )
end

function nats(form::WeakForm, unexplained::Float64, price::Float64, least::Float64)
    return length(form.target) / 2 * vector_log(max(unexplained, least)) + price
end

"The subsets that add up to `depth` features to those that are `kept`, the best few of each size, with their nats."
function grown_subsets(job::Job, form::WeakForm, gram::Gram, kept::Vector{Int}, depth::Int)
    width, root = settings(SystemSettings, job).beam_width, Subset(form)
    least, known_rows = 1e-13root.unexplained + floatmin(Float64), length(gram)
    for j in kept
        root = root.lengths[j] > LEAST_NEW_LENGTH ? with_feature(root, form, gram, j) : root
    end
    beam, found, scores = [root], [root], zeros(length(form.entries), width)
    for _ in 1:depth
        fill!(scores, Inf)
        for (place, subset) in enumerate(beam), (j, entry) in enumerate(form.entries)
            subset.lengths[j] > LEAST_NEW_LENGTH || continue
            scores[j, place] = nats(form, left_with(subset, j), subset.price + entry.price, least)
        end
        next = Subset[]
        while length(next) < width && any(isfinite, scores)
            j, place = Tuple(first_least(scores))
            scores[j, place] = Inf
            is_same(other) = j in other.chosen && all(in(other.chosen), beam[place].chosen)
            any(is_same, next) || push!(next, with_feature(beam[place], form, gram, j))
        end
        append!(found, next)
        beam = next
    end
    new_rows = length(gram) - known_rows + 1
    spend!(job, 40.0 * length(found) * length(form.entries) + 0.3 * new_rows * length(form.features))
    return [(nats(form, subset.unexplained, subset.price, least), subset) for subset in found]
end

function first_least(scores::Matrix{Float64})
    best = 1
    @inbounds for i in eachindex(scores)
        best = scores[i] < scores[best] ? i : best
    end
    return CartesianIndices(scores)[best]
end

"The sum of a subset's terms, with their least-squares coefficients."
function formula_for(form::WeakForm, subset::Subset)
    (; chosen, directions) = subset
    triangle = Float64[direction[j] for direction in directions, j in chosen]
    coefficients = back_substitute!(copy(subset.parts), triangle) .* form.scales[chosen]
    return Term[Term(c, clone(form.entries[j].term).factors, false) for (c, j) in zip(coefficients, chosen)]
end

"""
Likely equations for a state, from the best. The library holds the terms of all the `formulas`, and some sums
keep a part of the state's own.
"""
function weak_proposals(job::Job, recording::Recording, course::Course, formulas::Vector{Sum}, state::Int)
    (; problem, rng), odds, own = job, settings(SystemSettings, job), formulas[state]
    draws = Draws(rng, operator_set(problem), problem.ranking_data.columns, [used_columns(own); state])
    drawn = Term[random_term(draws, own, odds.factor_odds) for _ in 1:(odds.random_terms)]
    present = entries(problem, state, own)
    library = [present; basic_entries(problem, state); entries(problem, state, [reduce(vcat, formulas); drawn])]
    spend!(job, 9000.0 * (length(drawn) + sum(length, formulas)))
    least, most = odds.weak_disturbances
    share = least * (most / least)^rand(rng)
    form = WeakForm(job, recording, course, state, unique!(entry -> factors_key(entry.term, true), library), share)
    isempty(form.entries) && return Sum[]
    gram, places = Gram(), findall(in(present), form.entries)
    found = grown_subsets(job, form, gram, Int[], min(length(own) + 4, 8))
    for _ in 1:min(length(places), 3)
        kept = shuffle(rng, places)[1:(end - rand(rng, 0:min(2, length(places) - 1)))]
        append!(found, grown_subsets(job, form, gram, kept, 3))
    end
    sort!(found; by=first)
    # A sum that is shorter than all better ones may be let off more by shooting than by the weak form.
    shortest = accumulate(min, [length(subset.chosen) for (_, subset) in found])
    is_worthy(i) = found[i][1] < found[1][1] + odds.sum_slack || shortest[i] < shortest[i - 1]
    return Sum[formula_for(form, found[i][2]) for i in filter(is_worthy, eachindex(found))]
end
