"A page of different terms from `draw(attempt)`, one for each row of `table`, leaving out the invalid ones."
function Page(draw::F, shop::Workshop, table::Matrix{Float64}, attempts::Int, logarithmic::Bool) where {F}
    terms, sizes, seen = Term[], Float64[], Set{UInt}()
    count, feature = Base.size(table, 1), zeros(row_count(shop))
    fill!(table, 0.0)
    for attempt in 1:attempts
        length(terms) < count || break
        t = draw(attempt)::Term
        normalise!(shop.words, t)
        t.coefficient = 1.0
        key = factors_key(t, true)
        key in seen && continue
        push!(seen, key)
        spend!(shop, 1500)
        values = values_of(shop, [t])
        values === nothing && continue
        logarithmic ? feature .= vector_log.(abs.(values)) : feature .= values
        size = largest_size(feature)
        1e-140 < size < 1e140 && isfinite(sum(feature)) || continue
        push!(terms, t), push!(sizes, size)
        table[length(terms), :] .= feature .* (1 / size)
    end
    priors = [exp(-0.02 * rough_size(t)) for t in terms]
    return Page(terms, table, sizes, priors, [palette_of([t]) for t in terms], logarithmic)
end

function largest_size(values::AbstractVector{Float64})
    size = 0.0
    @simd for x in values
        size = Base.FastMath.max_fast(size, abs(x))
    end
    return size
end

Page(shop::Workshop, terms::Vector{Term}, logarithmic::Bool) =
    Page(i -> terms[i], shop, zeros(length(terms), row_count(shop)), length(terms), logarithmic)

"A table for a page that is needed only until the next of its size."
passing_table(shop::Workshop, features::Int) = scratch(shop.screen, features, row_count(shop))

function random_page(shop::Workshop, logarithmic::Bool, table::Matrix{Float64}=zeros(PAGE_FEATURES, row_count(shop)))
    return Page(shop, table, 3size(table, 1), logarithmic) do _
        logarithmic ? term(1, random_base(shop, 0.25)) : random_term(shop)
    end
end

"The columns most worth trying together."
function leading_columns(shop::Workshop, count::Int)
    weights = diff([0.0; shop.column_odds])
    return sort!(filter(j -> weights[j] > 0, first(sortperm(weights; rev=true), count)))
end

"A constant, powers and functions of single columns, and the simplest products."
function basic_terms(shop::Workshop)
    words, leading = shop.words, leading_columns(shop, 10)
    terms = [term(1); [term(1, column(j)) for j in eachindex(words.positive_columns)]]
    for j in leading
        for power in (2.0, -1.0, 3.0, 0.5, -2.0, 4.0, 1.5, -0.5)
            is_plain = nearest_plain_power(words, power, words.positive_columns[j]) == power
            is_plain && push!(terms, term(1, column(j, power)))
        end
        append!(terms, [term(1, applied(position, [term(1, column(j))])) for position in words.unary])
    end
    for i in leading, j in leading
        i < j && push!(terms, term(1, column(i), column(j)))
        i < j && push!(terms, term(1, group([term(1, column(i)), term(-1, column(j))], 2)))
        i != j && has_division(words) && push!(terms, term(1, column(i), column(j, -1)))
    end
    return terms
end

function basic_bases(shop::Workshop)
    leading, one = leading_columns(shop, 8), term(1)
    bases = [column(j) for j in eachindex(shop.words.positive_columns)]
    for i in leading, sign in (1, -1)
        push!(bases, group([term(1, column(i)), term(sign)]))
        for j in leading, power in (1, 2)
            i < j && push!(bases, group([term(1, column(i, power)), term(sign, column(j, power))]))
        end
    end
    return [term(1, f) for f in bases]
end

"All products of whole powers of the leading columns, from the lowest degree, with few divisions."
function monomials(shop::Workshop, lowest_power::Int)
    leading = leading_columns(shop, 9)
    level = [zeros(Int, length(leading))]
    found = copy(level)
    while length(found) < 2PAGE_FEATURES && maximum(sum(abs, powers) for powers in level) < 7
        level = unique!([
            setindex!(copy(powers), powers[i] + step, i) for powers in level for i in eachindex(leading) for
            step in (1, -1) if step * powers[i] >= 0 && powers[i] + step >= lowest_power
        ])
        append!(found, level)
    end
    return [monomial(leading, powers) for powers in first(found, 6PAGE_FEATURES)]
end

const BASIC_PAGE, POLYNOMIAL_PAGE, MONOMIAL_PAGE = 0, -1, -2

"A page that all islands share: one of the three named ones, or a random one by number."
function library_page(shop::Workshop, number::Int, logarithmic::Bool)
    return shared(shop.problem, (:page, shop.tier, number, logarithmic)) do
        # Its own workshop, so that the island that happens to come first pays nothing more.
        with_workshop(shop.problem, Xoshiro(hash(number, UInt(shop.tier))), shop.tier, false) do maker
            number > 0 && return random_page(maker, logarithmic)
            number == BASIC_PAGE && return Page(maker, (logarithmic ? basic_bases : basic_terms)(maker), logarithmic)
            return Page(maker, monomials(maker, number == MONOMIAL_PAGE && has_division(maker.words) ? -3 : 0), false)
        end
    end::Page
end
