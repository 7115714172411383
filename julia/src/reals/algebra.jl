# Sparse least squares over the library, on a transform of the target that makes some family of laws
# linear. Each regression adds one feature at a time and hands on the formula at every stage.

"Values to be explained, with weights that turn their errors back into errors of the loss."
struct Target
    values::Vector{Float64}
    weights::Vector{Float64}
end

"The target after `f`, whose derivative is `slope`. Rows where either is invalid get no weight."
function transformed(target::Target, f::F, slope::G) where {F,G}
    values, weights = f.(target.values), target.weights ./ abs.(slope.(target.values))
    valid = isfinite.(values) .& isfinite.(weights)
    return Target(ifelse.(valid, values, 0.0), ifelse.(valid, weights, 0.0) ./ (largest_size(weights[valid]) + floatmin(Float64)))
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
    slopes = [(shadow[f, 2] / shadow[f, 3], s, f) for (s, shadow) in enumerate(shadows) for f in eachindex(sources[s].page.terms)]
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
function regress!(stage::F, shop::Workshop, target::Target, sources::Vector{Source}, given::Vector{Tuple{Pick,Source}}, steps::Int) where {F}
    screen = shop.screen
    reset!(screen, target.values .* target.weights)
    total = column_product(screen.columns, 1, 1)
    chosen, design = Tuple{Pick,Source}[], zeros(row_count(shop), MOST_SCREEN_COLUMNS)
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
        coefficients = back_substitute!(basis' * (target.values .* target.weights), basis' * view(design, :, eachindex(chosen)))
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

sources_of(pages::Vector{Page}, multiplier::Vector{Float64}, role::Symbol) = [Source(page, multiplier, role) for page in pages]
given(source::Source, features) = [(Pick(source.page, f, 0, 0), source) for f in features]

function term_pages(shop::Workshop)
    draw = rand(shop.rng)
    draw < 0.2 && return [library_page(shop, POLYNOMIAL_PAGE, false)]
    draw < 0.4 && return [library_page(shop, number, false) for number in (BASIC_PAGE, MONOMIAL_PAGE)]
    return some_pages(shop, false, 6)
end

"The target as a sum of terms and logarithms."
function explain_as_sum(emit::F, shop::Workshop, target::Target) where {F}
    sources = sources_of(term_pages(shop), target.weights, :term)
    logarithm = shop.words.positions[code"log"]
    offers(shop.words, code"log") && chance(shop, 0.3) && append!(sources, sources_of(some_pages(shop, true, 3), target.weights, :log))
    regress!(shop, target, sources, given(sources[1], 1:chance(shop, 0.6)), rand(shop.rng, 3:9)) do terms, roles
        emit(map(terms, roles) do t, role
            role == :log ? term(t.coefficient, applied(logarithm, positive_sum(shop, t.factors))) : t
        end)
    end
end

"The product of the factors, negated if that makes it positive."
function positive_sum(shop::Workshop, factors::Vector{Factor})
    sum = [Term(1, factors, false)]
    values = values_of(shop, sum)
    return values !== nothing && values[1] < 0 ? scale!(sum, -1.0) : sum
end

"The factor `|base|^power`, with the power free if the base keeps one sign and else whole."
function power_of(shop::Workshop, factors::Vector{Factor}, power::Float64)
    base = positive_sum(shop, factors)
    values = values_of(shop, base)
    f = group(base, power)
    f.free = values !== nothing && all(>(0), values)
    f.free || (f.power = nearest_plain_power(shop.words, power, false))
    return f
end

"The target as a product of powers and an exponential, from a sum for its logarithm."
function explain_as_product(emit::F, shop::Workshop, target::Target) where {F}
    logs = transformed(target, y -> vector_log(abs(y)), inv)
    sources = sources_of(some_pages(shop, true, 8), logs.weights, :power)
    one = Source(library_page(shop, BASIC_PAGE, false), logs.weights, :exponent)
    exponential = shop.words.positions[code"exp"]
    offers(shop.words, code"exp") && chance(shop, 0.6) && append!(sources, sources_of(some_pages(shop, false, 6), logs.weights, :exponent))
    leading = leading_columns(shop, min(12, row_count(shop) ÷ 3))
    columns = findall(t -> length(t.factors) == 1 && t.factors[1].origin == COLUMN && t.factors[1].index in leading, sources[1].page.terms)
    regress!(shop, logs, sources, [given(one, 1:1); given(sources[1], chance(shop, 0.85) ? columns : Int[])], 3) do terms, roles
        product = Term(exp(terms[1].coefficient), Factor[], true)
        for (t, role) in Iterators.drop(zip(terms, roles), 1)
            push!(product.factors, role == :power ? power_of(shop, t.factors, t.coefficient) : applied(exponential, [t]))
        end
        values = values_of(shop, [product])
        values === nothing && return
        emit(scale!([product], sum(sign.(values) .* target.values .* target.weights) < 0 ? -1.0 : 1.0))
    end
end

