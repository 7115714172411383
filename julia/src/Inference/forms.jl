# A form is priced as a formula and not by its spelling, so a power costs the same as `x^c` and as `exp(c * log(x))`.

function operator_set(problem::Problem)
    return shared(problem, :operator_set) do
        is_template(problem) && return OperatorSet(problem.language, fill(false, maximum(problem.inputs)))
        return OperatorSet(problem.language, Bool[all(>(0), x) for x in problem.ranking_data.columns])
    end::OperatorSet
end

formulas_of(problem::Problem, tree::Tree) =
    Sum[settle!(formula_of(operator_set(problem), tree[range])) for range in tree_spans(tree)]

"A hash that is the same for all spellings of one real form, whichever coefficient of a bracket they make 1."
function form_key(problem::Problem, tree::Tree)
    return foldl(formulas_of(problem, tree); init=UInt(fitted_constants(problem, tree))) do key, formula
        each_factor(f -> f.origin == GROUP && foreach(t -> t.coefficient = 2.0, f.arguments[1]), formula)
        hash(sum_key(formula, false), key)
    end
end

"The price of all of a candidate but the precision of its fitted constants."
function form_price(problem::Problem, tree::Tree)
    total = spelling_price(problem, tree)
    is_real(problem.language.domain) || return total + prices(problem).complexity_price * length(tree)
    for (formula, columns) in zip(formulas_of(problem, tree), problem.inputs)
        total += formula_price!(Bill(problem), formula, columns)
    end
    return total
end

function spelling_price(problem::Problem, tree::Tree)
    list, nodes = prices(problem), count(node -> node.kind != PARAMETER, tree)
    return list.node_price * nodes + list.complexity_price * max(complexity(problem, tree) - nodes, 0)
end

"Prices for one problem, and what has been seen of the last formula."
mutable struct Bill
    const list::Prices
    const ops::OperatorSet
    const far_columns::Vector{Bool}
    const rows::Int
    const columns::Vector{Int}
    "The terms that have a coefficient."
    const terms::Vector{Term}
    column_uses::Int
    "A bit for each kind of function."
    kinds::UInt8
    discount::Float64
end

function Bill(problem::Problem)
    return Bill(prices(problem), operator_set(problem), far_columns(problem), table_rows(problem), [], [], 0, 0, 0.0)
end

"A column's first use chooses among all `columns`, and a later one among those in use."
function formula_price!(bill::Bill, formula::Sum, columns::Int)
    (; list), bill.column_uses, bill.kinds, bill.discount = bill, 0, 0, 0.0
    empty!(bill.columns), empty!(bill.terms)
    total = sum_price!(bill, formula, WHOLE, 0) + list.mixing_price * max(count_ones(bill.kinds) - 1, 0)
    total += sum(t -> is_plain_number(t, bill.terms) ? list.round_price : list.fitted_price, bill.terms; init=0.0)
    used, (first_use, later_use) = length(bill.columns), list.column_prices
    used == 0 && return total
    total += used * (first_use + log(columns)) + (bill.column_uses - used) * (later_use + log(used))
    total += list.proportion_price * (length(formula) == 1 && is_proportion(formula[1]))
    total -= list.line_discount / max(bill.rows, 10) * is_line(formula)
    return total + (used == 1) * list.lone_column_price * sum(set_numbers, formula) - bill.discount / used
end

is_proportion(t::Term) = length(t.factors) == 1 && t.factors[1].origin == COLUMN && t.factors[1].power == 1
is_line(formula::Sum) = length(formula) == 2 && is_proportion(formula[1]) && is_constant(formula[2])

"How many of a term's coefficient and its columns' powers are set and not fitted. A power of 1 is none."
function set_numbers(t::Term)
    return is_constant(t) ? 0 : !is_free(t) + any(f -> f.origin == COLUMN && f.power != 1 && !is_free(f), t.factors)
end

"Whether a coefficient needs no digits of its own: it is round, one over a round number, or that of an earlier term."
function is_plain_number(t::Term, terms::Vector{Term})
    size = abs(t.coefficient)
    is_first = terms[findfirst(other -> isequal(abs(other.coefficient), size), terms)::Int] === t
    return is_round(size) || is_round(1 / size) || !is_first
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
        total += list.unit_prices[2] * any(j -> units_clash(part[j], t), 1:(i - 1))
        is_sloped = has_offset && length(t.factors) == 1 && t.factors[1].power == 1
        for f in t.factors
            total += factor_price!(bill, f, depth)
            total += list.far_origin_price * (f.origin == COLUMN && bill.far_columns[f.index] && !is_sloped)
            bill.discount += depth == 0 ? saturation_discount(bill, t, f, has_offset) : 0.0
        end
    end
    return total
