"""
A least-squares fit that columns are added to, and that tells for a whole page at once how much
each feature would add to it. Its first column is the residual and the rest are orthonormal.
"""
mutable struct Screen
    const columns::Matrix{Float64}
    const weighted::Matrix{Float64}
    count::Int
    products::Matrix{Float64}
    const lengths::Vector{Float64}
    const spanned::Vector{Float64}
end

const MOST_SCREEN_COLUMNS = 32

function Screen(rows::Int)
    return Screen(zeros(rows, MOST_SCREEN_COLUMNS), zeros(rows, MOST_SCREEN_COLUMNS), 1, zeros(0, 0), [], [])
end

residual(screen::Screen) = view(screen.columns, :, 1)

function reset!(screen::Screen, target)
    screen.count = 1
    @simd ivdep for i in axes(screen.columns, 1)
        @inbounds screen.columns[i, 1] = target[i]
    end
    return screen
end

@inline function column_product(A::Matrix{Float64}, a::Int, b::Int)
    total = 0.0
    @simd for i in axes(A, 1)
        @inbounds total = muladd(A[i, a], A[i, b], total)
    end
    return total
end

@inline function subtract_column!(A::Matrix{Float64}, from::Int, amount::Float64, other::Int)
    @simd ivdep for i in axes(A, 1)
        @inbounds A[i, from] = muladd(-amount, A[i, other], A[i, from])
    end
end

"Add a column by modified Gram–Schmidt. False if the fit already spans it."
function include!(screen::Screen, values)
    A, new = screen.columns, screen.count + 1
    new <= size(A, 2) || return false
    @simd ivdep for i in axes(A, 1)
        @inbounds A[i, new] = values[i]
    end
    before = column_product(A, new, new)
    for j in 2:(screen.count)
        subtract_column!(A, new, column_product(A, new, j), j)
    end
    after = column_product(A, new, new)
    after > 1e-18 * before && isfinite(after) && after > floatmin(Float64) || return false
    view(A, :, new) .*= 1 / sqrt(after)
    subtract_column!(A, 1, column_product(A, 1, new), new)
    screen.count = new
    return true
end

"A feature that a screen picked, to be multiplied row by row by `multiplier`."
struct Pick
    page::Page
    feature::Int
    "The share of the residual that it leaves, made worse by its size."
    score::Float64
    "Its coefficient, or its power if the page is logarithmic."
    coefficient::Float64
end

picked_term(pick::Pick) = clone(pick.page.terms[pick.feature])
picked_values(pick::Pick) = view(pick.page.values, pick.feature, :)

"Add to `picks` the page's best features when multiplied by `multiplier`, keeping the `most` best."
function screen!(picks::Vector{Pick}, shop::Workshop, screen::Screen, page::Page, multiplier::Vector{Float64}, most::Int)
    (; columns, weighted, count, lengths, spanned) = screen
    features, rows = size(page.values)
    size(screen.products, 1) < features && (screen.products = zeros(features, MOST_SCREEN_COLUMNS))
    products = view(screen.products, 1:features, 1:count)
    @inbounds for j in 1:count
        @simd ivdep for i in 1:rows
            weighted[i, j] = multiplier[i] * columns[i, j]
        end
    end
    mul!(products, page.values, view(weighted, :, 1:count))
    sum_squares!(resize!(lengths, features), page.values, i -> @inbounds(multiplier[i]^2), 1:rows)
    sum_squares!(resize!(spanned, features), screen.products, _ -> 1.0, 2:count)
    spend!(shop, 500 + features * (4 + rows * (0.12 + 0.02count)))
    unexplained = column_product(columns, 1, 1)
    @inbounds for f in 1:features
        fresh = lengths[f] - spanned[f]
        fresh > 1e-11 * lengths[f] || continue
        score = (max(1 - products[f, 1]^2 / (fresh * unexplained), 0.0) + 1e-8) / page.priors[f]
        length(picks) < most ? !isnan(score) || continue : score < picks[end].score || continue
        place = count_better(picks, score)
        place > 0 && score < picks[place].score * (1 + 1e-6) && continue
        insert!(picks, place + 1, Pick(page, f, score, products[f, 1] / (fresh * page.sizes[f])))
        length(picks) > most && pop!(picks)
    end
    return picks
end

count_better(picks::Vector{Pick}, score::Float64) = count(pick -> pick.score <= score * (1 + 1e-6), picks)

function sum_squares!(totals::Vector{Float64}, A::Matrix{Float64}, weight::F, columns::UnitRange{Int}) where {F}
    fill!(totals, 0.0)
    for j in columns
        w = weight(j)
        @simd ivdep for f in eachindex(totals)
            @inbounds totals[f] = muladd(w * A[f, j], A[f, j], totals[f])
        end
    end
end

"A workshop, a screen and the pages that one job may use."
struct Bench
    shop::Workshop
    screen::Screen
    pages::Int
    "Sums from the island's better formulas, and pages of features built on them."
    parts::Vector{Sum}
    own_pages::Vector{Page}
end

Bench(shop::Workshop, step::Int) = Bench(shop, Screen(row_count(shop)), page_count(shop, step), Sum[], Page[])

"The basic page and `count` others."
function some_pages(bench::Bench, logarithmic::Bool, count::Int)
    shop = bench.shop
    pages = [library_page(shop, BASIC_PAGE, logarithmic)]
    first = rand(shop.rng, 1:(bench.pages))
    for i in 1:min(count, bench.pages)
        push!(pages, library_page(shop, mod1(first + i, bench.pages), logarithmic))
    end
    !logarithmic && chance(shop, 0.15count) && push!(pages, library_page(shop, MONOMIAL_PAGE, false))
    return append!(pages, filter(page -> page.logarithmic == logarithmic, bench.own_pages))
end

"One of the picks: usually the best."
function choose(shop::Workshop, picks::Vector{Pick}, greed::Float64=0.55)
    return picks[something(findfirst(_ -> chance(shop, greed), picks), 1)]
end
