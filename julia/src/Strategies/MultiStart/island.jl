"An island that fits the formula from new starting values, and from its best so far with a few drawn anew."
Base.@kwdef mutable struct StartIsland <: Island
    debt::Float64 = 0.0
end

"The rows on which starts are tried. Levels that differ much may blur the curve, so these may be of one."
function starting_sample(job::Job)
    (; problem, rng), columns = job, filter!(>(0), level_column.(job.problem.rules.formula::Tree))
    column = isempty(columns) || rand(rng, Bool) ? 0 : rand(rng, columns)
    code = column == 0 ? 0.0 : Float64(rand(rng, problem.ranking_data.columns[column]))
    return shared(problem, (:starting_sample, column, code)) do
        data = problem.ranking_data
        rows = column == 0 ? data : subset(data, findall(==(code), as_floats(data.columns[column])))
        drawn = subsample(Xoshiro(0), rows, FITTING_ROWS)
        Sample(problem, as_least_squares(problem.criterion.loss, drawn), SquaredError())
    end::Sample
end

"A job does all its work for so many nonlinear constants, and for fewer the square of their share. A wave adds two."
const HARD_CONSTANTS = 5

"The chance of starting from the best point, and of then only nudging it, as from one fringe of a wave to the next."
const FROM_BEST, NUDGED = 0.5, 0.3

"A first fit is given up above this multiple of the best loss."
const HOPELESS_RATIO = 4.0

function work!(island::StartIsland, job::Job)
    (; problem, rng, archive) = job
    start = isempty(archive) ? problem.rules.formula::Tree : archive[end].tree
    with_fitter(problem, starting_sample(job)) do fitter
        best = load!(fitter, as_parameters(start))
        waves = count(i -> is_wave(fitter.tape, i), eachindex(start))
        job.work *= min((length(best) - length(fitter.tape.linear) + 2waves + 0.5) / HARD_CONSTANTS, 1)^2
        on_credit(island, job) do
            (isempty(best) || is_over(job)) && return
            least, known = levenberg_marquardt!(fitter, best; iterations=100, tolerance=1e-9), best
            while !is_over(job)
                point = next_start(rng, fitter, best, isfinite(least))
                loss = levenberg_marquardt!(fitter, point; iterations=15, tolerance=1e-3)
                if loss < HOPELESS_RATIO * least
                    loss = levenberg_marquardt!(fitter, point; iterations=200, tolerance=1e-7, job.deadline)
                end
                margin = count(<(0), point) < count(<(0), best) ? 1e-6 : -1e-6
                best, least = loss < least * (1 + margin) ? (point, loss) : (best, least)
                spend!(fitter, 300length(point))
                spend!(job, fitter)
            end
            is_news = best !== known || job.step == 0 || isempty(archive)
            isfinite(least) && is_news && propose_point!(job, best)
        end
    end
end

function next_start(rng::Xoshiro, fitter::Fitter, best::Vector{Float64}, is_valid::Bool)
    is_valid && rand(rng) < FROM_BEST || return redraw!(rng, fitter, ones(length(best)), collect(eachindex(best)))
    first = rand(rng, eachindex(best))
    nudged = best[first] * (1 + randn(rng) * log_uniform(rng, 1e-3, 0.3))
    rand(rng) < NUDGED && return setindex!(copy(best), nudged, first)
    # The constants of one peak or wave stand side by side.
    return redraw!(rng, fitter, copy(best), collect(first:min(first + rand(rng, 0:2), length(best))))
end

function propose_point!(job::Job, point::Vector{Float64})
    (; language), formula = job.problem, job.problem.rules.formula::Tree
    leaves = map(formula[constant_places(formula)], point) do node, value
        is_by_level(node) || return with_real(language, node, value)
        return with_value(node, ByLevel(level_column(node), value, 0.0, Float64[]))
    end
    return propose!(job, optimize_constants(job, with_constants(formula, leaves)))
end

to_plain(::Language, island::StartIsland) = Dict{String,Any}("kind" => "starts", "debt" => island.debt)
island_from_plain(::Val{:starts}, ::Problem, data::AbstractDict) = StartIsland(data["debt"])
