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
Forward selection that starts with the `given` picks. After each new feature it calls
`stage(terms, roles)`, with least-squares coefficients in the terms.
"""
function regress!(stage::F, bench::Bench, target::Target, sources::Vector{Source}, given::Vector{Tuple{Pick,Source}}, steps::Int) where {F}
    (; shop, screen) = bench
    reset!(screen, target.values .* target.weights)
    total = column_product(screen.columns, 1, 1)
    chosen, design = Tuple{Pick,Source}[], zeros(row_count(shop), MOST_SCREEN_COLUMNS)
    function take!(pick::Pick, source::Source)
        values = view(design, :, screen.count) .= picked_values(pick) .* source.multiplier
        return include!(screen, values) && (push!(chosen, (pick, source)); true)
    end
    foreach(choice -> take!(choice...), given)
    for step in 0:steps
        if step > 0
            picks = Pick[]
            owners = [isempty(screen!(picks, shop, screen, s.page, s.multiplier, 4)) ? Pick[] : copy(picks) for s in sources]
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

function term_pages(bench::Bench)
    draw = rand(bench.shop.rng)
    draw < 0.2 && return [library_page(bench.shop, POLYNOMIAL_PAGE, false)]
    draw < 0.4 && return [library_page(bench.shop, number, false) for number in (BASIC_PAGE, MONOMIAL_PAGE)]
    return some_pages(bench, false, 6)
end

"The target as a sum of terms and logarithms."
function explain_as_sum(emit::F, bench::Bench, target::Target) where {F}
    shop = bench.shop
    sources = sources_of(term_pages(bench), target.weights, :term)
    logarithm = shop.words.positions[code"log"]
    logarithm != 0 && chance(shop, 0.3) && append!(sources, sources_of(some_pages(bench, true, 3), target.weights, :log))
    regress!(bench, target, sources, given(sources[1], 1:chance(shop, 0.6)), rand(shop.rng, 3:9)) do terms, roles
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
function explain_as_product(emit::F, bench::Bench, target::Target) where {F}
    shop = bench.shop
    logs = transformed(target, y -> vector_log(abs(y)), inv)
    sources = sources_of(some_pages(bench, true, 8), logs.weights, :power)
    one = Source(library_page(shop, BASIC_PAGE, false), logs.weights, :exponent)
    exponential = shop.words.positions[code"exp"]
    exponential != 0 && chance(shop, 0.6) && append!(sources, sources_of(some_pages(bench, false, 6), logs.weights, :exponent))
    leading = leading_columns(shop, min(12, row_count(shop) ÷ 3))
    columns = findall(t -> length(t.factors) == 1 && t.factors[1].origin == COLUMN && t.factors[1].index in leading, sources[1].page.terms)
    regress!(bench, logs, sources, [given(one, 1:1); given(sources[1], chance(shop, 0.85) ? columns : Int[])], 3) do terms, roles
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
function explain_as_ratio(emit::F, bench::Bench, target::Target) where {F}
    pages = term_pages(bench)
    below = -target.weights .* target.values
    sources = [sources_of(pages, target.weights, :above); sources_of(pages, below, :below)]
    regress!(bench, target, sources, given(sources[1], 1:0), rand(bench.shop.rng, 4:10)) do terms, roles
        above = terms[roles .== :above]
        isempty(above) || emit([term(1, group(above), group([term(1); terms[roles .== :below]], -1))])
    end
end

const INVERSES = Dict{Int,NTuple{2,Function}}(
    code"log" => (exp, exp),
    code"asin" => (sin, cos),
    code"acos" => (cos, sin),
    code"atan" => (tan, y -> 1 + tan(y)^2),
    code"sin" => (asin ∘ (y -> clamp(y, -1, 1)), y -> inv(real_sqrt(1 - y^2))),
    code"cos" => (acos ∘ (y -> clamp(y, -1, 1)), y -> inv(real_sqrt(1 - y^2))),
    code"tanh" => (ATANH, y -> inv(1 - y^2)),
    code"cbrt" => (y -> y^3, y -> 3y^2),
)

"""
Hand `emit` formulas for the sample's target, each a multiple of `known`. `family` picks the kind:
the first few are a product, a sum and a ratio, and the rest are sums under a transform.
"""
function explain(emit::F, bench::Bench, known::Term, family::Int) where {F}
    shop, sample = bench.shop, sample_of(bench.shop)
    divisor = values_of(shop, [known])
    (divisor === nothing || any(iszero, divisor)) && return nothing
    target = transformed(Target(sample.data.y ./ divisor, sample.root_weights .* abs.(divisor)), identity, one)
    multiple(f::Factor) = emit([Term(known.coefficient, [clone(known).factors; f], false)])
    family in (1, 2) && return explain_as_product(sum -> multiple(group(sum)), bench, target)
    family == 5 && has_division(shop.words) && return explain_as_ratio(sum -> multiple(group(sum)), bench, target)
    invertible = filter(position -> haskey(INVERSES, code_at(shop.words, position)), shop.words.unary)
    if family == 8 && !isempty(invertible)
        position = rand(shop.rng, invertible)
        inner = transformed(target, INVERSES[code_at(shop.words, position)]...)::Target
        return (chance(shop, 0.6) ? explain_as_product : explain_as_sum)(sum -> multiple(applied(position, sum)), bench, inner)
    end
    power = random_power(shop, family == 6 ? (-1.0, -1.0, -0.5, -2.0) : family == 7 ? (0.5, 0.5, -0.5, 2.0) : (1.0,), true)
    side = isodd(power) ? 1.0 : sign(sum(target.values))
    root = transformed(target, y -> real_power(side * y, 1 / power), y -> real_power(abs(y), 1 / power - 1))
    return explain_as_sum(sum -> multiple(group([term(side, group(sum, power))])), bench, root)
end

const FAMILIES = 8