"The target as `P / (1 + Q)`, from `y = P - y Q`."
function explain_as_ratio(emit::F, shop::Workshop, target::Target) where {F}
    pages = term_pages(shop)
    below = -target.weights .* target.values
    sources = [sources_of(pages, target.weights, :above); sources_of(pages, below, :below)]
    dense = chance(shop, 0.4)
    # Forward selection is easily misled here, so some start from two whole polynomials, to be pruned.
    polynomial = library_page(shop, POLYNOMIAL_PAGE, false)
    lengths = min.(rand(shop.rng, 2:(2 + 3min(shop.problem.inputs[1], 3)), 2), length(polynomial.terms)) .* dense
    start = [given(Source(polynomial, target.weights, :above), 1:lengths[1]); given(Source(polynomial, below, :below), 2:lengths[2])]
    regress!(shop, target, sources, start, dense ? 2 : rand(shop.rng, 4:10)) do terms, roles
        above = terms[roles .== :above]
        isempty(above) || emit([term(1, group(above), group([term(1); terms[roles .== :below]], -1))])
    end
end

const INVERSES = Dict{Int,NTuple{2,Function}}(
    code"exp" => (vector_log, inv),
    code"log" => (exp, exp),
    code"asin" => (sin, cos),
    code"acos" => (cos, sin),
    code"atan" => (tan, y -> 1 + tan(y)^2),
    code"sin" => (asin ∘ (y -> clamp(y, -1, 1)), y -> inv(real_sqrt(1 - y^2))),
    code"cos" => (acos ∘ (y -> clamp(y, -1, 1)), y -> inv(real_sqrt(1 - y^2))),
    code"tanh" => (ATANH, y -> inv(1 - y^2)),
    code"cbrt" => (y -> y^3, y -> 3y^2),
)

"The target as some power, or some function, of what `inner` explains."
function explain_through(emit::F, shop::Workshop, target::Target, outer::Symbol, inner::Symbol) where {F}
    invertible = filter(position -> haskey(INVERSES, code_at(shop.words, position)), shop.words.unary)
    filter!(position -> outer == :function || code_at(shop.words, position) == (outer == :exp ? code"exp" : 0), invertible)
    position = isempty(invertible) ? 0 : rand(shop.rng, invertible)
    power = random_power(shop, outer == :inverse ? (-1.0, -1.0, -0.5, -2.0) : outer == :root ? (0.5, 0.5, -0.5, 2.0) : (1.0,), true)
    side = (position == 0 ? isodd(power) : outer != :exp) ? 1.0 : copysign(1.0, sum(target.values))
    target = Target(side .* target.values, target.weights)
    target = if position == 0
        transformed(target, y -> real_power(y, 1 / power), y -> real_power(abs(y), 1 / power - 1))
    else
        transformed(target, INVERSES[code_at(shop.words, position)]...)::Target
    end
    wrap(sum::Sum) = emit(term(side, position == 0 ? group(sum, power) : applied(position, sum)))
    inner == :product && return explain_as_product(wrap, shop, target)
    return (inner == :ratio && has_division(shop.words) ? explain_as_ratio : explain_as_sum)(wrap, shop, target)
end

"A product of columns that the target seems to be a multiple of, or that has its dimension."
function likely_prefactor(shop::Workshop)
    balanced = balance!(shop, [column_term(shop)], target_dimension(shop))
    target_dimension(shop) !== nothing && chance(shop, 0.5) && return Term(1, balanced[1].factors, false)
    known, tolerance = term(1), log_uniform(shop, 0.03, 0.3)
    weights = sample_of(shop).root_weights
    explain_as_product(shop, Target(sample_of(shop).data.y, weights)) do formula
        columns = filter(f -> f.origin == COLUMN, normalise!(shop.words, formula[1]))
        known.factors = [column(f.index, round(f.power)) for f in columns if abs(f.power - round(f.power)) < tolerance]
    end
    normalise!(shop.words, known)
    return known
end

"Some factors of a formula's terms, above all the columns that stand nowhere else in it."
function separable_part(shop::Workshop, formula::Sum)
    factors = all_factors(formula)
    stands_apart(f::Factor) = f.origin == COLUMN && count(g -> g.origin == COLUMN && g.index == f.index, factors) <= length(formula)
    return Term(1, filter(f -> !is_free(f) && chance(shop, stands_apart(f) ? 0.9 : 0.2), rand(shop.rng, formula).factors), false)
end

"Kinds of law: what stands outside, and what inside. The first lives of a search take them in turn."
const FAMILIES = [
    (:none, :product), (:none, :sum), (:none, :ratio), (:inverse, :sum), (:root, :sum), (:exp, :sum),
    (:function, :product), (:none, :product), (:none, :sum), (:none, :ratio), (:function, :sum), (:root, :ratio),
    (:exp, :ratio), (:function, :ratio), (:none, :product),
]

"Hand `emit` formulas of one family for the sample's target, each a multiple of `known`."
function explain(emit::F, shop::Workshop, known::Term, family::Int) where {F}
    sample = sample_of(shop)
    divisor = values_of(shop, [known])
    (divisor === nothing || any(iszero, divisor)) && return nothing
    target = Target(sample.data.y ./ divisor, sample.root_weights .* abs.(divisor))
    return explain_through(shop, target, FAMILIES[mod1(family, end)]...) do t
        append!(t.factors, clone(known).factors)
        emit([t])
    end
end
