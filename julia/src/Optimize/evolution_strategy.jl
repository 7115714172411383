# An evolution strategy for rough losses such as rasters and rollouts
# (Beyer and Sendhoff, Simplify Your Covariance Matrix Adaptation Evolution Strategy, 2017).

"Points are drawn as `mean + step * shape * randn()`. `path` remembers the latest moves."
mutable struct EvolutionStrategy
    mean::Vector{Float64}
    step::Float64
    shape::Matrix{Float64}
    path::Vector{Float64}
end

function EvolutionStrategy(mean::Vector{Float64}, step::Float64)
    typical = max(sum(abs, mean) / length(mean), 0.3)
    shape = [(i == j) * (abs(mean[i]) + typical) / 2 for i in eachindex(mean), j in eachindex(mean)]
    return EvolutionStrategy(mean, step, shape, zero(mean))
end

"A first step size, from fine to coarse."
random_step(job::Job) = exp10(-1.7rand(job.rng))

"Draw and score one generation, and learn from its better half. Returns its best point and loss."
function generation!(strategy::EvolutionStrategy, job::Job, coordinates::Coordinates)
    count = 4 + floor(Int, 3log(length(strategy.mean)))
    draws = randn(job.rng, length(strategy.mean), count)
    points = strategy.mean .+ strategy.step .* (strategy.shape * draws)
    losses, parents = fill(Inf, count), count ÷ 2
    for i in 1:count
        losses[i] = loss_at!(job, coordinates, points[:, i], sort(losses)[parents])
    end
    order = sortperm(losses)[1:parents]
    is_cut_short(job) || adapt!(strategy, draws[:, order])
    return points[:, order[1]], losses[order[1]]
end

function adapt!(strategy::EvolutionStrategy, best::Matrix{Float64})
    n, parents = size(best)
    weights = log(parents + 0.5) .- log.(1:parents)
    weights ./= sum(weights)
    mass, move = 1 / sum(abs2, weights), best * weights
    path_rate, rank_one = (mass + 2) / (n + mass + 5), 2 / ((n + 1.3)^2 + mass)
    rank_many = min(1 - rank_one, 2 * (mass - 2 + 1 / mass) / ((n + 2)^2 + mass))
    strategy.mean += strategy.step * (strategy.shape * move)
    path = strategy.path = (1 - path_rate) * strategy.path + sqrt(mass * path_rate * (2 - path_rate)) * move
    stretch = (rank_one / 2) .* path .* path' .+ (rank_many / 2) .* ((best .* weights') * best')
    strategy.shape = (1 - (rank_one + rank_many) / 2) * strategy.shape + strategy.shape * stretch
    strategy.step *= exp(min(1.0, path_rate / 2 * (sum(abs2, path) / n - 1)))
    return nothing
end

"Generations without a gain after which a long run ends."
patience(strategy::EvolutionStrategy) = 10 + 2length(strategy.mean)

"The tree with its loss lowered by a short run, which ends after `patience` generations with no gain."
function evolution_strategy(job::Job, tree::Tree; generations::Int, patience::Int)
    coordinates = Coordinates(job.problem.language, tree)
    isempty(coordinates.origin) && return tree
    strategy = EvolutionStrategy(coordinates.origin, random_step(job))
    best, least, stale = coordinates.origin, loss_at!(job, coordinates, coordinates.origin), 0
    for _ in 1:generations
        point, loss = generation!(strategy, job, coordinates)
        best, least, stale = loss < least ? (point, loss, 0) : (best, least, stale + 1)
        (stale >= patience || is_within_rounding(job.problem, least)) && break
    end
    return something(tree_at(coordinates, best), tree)
end