end

function units_clash(a::Term, b::Term)
    return !is_free(a) && !is_free(b) && !is_constant(a) && issetequal(used_columns([a]), used_columns([b]))
end

"""
The discount for a bracket `f` of `t` that levels off: `1 - exp(k x)`, `1 / (1 + c exp(k x))`, `1 / (1 + c x^n)`, or
`x / (k + x)`. With an offset, the last has no height to read.
"""
function saturation_discount(bill::Bill, t::Term, f::Factor, has_offset::Bool)
    f.origin == GROUP && abs(f.power) == 1 && length(f.arguments[1]) == 2 || return 0.0
    (rising, level), (hyperbolic, relaxing, logistic) = f.arguments[1], bill.list.saturation_discounts
    is_constant(level) && !is_constant(rising) || return 0.0
    is_sum = level.coefficient * rising.coefficient > 0
    if is_plain_exponential(bill.ops, rising)
        f.power > 0 && return relaxing * (level.coefficient == -rising.coefficient)
        return is_sum * (logistic + bill.list.height_discount * !is_free(level))
    end
    if length(rising.factors) == 1 && rising.factors[1].origin == COLUMN && is_free(rising.factors[1])
        return (f.power < 0 && is_sum) * (hyperbolic + bill.list.height_discount * !is_free(level))
    end
    is_above(inner::Factor) = any(g -> g.power == inner.power && base_key(g, true) == base_key(inner, true), t.factors)
    is_hyperbolic = f.power < 0 && is_sum && all(is_above, rising.factors)
    return is_hyperbolic * (hyperbolic + bill.list.height_discount * !(is_free(rising) || has_offset))
end

function is_plain_exponential(ops::OperatorSet, t::Term)
    length(t.factors) == 1 && applies(ops, t.factors[1], code"exp") || return false
    exponent = t.factors[1].arguments[1]
    return length(exponent) == 1 && all(f -> f.origin == COLUMN && abs(f.power) == 1, exponent[1].factors)
end

function factor_price!(bill::Bill, f::Factor, depth::Int)
    (; list, ops), total = bill, power_price(bill.list, f)
    if f.origin == COLUMN
        bill.column_uses += 1
        f.index in bill.columns || push!(bill.columns, f.index)
        return total
    elseif f.origin == GROUP
        is_compound = f.power < 0 && any(t -> any(inner -> inner.power < 0, t.factors), f.arguments[1])
        total += list.bracket_price + list.compound_fraction_price * is_compound
        return total + list.raised_prices[1] * (abs(f.power) != 1) + sum_price!(bill, f.arguments[1], IN_BRACKET, depth)
    end
    kind = function_kind(ops, f)
    bill.kinds |= 0x01 << kind
    total += list.function_prices[kind] + list.nesting_price * depth + list.raised_prices[2] * (f.power != 1)
    if is_wave(ops, f)
        total += list.chirp_price * any(t -> !is_constant(t) && all(g -> g.power < 0, t.factors), f.arguments[1])
    elseif code_at(ops, f.index) != 0
        total += list.unit_prices[1] * all(is_bare_column, f.arguments)
    end
    return total + sum(argument -> sum_price!(bill, argument, IN_FUNCTION, depth + 1), f.arguments)
end

function is_bare_column(part::Sum)
    return length(part) == 1 && !is_free(part[1]) && length(part[1].factors) == 1 && part[1].factors[1].origin == COLUMN
end

"Its place in `function_prices`. Nobody writes an operator of their own without expecting it, so that is cheap."
function function_kind(ops::OperatorSet, f::Factor)
    code = code_at(ops, f.index)
    code in (code"exp", code"^", 0) && return 1
    return code in (code"log", code"log10", code"log2") ? 2 : is_wave(ops, f) ? 3 : 4
end

function power_price(list::Prices, f::Factor)
    f.power == 1 && return 0.0
    kind = something(findfirst(==(f.power == -0.5 ? 0.5 : f.power), (-1.0, 2.0, 0.5, -2.0, 3.0)), 6)
    return list.power_prices[is_free(f) ? 7 : kind] + list.steepness_price * log(max(abs(f.power) / 4, 1))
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

"Whether a factor is a wave in such a column with no phase, for which its fitted frequency must then stand in."
function lacks_phase(problem::Problem, f::Factor)
    is_wave(operator_set(problem), f) && !any(is_constant, f.arguments[1]) || return false
    is_far = far_columns(problem)
    return any(t -> is_free(t) && all(j -> is_far[j], used_columns([t])), f.arguments[1])
end
