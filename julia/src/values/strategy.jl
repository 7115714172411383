# An evolution strategy for rough losses such as rasters and rollouts
# (Beyer and Sendhoff, Simplify Your Covariance Matrix Adaptation Evolution Strategy, 2017).

"Points are drawn as `mean + step * shape * randn()`. `path` remembers the latest moves."
mutable struct Strategy
    mean::Vector{Float64}
    step::Float64
    shape::Matrix{Float64}
    path::Vector{Float64}
end

function Strategy(mean::Vector{Float64}, step::Float64)
    typical = max(sum(abs, mean) / length(mean), 0.3)
    shape = [(i == j) * (abs(mean[i]) + typical) / 2 for i in eachindex(mean), j in eachindex(mean)]
    return Strategy(mean, step, shape, zero(mean))
end

"A first step size, from fine to coarse."
random_step(job::Job) = exp10(-1.7rand(job.rng))

"Draw and score one generation, and learn from its better half. Returns its best point and loss."
function generation!(strategy::Strategy, job::Job, coordinates::Coordinates)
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

function adapt!(strategy::Strategy, best::Matrix{Float64})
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
patience(strategy::Strategy) = 10 + 2length(strategy.mean)

"The tree with its loss lowered by a short run, which ends after `patience` generations with no gain."
function evolved(job::Job, tree::Tree; generations::Int, patience::Int)
    coordinates = Coordinates(job.problem.language, tree)
    isempty(coordinates.origin) && return tree
    strategy = Strategy(coordinates.origin, random_step(job))
    best, least, stale = coordinates.origin, loss_at!(job, coordinates, coordinates.origin), 0
    for _ in 1:generations
        point, loss = generation!(strategy, job, coordinates)
        best, least, stale = loss < least ? (point, loss, 0) : (best, least, stale + 1)
        (stale >= patience || is_exact(job.problem, least)) && break
    end
    return something(tree_at(coordinates, best), tree)
end

"Runs the strategy on one equation of the front for as long as it gains, over many steps."
mutable struct Tuning <: Island
    "The equation in hand, or an empty tree."
    tree::Tree
    strategy::Strategy
    least::Float64
    stale::Int
    debt::Float64
end

Tuning() = Tuning(Node[], Strategy(Float64[], 1.0, zeros(0, 0), Float64[]), Inf, 0, 0.0)

function work!(island::Tuning, job::Job)
    on_credit(island, job) do
        while !is_over(job) && (!isempty(island.tree) || take_equation!(island, job))
            coordinates = Coordinates(job.problem.language, island.tree)
            point, loss = generation!(island.strategy, job, coordinates)
            island.stale = loss < island.least - 1e-4 * abs(loss) ? 0 : island.stale + 1
            if loss < island.least
                island.least = loss
                propose!(job, tree_at(coordinates, point)::Tree, loss)
            end
            spend!(job, 2000)
            island.stale > patience(island.strategy) && (island.tree = Node[])
        end
    end
end

"Start on an equation that has constants, most often the best. False if there is none."
function take_equation!(island::Tuning, job::Job)
    choices = [Coordinates(job.problem.language, member.tree) for member in job.archive]
    filter!(choice -> !isempty(choice.origin), choices)
    isempty(choices) && return false
    chosen = rand(job.rng, Bool) ? choices[end] : rand(job.rng, choices)
    island.tree, island.strategy = chosen.tree, Strategy(chosen.origin, random_step(job))
    island.least, island.stale = Inf, 0
    return true
end

function to_plain(language::Language, island::Tuning)
    (; mean, step, shape, path) = island.strategy
    return Dict{String,Any}(
        "kind" => "tuning", "tree" => to_plain(language, island.tree), "least" => island.least, "stale" => island.stale,
        "debt" => island.debt, "mean" => copy(mean), "step" => step, "shape" => vec(copy(shape)), "path" => copy(path),
    )
end

function island_from_plain(::Val{:tuning}, problem::Problem, data::AbstractDict)
    mean, shape, path = (collect(Float64, data[key])::Vector{Float64} for key in ("mean", "shape", "path"))
    tree = isempty(data["tree"]) ? Node[] : from_plain(problem.language, data["tree"])
    strategy = Strategy(mean, data["step"], reshape(shape, length(mean), length(mean)), path)
    return Tuning(tree, strategy, data["least"], data["stale"], data["debt"])
end
