# Ranking a block of features by what each would add to a least-squares fit, in one matrix product.

"A feature that screening chose."
struct Feature
    block::FeatureBlock
    index::Int
    "The share of the residual that it leaves, made worse by its size."
    score::Float64
    "Its coefficient, or its power if the block is logarithmic."
    coefficient::Float64
end

term_of(feature::Feature) = clone(feature.block.terms[feature.index])
scaled_values(feature::Feature) = view(feature.block.values, feature.index, :)
scale_of(feature::Feature) = feature.block.sizes[feature.index]

"Scores within this factor are those of one function in two spellings."
const SAME_SCORE = 1 + 1e-6

"Add to `best` the block's best features when multiplied row by row by `multiplier`, keeping the `most` best."
function screen!(best::Vector{Feature}, space::Workspace, block::FeatureBlock, multiplier::Vector{Float64}, most::Int)
    products = project!(space.qr, block.values, multiplier)
    (; columns, count, lengths, spanned) = space.qr
    spend!(space, screening_work(size(block.values)..., count))
    unexplained = column_product(columns, 1, 1)
    @inbounds for f in eachindex(block.terms)
        fresh = lengths[f] - spanned[f]
        fresh > 1e-11 * lengths[f] && block.masks[f] & ~space.ops.mask == 0 || continue
        score = (max(1 - products[f, 1]^2 / (fresh * unexplained), 0.0) + 1e-8) / block.priors[f]
        has_place = length(best) < most ? !isnan(score) : score < best[end].score
        has_place && rank!(best, Feature(block, f, score, products[f, 1] / (fresh * block.sizes[f])), most)
    end
    return best
end

function rank!(best::Vector{Feature}, feature::Feature, most::Int)
    place = count(other -> other.score <= feature.score * SAME_SCORE, best)
    place > 0 && feature.score < best[place].score * SAME_SCORE && return nothing
    insert!(best, place + 1, feature)
    resize!(best, min(length(best), most))
    return nothing
end

"One of the ranked features: with probability `greed` the first, and so on."
function choose(space::Workspace, best::Vector{Feature}, greed::Float64)
    return best[something(findfirst(_ -> chance(space, greed), best), 1)]
end
