# The prior over equations, as prices in nats. A form is priced as a formula and not by its spelling, so a power
# costs the same as `x^c` and as `exp(c * log(x))`. See Guimerà et al., A Bayesian machine scientist (2020).

"What each part of an equation must gain in log-likelihood. A benchmark may set any of them."
Base.@kwdef mutable struct Prices
    "Each term of a sum but the first: in the whole sum, in a bracket, and in a function."
    term_prices::NTuple{3,Float64} = (1.0, 1.0, 2.2)
    "A constant term, in the same places."
    offset_prices::NTuple{3,Float64} = (1.8, 1.6, 1.2)
    "A column's first use and each later one, beside the choice of which."
    column_prices::NTuple{2,Float64} = (1.0, 1.6)
    bracket_price::Float64 = 0.8
    "An exponential, a logarithm, a wave, and any other function."
    function_prices::NTuple{4,Float64} = (2.3, 3.2, 3.5, 4.0)
    "For each function that a function stands within, and for each kind of function beyond the first."
    nesting_price::Float64 = 2.5
    mixing_price::Float64 = 1.3
    "The powers -1; 2; ±1/2; -2; 3; other whole ones and halves; and one that is fitted."
    power_prices::NTuple{7,Float64} = (0.7, 0.7, 1.9, 2.0, 2.1, 3.0, 2.5)
    "For each factor of e by which a power passes 4."
    steepness_price::Float64 = 3.0
    "A bracket to any power but 1 and -1, and a function to any but 1."
    raised_prices::NTuple{2,Float64} = (1.1, 1.0)
    "A fraction within a denominator: `a / (1 + k / x)` hides the saturation `a * x / (k + x)`, which is cheap."
    compound_fraction_price::Float64 = 2.0
    saturation_discount::Float64 = 2.5
    """
    Forms that hold only in one unit: a function of one column with no scale; and a sum of two unlike terms in the
    same columns with no scale between them.
    """
    unit_prices::NTuple{2,Float64} = (1.7, 2.0)
    "A column that is far from its origin, in a place where that origin matters."
    far_origin_price::Float64 = 2.5
    "A round number, and a fitted one, beside the cost of its precision."
    round_price::Float64 = 2.7
    fitted_price::Float64 = 1.5
    "The share of that cost which is charged. Laws keep to sizes that show in the data, which a prior does not know."
    precision_weight::Float64 = 0.8
    "A wave without a phase, far from the origin, whose frequency must then stand in for one."
    missing_phase_price::Float64 = 20.0
    "A pole that the data show, and any other. The latter must also beat its rivals by `POLE_PENALTY`."
    pole_prices::NTuple{2,Float64} = (3.0, 10.0)
    "Each node, so that the shorter of two spellings wins; and each unit that the user's complexities add."
    node_price::Float64 = 0.05
    complexity_price::Float64 = 1.5
end

prices(problem::Problem) = tuned(Prices, problem)

function operator_set(problem::Problem)
    return shared(problem, :operator_set) do
        is_template(problem) && return OperatorSet(problem.language, fill(false, maximum(problem.inputs)))
        return OperatorSet(problem.language, Bool[all(>(0), x) for x in problem.ranking_data.columns])
    end::OperatorSet
end

formulas_of(problem::Problem, tree::Tree) =
    Sum[settle!(formula_of(operator_set(problem), tree[range])) for range in tree_spans(tree)]

"The price of all of a candidate but the precision of its fitted constants."
function form_price(problem::Problem, tree::Tree)
    is_real(problem.language.domain) || return spelling_price(problem, tree) + prices(problem).complexity_price * length(tree)
    parts = zip(formulas_of(problem, tree), problem.inputs)
    return spelling_price(problem, tree) + sum(((formula, columns),) -> formula_price(Bill(problem), formula, columns), parts)
end

function spelling_price(problem::Problem, tree::Tree)
    list, nodes = prices(problem), count(node -> node.kind != PARAMETER, tree)
    return list.node_price * nodes + list.complexity_price * max(complexity(problem, tree) - nodes, 0)
end

"Prices for one problem, and what has been seen of one formula."
mutable struct Bill
    const list::Prices
    const ops::OperatorSet
    const far_columns::Vector{Bool}
    const columns::Vector{Int}
    "The terms that have a coefficient."
    const terms::Vector{Term}
    column_uses::Int
    "A bit for each kind of function."
    kinds::UInt8
end

Bill(problem::Problem) = Bill(prices(problem), operator_set(problem), far_columns(problem), [], [], 0, 0)

"A column's first use chooses among all `columns`, and a later one among those in use."
function formula_price(bill::Bill, formula::Sum, columns::Int)
    (; list), bill.column_uses, bill.kinds = bill, 0, 0
    empty!(bill.columns), empty!(bill.terms)
    total = sum_price!(bill, formula, WHOLE, 0) + list.mixing_price * max(count_ones(bill.kinds) - 1, 0)
    for t in bill.terms
        total += is_plain_number(t, bill.terms) ? list.round_price : list.fitted_price
    end
    used, (first_use, later_use) = length(bill.columns), list.column_prices
    return used == 0 ? total : total + used * (first_use + log(columns)) + (bill.column_uses - used) * (later_use + log(used))
