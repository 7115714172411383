# Formulas by forward selection, on a transform of the target that makes some family of laws linear.

function term_blocks(space::Workspace)
    kind = weighted_choice(space.rng, space.priors.block_odds)
    kind == 1 && return [dictionary_block(space, POLYNOMIAL_BLOCK, false)]
    kind == 2 && return [dictionary_block(space, number, false) for number in (BASIC_BLOCK, MONOMIAL_BLOCK)]
    return some_blocks(space, false, 6)
end

"The target as a sum of terms."
function explain_as_sum(emit::F, space::Workspace, target::Target) where {F}
    sources = sources_of(term_blocks(space), target.weights, :term)
    start = choices(sources[1], chance(space, space.priors.sum_with_constant) ? (1:1) : (1:0))
    return forward_select!((terms, _) -> emit(terms), space, target, sources, start, rand(space.rng, 3:9))
end

"The product of the factors, negated if that makes it positive."
function positive_sum(space::Workspace, factors::Vector{Factor})
    sum = [Term(1, factors, false)]
    values = values_of(space, sum)
    return values !== nothing && values[1] < 0 ? scale!(sum, -1.0) : sum
end

"The factor `|base|^power`, with the power free if the base keeps one sign and else whole."
function power_of(space::Workspace, factors::Vector{Factor}, power::Float64)
    base = positive_sum(space, factors)
    values = values_of(space, base)
    is_positive = values !== nothing && all(>(0), values)
    f = group(base, is_positive ? power : nearest_plain_power(space.ops, power, false))
    f.free = is_positive
    return f
end

"The target as a product of powers and an exponential, from a sum for its logarithm."
function explain_as_product(emit::F, space::Workspace, target::Target) where {F}
    (; ops, priors), logs = space, transformed(target, y -> vector_log(abs(y)), inv)
    sources = sources_of(some_blocks(space, true, 8), logs.weights, :power)
    one = Source(dictionary_block(space, BASIC_BLOCK, false), logs.weights, :exponent)
    if offers(ops, code"exp") && chance(space, priors.product_with_exp)
        append!(sources, sources_of(some_blocks(space, false, 6), logs.weights, :exponent))
    end
    leading = leading_columns(space, min(12, row_count(space) ÷ 3))
    columns = findall(sources[1].block.terms) do t
        length(t.factors) == 1 && t.factors[1].origin == COLUMN && t.factors[1].index in leading
    end
    start = [choices(one, 1:1); choices(sources[1], chance(space, priors.product_from_columns) ? columns : Int[])]
    forward_select!(space, logs, sources, start, 3) do terms, roles
        product = Term(exp(terms[1].coefficient), Factor[], true)
        for (t, role) in Iterators.drop(zip(terms, roles), 1)
            f = role == :power ? power_of(space, t.factors, t.coefficient) : applied(ops.positions[code"exp"], [t])
            push!(product.factors, f)
        end
        values = values_of(space, [product])
        values === nothing && return
        emit(scale!([product], sum(sign.(values) .* target.values .* target.weights) < 0 ? -1.0 : 1.0))
    end
end

"The target as `P / (1 + Q)`, from `y = P - y Q`."
function explain_as_ratio(emit::F, space::Workspace, target::Target) where {F}
    blocks, below = term_blocks(space), -target.weights .* target.values
    sources = [sources_of(blocks, target.weights, :above); sources_of(blocks, below, :below)]
    # Forward selection is easily misled here, so some start from two whole polynomials, to be pruned.
    dense, polynomial = chance(space, space.priors.dense_ratio), dictionary_block(space, POLYNOMIAL_BLOCK, false)
    lengths = min.(rand(space.rng, 2:(2 + 3min(space.problem.inputs[1], 3)), 2), length(polynomial.terms)) .* dense
    start = choices(Source(polynomial, target.weights, :above), 1:lengths[1])
    append!(start, choices(Source(polynomial, below, :below), 2:lengths[2]))
    forward_select!(space, target, sources, start, dense ? 2 : rand(space.rng, 4:10)) do terms, roles
        above = terms[roles .== :above]
        isempty(above) || emit([term(1, group(above), group([term(1); terms[roles .== :below]], -1))])
    end
