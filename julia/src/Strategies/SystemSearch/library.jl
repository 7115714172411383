# The terms that the weak form chooses among.

"A term with a coefficient of 1, as a tree to evaluate, and what it adds to the price of an equation."
struct Entry
    term::Term
    tree::Tree
    price::Float64
end

"The formula as a tree that the equation of `state` may be, or `nothing`."
function legal_tree(problem::Problem, state::Int, formula::Sum)
    tree, rules = tree_of(operator_set(problem), formula), problem.rules.parts[state]
    tree !== nothing && complexity(rules, tree) <= rules.maxsize || return nothing
    return is_well_formed(rules, problem.language, tree) ? tree : nothing
end

"The entries for those of the terms that the equation of `state` may have, each once."
function entries(problem::Problem, state::Int, terms::Vector{Term})
    ops, bill, found = operator_set(problem), Bill(problem), Entry[]
    for t in terms
        formula = normalize!(ops, [Term(1, clone(t).factors, false)])
        length(formula) == 1 && isfinite(formula[1].coefficient) || continue
        # A coefficient that is not round, as a fit would leave it.
        formula[1].coefficient = 1.1
        written = legal_tree(problem, state, formula)
        written === nothing && continue
        price = formula_price!(bill, formula, problem.inputs[state]) + spelling_price(problem, written)
        price += bill.list.term_prices[1]
        price += tuned(SystemSettings, problem).coefficient_nats * count(is_fitted, written)
        formula[1].coefficient = 1.0
        push!(found, Entry(formula[1], copy(compile!(Program(ops), formula)), price))
    end
    return unique!(entry -> factors_key(entry.term, true), found)
end

"Products of up to `degree` variables."
function monomials(variables::Int, degree::Int)
    products = [Int[]]
    for size in 1:degree
        shorter = filter(own -> length(own) == size - 1, products)
        append!(products, [[own; j] for own in shorter for j in maximum(own; init=1):variables])
    end
    return Term[term(1, column.(own)...) for own in products]
end

times(t::Term, factors::Factor...) = Term(1, [t.factors; factors...], false)

"Monomials, inverses and functions of single variables: as many as keep the library near a hundred terms."
function basic_entries(problem::Problem, state::Int)
    return shared(problem, (:basic_entries, state)) do
        ops, variables = operator_set(problem), problem.inputs[state]
        terms = monomials(variables, variables == 1 ? 5 : variables <= 5 ? 3 : 2)
        singles = Factor[applied(position, [term(1, column(j))]) for position in ops.unary for j in 1:variables]
        append!(singles, column.(findall(ops.positive_columns), -1))
        append!(terms, [times(t, f) for t in monomials(variables, variables <= 3 ? 1 : 0) for f in singles])
        return entries(problem, state, terms)
    end::Vector{Entry}
end

"Draws the parts of random terms, at the scales of the variables."
struct Draws
    rng::Xoshiro
    ops::OperatorSet
    columns::Vector{Vector{Float64}}
    "The variables that are drawn more often."
    favoured::Vector{Int}
end

some_variable((; rng, columns, favoured)::Draws) = rand(rng, Bool) ? rand(rng, favoured) : rand(rng, eachindex(columns))
some_size(draws::Draws, j::Int) = (abs(rand(draws.rng, draws.columns[j])) + floatmin(Float32)) * exp(randn(draws.rng))
some_monomial(draws::Draws) = term(1, (column(some_variable(draws)) for _ in 1:rand(draws.rng, (0, 1, 1, 1, 2)))...)

function some_denominator(draws::Draws, j::Int)
    (; rng), power = draws, rand(draws.rng, (1, 1, 1, 2, 2, 3, 4))
    parts = [term(1, column(j, power)), term(some_size(draws, j)^power)]
    if rand(rng) < 0.2
        other = some_variable(draws)
        push!(parts, term(parts[2].coefficient / some_size(draws, other)^power, column(other, power)))
    end
    return rand(rng, Bool) ? [group(parts, -1)] : [column(j, power), group(parts, -1)]
end

function some_function(draws::Draws, j::Int)
    (; rng, ops), other = draws, some_variable(draws)
    isempty(ops.unary) && return Factor[]
    scaled = term(rand(rng, (-1, 1)) / some_size(draws, j), column(j))
    plain, beside = term(1, column(j)), term(rand(rng, (-1, 1)), column(other))
    argument = rand(rng, ([scaled], [scaled], [plain], [plain], [plain, beside], [scaled, term(randn(rng))]))
    return [applied(rand(rng, ops.unary), argument, rand(rng, (1, 1, 1, 1, 1, 1, 2, -1)))]
end

function some_power(draws::Draws, j::Int)
    has_real_powers(draws.ops) && draws.ops.positive_columns[j] || return [column(j, rand(draws.rng, (-1, 1, 2)))]
    return [column(j, 1 + randn(draws.rng))]
end

function some_switch(draws::Draws, j::Int)
    has(draws.ops, code"exp") || return some_denominator(draws, j)
    (; rng, columns), (low, high) = draws, extrema(draws.columns[j])
    rate = rand(rng, (-1, 1)) * 6exp(randn(rng) / 2) / (high - low + floatmin(Float32))
    rising = term(exp(-rate * rand(rng, columns[j])), applied(draws.ops.positions[code"exp"], [term(rate, column(j))]))
    return [group([rising, term(1)], -1)]
end

"In the order of `factor_odds`."
const FACTOR_DRAWS = Function[some_denominator, some_function, some_power, some_switch]

"A monomial or one of the `known` terms, times a factor that may hold constants of its own."
function random_term(draws::Draws, known::Vector{Term}, odds::NTuple{4,Float64})
    (; rng) = draws
    base = !isempty(known) && rand(rng) < 0.4 ? rand(rng, known) : some_monomial(draws)
    rand(rng) < 0.15 && return times(base, column(some_variable(draws), rand(rng, (1, 1, -1))))
    return times(base, FACTOR_DRAWS[weighted_choice(rng, odds)](draws, some_variable(draws))::Vector{Factor}...)
end
