"Runs the strategy on one equation of the front for as long as it gains, over many steps."
mutable struct TuningIsland <: Island
    "The equation in hand, or an empty tree."
    tree::Tree
    strategy::EvolutionStrategy
    least::Float64
    stale::Int
    debt::Float64
end

TuningIsland() = TuningIsland(Node[], EvolutionStrategy(Float64[], 1.0, zeros(0, 0), Float64[]), Inf, 0, 0.0)

function work!(island::TuningIsland, job::Job)
    on_credit(island, job) do
        while !is_over(job) && (!isempty(island.tree) || take_equation!(island, job))
            coordinates = Coordinates(job.problem.language, island.tree)
            point, loss = generation!(island.strategy, job, coordinates)
            island.stale = loss < island.least - 1e-4 * abs(loss) ? 0 : island.stale + 1
            if loss < island.least
                island.least = loss
                propose!(job, tree_at(coordinates, point)::Tree, loss)
            end
            spend!(job, TUNING_GENERATION_WORK)
            if island.stale > patience(island.strategy)
                island.tree = Node[]
            end
        end
    end
end

"Start on an equation that has constants, most often the best. False if there is none."
function take_equation!(island::TuningIsland, job::Job)
    choices = [Coordinates(job.problem.language, member.tree) for member in job.archive]
    filter!(choice -> !isempty(choice.origin), choices)
    isempty(choices) && return false
    chosen = rand(job.rng, Bool) ? choices[end] : rand(job.rng, choices)
    island.tree, island.strategy = chosen.tree, EvolutionStrategy(chosen.origin, random_step(job))
    island.least, island.stale = Inf, 0
    return true
end

function to_plain(language::Language, island::TuningIsland)
    (; mean, step, shape, path) = island.strategy
    return Dict{String,Any}(
        "kind" => "tuning", "tree" => to_plain(language, island.tree), "least" => island.least, "stale" => island.stale,
        "debt" => island.debt, "mean" => copy(mean), "step" => step, "shape" => vec(copy(shape)), "path" => copy(path),
    )
end

function island_from_plain(::Val{:tuning}, problem::Problem, data::AbstractDict)
    mean, shape, path = (collect(Float64, data[key])::Vector{Float64} for key in ("mean", "shape", "path"))
    tree = isempty(data["tree"]) ? Node[] : from_plain(problem.language, data["tree"])
    strategy = EvolutionStrategy(mean, data["step"], reshape(shape, length(mean), length(mean)), path)
    return TuningIsland(tree, strategy, data["least"], data["stale"], data["debt"])
end
