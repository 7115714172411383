# Formulas by regression, on a transform of the target that makes some family of laws linear.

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
    if offers(shop.words, code"log") && chance(shop, 0.3)
        append!(sources, sources_of(some_pages(shop, true, 3), target.weights, :log))
    end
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
    if offers(shop.words, code"exp") && chance(shop, 0.6)
        append!(sources, sources_of(some_pages(shop, false, 6), logs.weights, :exponent))
    end
    leading = leading_columns(shop, min(12, row_count(shop) ÷ 3))
    columns = findall(sources[1].page.terms) do t
        length(t.factors) == 1 && t.factors[1].origin == COLUMN && t.factors[1].index in leading
    end
    start = [given(one, 1:1); given(sources[1], chance(shop, 0.85) ? columns : Int[])]
    regress!(shop, logs, sources, start, 3) do terms, roles
        product = Term(exp(terms[1].coefficient), Factor[], true)
        for (t, role) in Iterators.drop(zip(terms, roles), 1)
            factor = role == :power ? power_of(shop, t.factors, t.coefficient) : applied(exponential, [t])
            push!(product.factors, factor)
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
    start = given(Source(polynomial, target.weights, :above), 1:lengths[1])
    append!(start, given(Source(polynomial, below, :below), 2:lengths[2]))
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
    outer == :function || filter!(position -> outer == :exp && code_at(shop.words, position) == code"exp", invertible)
    position = isempty(invertible) ? 0 : rand(shop.rng, invertible)
    powers = outer == :inverse ? [-1, -1, -0.5, -2] : outer == :root ? [0.5, 0.5, -0.5, 2] : [1.0]
    power = random_power(shop, powers, true)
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
    uses(j::Int) = count(f -> f.origin == COLUMN && f.index == j, factors)
    stands_apart(f::Factor) = f.origin == COLUMN && uses(f.index) <= length(formula)
    is_kept(f::Factor) = !is_free(f) && chance(shop, stands_apart(f) ? 0.9 : 0.2)
    return Term(1, filter(is_kept, rand(shop.rng, formula).factors), false)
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
