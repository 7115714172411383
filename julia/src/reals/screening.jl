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
function screen!(picks::Vector{Pick}, shop::Workshop, page::Page, multiplier::Vector{Float64}, most::Int)
    (; columns, weighted, count, lengths, spanned) = screen = shop.screen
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
        fresh > 1e-11 * lengths[f] && page.palettes[f] & ~shop.words.palette == 0 || continue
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

"The basic page and `count` others."
function some_pages(shop::Workshop, logarithmic::Bool, count::Int)
    pages = [library_page(shop, BASIC_PAGE, logarithmic)]
    first = rand(shop.rng, 1:(shop.pages))
    for i in 1:min(count, shop.pages)
        push!(pages, library_page(shop, mod1(first + i, shop.pages), logarithmic))
    end
    !logarithmic && chance(shop, 0.15count) && push!(pages, library_page(shop, MONOMIAL_PAGE, false))
    return append!(pages, filter(page -> page.logarithmic == logarithmic, shop.own_pages))
end

"One of the picks: usually the best."
function choose(shop::Workshop, picks::Vector{Pick}, greed::Float64=0.55)
    return picks[something(findfirst(_ -> chance(shop, greed), picks), 1)]
end