end

"Whether a coefficient needs no digits of its own: it is round, one over a round number, or that of an earlier term."
function is_plain_number(t::Term, terms::Vector{Term})
    size = abs(t.coefficient)
    return is_round(size) || is_round(1 / size) || terms[findfirst(u -> isequal(abs(u.coefficient), size), terms)::Int] !== t
end

"Where a sum stands."
const WHOLE, IN_BRACKET, IN_FUNCTION = 1, 2, 3

"`depth` counts the functions around the sum."
function sum_price!(bill::Bill, part::Sum, place::Int, depth::Int)::Float64
    (; list), varying = bill, count(!is_constant, part)
    has_offset = 0 < varying < length(part)
    total = list.term_prices[place] * max(varying - 1, 0) + list.offset_prices[place] * has_offset
    for (i, t) in enumerate(part)
        is_free(t) && push!(bill.terms, t)
        total += list.unit_prices[2] * any(j -> clash(part[j], t), 1:(i - 1))
        is_line = has_offset && length(t.factors) == 1 && t.factors[1].power == 1
        for f in t.factors
            total += factor_price!(bill, f, depth) - list.saturation_discount * saturates(t, f)
            total += list.far_origin_price * (f.origin == COLUMN && bill.far_columns[f.index] && !is_line)
        end
    end
    return total
end

clash(a::Term, b::Term) = !is_free(a) && !is_free(b) && !is_constant(a) && issetequal(used_columns([a]), used_columns([b]))

"Whether `f` is the denominator of a saturation in `t`, as in `x / (k + x)`."
function saturates(t::Term, f::Factor)
    f.origin == GROUP && f.power == -1 && length(f.arguments[1]) == 2 || return false
    rising, level = f.arguments[1]
    is_constant(level) && !is_constant(rising) && level.coefficient * rising.coefficient > 0 || return false
    return all(inner -> any(g -> g.power == inner.power && base_key(g, true) == base_key(inner, true), t.factors), rising.factors)
end

function factor_price!(bill::Bill, f::Factor, depth::Int)
    (; list, ops), total = bill, power_price(bill.list, f)
    if f.origin == COLUMN
        bill.column_uses += 1
        f.index in bill.columns || push!(bill.columns, f.index)
        return total
    elseif f.origin == GROUP
        is_compound = f.power < 0 && any(t -> any(inner -> inner.power < 0, t.factors), f.arguments[1])
        total += list.bracket_price + list.compound_fraction_price * is_compound + list.raised_prices[1] * (abs(f.power) != 1)
        return total + sum_price!(bill, f.arguments[1], IN_BRACKET, depth)
    end
    kind = function_kind(ops, f)
    bill.kinds |= 0x01 << kind
    total += list.function_prices[kind] + list.nesting_price * depth + list.raised_prices[2] * (f.power != 1)
    total += list.unit_prices[1] * (!is_wave(ops, f) && code_at(ops, f.index) != 0 && all(is_bare_column, f.arguments))
    return total + sum(argument -> sum_price!(bill, argument, IN_FUNCTION, depth + 1), f.arguments)
end

is_bare_column(part::Sum) = length(part) == 1 && !is_free(part[1]) && length(part[1].factors) == 1 && part[1].factors[1].origin == COLUMN

"Its place in `function_prices`. Nobody writes an operator of their own without expecting it, so that is cheap."
function function_kind(ops::OperatorSet, f::Factor)
    code = code_at(ops, f.index)
    return code in (code"exp", code"^", 0) ? 1 : code in (code"log", code"log10", code"log2") ? 2 : is_wave(ops, f) ? 3 : 4
end

function power_price(list::Prices, f::Factor)
    f.power == 1 && return 0.0
    kind = is_free(f) ? 7 : something(findfirst(==(f.power == -0.5 ? 0.5 : f.power), (-1.0, 2.0, 0.5, -2.0, 3.0)), 6)
    return list.power_prices[kind] + list.steepness_price * log(max(abs(f.power) / 4, 1))
end

"A column is far from its origin if that is this many times its range away."
const FAR_FROM_ORIGIN = 3

function far_columns(problem::Problem)
    return shared(problem, :far_columns) do
        is_template(problem) && return fill(false, maximum(problem.inputs))
        ranges = NTuple{2,Float64}[extrema(x) for x in problem.ranking_data.columns]
        Bool[high > low && max(low, -high) > FAR_FROM_ORIGIN * (high - low) for (low, high) in ranges]
    end::Vector{Bool}
end

"Whether a factor is a wave of fitted frequency and no phase, in a column that is far from its origin."
function lacks_phase(problem::Problem, f::Factor)
    is_wave(operator_set(problem), f) && !any(is_constant, f.arguments[1]) || return false
    is_far = far_columns(problem)
    return any(t -> is_free(t) && !is_constant(t) && all(j -> is_far[j], used_columns([t])), f.arguments[1])
end

"A hash that is the same for all spellings of one real form, whatever its fitted constants."
function form_key(problem::Problem, tree::Tree)
    return foldl((key, formula) -> hash(sum_key(formula, false), key), formulas_of(problem, tree); init=UInt(0))
end