end

"The position of a function that can be undone, of the kind `outer`; or 0."
function random_invertible(space::Workspace, outer::Symbol)
    suits(position) = outer == :function || (outer == :exp && code_at(space.ops, position) == code"exp")
    invertible = filter(p -> properties_at(space.ops, p).inverse !== nothing && suits(p), space.ops.unary)
    return something(random_or_nothing(space, invertible), 0)
end

"The target as some power, or some function, of what `inner` explains."
function explain_through(emit::F, space::Workspace, target::Target, outer::Symbol, inner::Symbol) where {F}
    position = random_invertible(space, outer)
    power = random_power(space, outer == :inverse ? [-1, -1, -0.5, -2] : outer == :root ? [0.5, 0.5, -0.5, 2] : [1.0])
    takes_both_signs = position == 0 ? isodd(power) : outer != :exp
    side = takes_both_signs ? 1.0 : copysign(1.0, sum(target.values))
    # An arccosine is a quarter turn less an arcsine.
    is_arcsine = position != 0 && code_at(space.ops, position) == code"asin" && !has(space.ops, code"acos")
    offset, sign_outside = is_arcsine && chance(space, space.priors.complementary_arc) ? (π / 2, -1.0) : (0.0, side)
    target = Target(sign_outside .* (target.values .- offset), target.weights)
    target = if position == 0
        transformed(target, y -> real_power(y, 1 / power), y -> real_power(abs(y), 1 / power - 1))
    else
        transformed(target, properties_at(space.ops, position).inverse...)::Target
    end
    function wrap(sum::Sum)
        t = term(sign_outside, position == 0 ? group(sum, power) : applied(position, sum))
        return emit(offset == 0 ? t : term(1, group([t, term(offset)])))
    end
    inner == :product && return explain_as_product(wrap, space, target)
    inner == :ratio && has_division(space.ops) && return explain_as_ratio(wrap, space, target)
    return explain_as_sum(wrap, space, target)
end

"A product of columns that the target seems to be a multiple of, or that has its dimension."
function likely_prefactor(space::Workspace)
    (; ops, priors), sample = space, sample_of(space)
    balanced = balance!(space, [column_term(space)], target_dimension(space))
    if target_dimension(space) !== nothing && chance(space, priors.prefactor_from_units)
        return Term(1, balanced[1].factors, false)
    end
    known, tolerance = term(1), log_uniform(space, priors.prefactor_tolerance...)
    explain_as_product(space, Target(sample.data.y, sample.root_weights)) do formula
        columns = filter(f -> f.origin == COLUMN, normalize!(ops, formula[1]))
        known.factors = [column(f.index, round(f.power)) for f in columns if abs(f.power - round(f.power)) < tolerance]
    end
    normalize!(ops, known)
    return known
end

"Some factors of a formula's terms, above all the columns that stand nowhere else in it."
function separable_part(space::Workspace, formula::Sum)
    (; lone_column_separates, other_factor_separates), factors = space.priors, all_factors(formula)
    uses(j::Int) = count(f -> f.origin == COLUMN && f.index == j, factors)
    stands_apart(f::Factor) = f.origin == COLUMN && uses(f.index) <= length(formula)
    is_kept(f::Factor) = !is_free(f) && chance(space, stands_apart(f) ? lone_column_separates : other_factor_separates)
    return Term(1, filter(is_kept, rand(space.rng, formula).factors), false)
end

"Hand `emit` formulas of one of the `families` for the subsample's target, each a multiple of `known`."
function explain(emit::F, space::Workspace, known::Term, family::Int) where {F}
    sample, divisor = sample_of(space), values_of(space, [known])
    (divisor === nothing || any(iszero, divisor)) && return nothing
    target = Target(sample.data.y ./ divisor, sample.root_weights .* abs.(divisor))
    return explain_through(space, target, space.priors.families[mod1(family, end)]...) do t
        append!(t.factors, clone(known).factors)
        emit([t])
    end
end
