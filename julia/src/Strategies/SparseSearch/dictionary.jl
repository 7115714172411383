# The dictionary of sparse regression: blocks of features, most of them shared by all islands.

"A block of different terms from `draw(attempt)`, one for each row of `table`, leaving out the invalid ones."
function FeatureBlock(draw::F, space::Workspace, table::Matrix{Float64}, attempts::Int, logarithmic::Bool) where {F}
    terms, sizes, seen, feature = Term[], Float64[], Set{UInt}(), zeros(row_count(space))
    fill!(table, 0.0)
    for attempt in 1:attempts
        length(terms) < size(table, 1) || break
        t = draw(attempt)::Term
        normalize!(space.ops, t)
        t.coefficient = 1.0
        key = factors_key(t, true)
        key in seen && continue
        push!(seen, key)
        spend!(space, FEATURE_WORK)
        values = values_of(space, [t])
        values === nothing && continue
        if logarithmic
            feature .= vector_log.(abs.(values))
        else
            feature .= values
        end
        largest = largest_size(feature)
        is_moderate(largest) && isfinite(sum(feature)) || continue
        push!(terms, t)
        push!(sizes, largest)
        table[length(terms), :] .= feature .* (1 / largest)
    end
    priors = [exp(-space.priors.feature_price * rough_size(t)) for t in terms]
    return FeatureBlock(terms, table, sizes, priors, [mask_of([t]) for t in terms], logarithmic)
end

function FeatureBlock(space::Workspace, terms::Vector{Term}, logarithmic::Bool)
    return FeatureBlock(i -> terms[i], space, zeros(length(terms), row_count(space)), length(terms), logarithmic)
end

"A table for a block that is needed only until the next of its size."
temporary_table(space::Workspace, features::Int) = scratch(space.qr, features, row_count(space))

function random_block(space::Workspace, logarithmic::Bool, table::Matrix{Float64})
    return FeatureBlock(space, table, 3size(table, 1), logarithmic) do _
        logarithmic ? term(1, random_base(space, space.priors.function_base)) : random_term(space)
    end
end

variables(space::Workspace) = filter(j -> !is_categorical(space.problem.rules, j), eachindex(space.column_odds))

"The columns most worth trying together."
function leading_columns(space::Workspace, count::Int)
    weights = diff([0.0; space.column_odds])
    return sort!(filter(j -> weights[j] > 0, first(sortperm(weights; rev=true), count)))
end

"How many leading columns the named blocks combine, so that each has a few hundred features."
const TERM_COLUMNS, BASE_COLUMNS, MONOMIAL_COLUMNS = 10, 8, 9
const HIGHEST_DEGREE, LOWEST_POWER = 7, -3

"A constant, powers and functions of single columns, and the simplest products."
function basic_terms(space::Workspace)
    ops, leading = space.ops, leading_columns(space, TERM_COLUMNS)
    terms = [term(1); [term(1, column(j)) for j in variables(space)]]
    for j in leading
        is_plain(power) = nearest_plain_power(ops, power, ops.positive_columns[j]) == power
        append!(terms, Term[term(1, column(j, power)) for power in BASIC_POWERS if is_plain(power)])
        append!(terms, Term[term(1, applied(position, [term(1, column(j))])) for position in ops.unary])
    end
    for i in leading, j in leading
        if i < j
            push!(terms, term(1, column(i), column(j)), term(1, group([term(1, column(i)), term(-1, column(j))], 2)))
        end
        if i != j && has_division(ops)
            push!(terms, term(1, column(i), column(j, -1)))
        end
    end
    return terms
end

"Columns, and the simplest brackets."
function basic_bases(space::Workspace)
    leading = leading_columns(space, BASE_COLUMNS)
    bases = Factor[column(j) for j in variables(space)]
    for i in leading, sign in (1, -1)
        push!(bases, group([term(1, column(i)), term(sign)]))
        for j in filter(>(i), leading), power in (1, 2)
            push!(bases, group([term(1, column(i, power)), term(sign, column(j, power))]))
        end
    end
    return [term(1, f) for f in bases]
end

"All products of whole powers of the leading columns, from the lowest degree."
function monomials(space::Workspace, lowest_power::Int)
    leading = leading_columns(space, MONOMIAL_COLUMNS)
    degree = [zeros(Int, length(leading))]
    found = copy(degree)
    while length(found) < 2BLOCK_FEATURES && maximum(sum(abs, powers) for powers in degree) < HIGHEST_DEGREE
        degree = unique!([
            setindex!(copy(powers), powers[i] + step, i) for powers in degree for i in eachindex(leading) for
            step in (1, -1) if step * powers[i] >= 0 && powers[i] + step >= lowest_power
        ])
        append!(found, degree)
    end
    return [monomial(leading, powers) for powers in first(found, 6BLOCK_FEATURES)]
end

const BASIC_BLOCK, POLYNOMIAL_BLOCK, MONOMIAL_BLOCK = 0, -1, -2

"A block that all islands share: one of the three named ones, or a random one by number."
function dictionary_block(space::Workspace, number::Int, logarithmic::Bool)
    return shared(space.problem, (:block, space.level, number, logarithmic)) do
        # Its own workspace, so that the island that happens to come first pays nothing more.
        with_workspace(space.problem, Xoshiro(hash(number, UInt(space.level))), space.level) do own
            number > 0 && return random_block(own, logarithmic, zeros(BLOCK_FEATURES, row_count(own)))
            basics = logarithmic ? basic_bases : basic_terms
            number == BASIC_BLOCK && return FeatureBlock(own, basics(own), logarithmic)
            divides = number == MONOMIAL_BLOCK && has_division(own.ops)
            return FeatureBlock(own, monomials(own, divides ? LOWEST_POWER : 0), false)
        end
    end::FeatureBlock
end

"The basic block and `count` random ones."
function some_blocks(space::Workspace, logarithmic::Bool, count::Int)
    blocks = [dictionary_block(space, BASIC_BLOCK, logarithmic)]
    start = rand(space.rng, 1:(space.open_blocks))
    for i in 1:min(count, space.open_blocks)
        push!(blocks, dictionary_block(space, mod1(start + i, space.open_blocks), logarithmic))
    end
    if !logarithmic && chance(space, space.priors.monomial_block * count)
        push!(blocks, dictionary_block(space, MONOMIAL_BLOCK, false))
    end
    return blocks
end
