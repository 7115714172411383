"An index drawn in proportion to the weights whose running sums are `totals`."
weighted_index(rng::Xoshiro, totals::AbstractVector{Float64}) = searchsortedfirst(totals, (1 - rand(rng)) * totals[end])

"An index drawn in proportion to `odds`."
function weighted_choice(rng::Xoshiro, odds::Tuple{Vararg{Float64}})
    draw, totals = rand(rng) * sum(odds), cumsum(odds)
    return something(findfirst(>(draw), totals), length(odds))
end
