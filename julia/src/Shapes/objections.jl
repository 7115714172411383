# The data contradict a requirement if a search without the shape does clearly better, by breaking it among the rows.

"The rows and the steps of that search."
const TRIAL_ROWS, TRIAL_STEPS = 1024, 2

"A clear gain: in nats of description length, and as a factor on the loss."
const CLEAR_NATS, CLEAR_FACTOR = 10.0, 1.1

"A breach is material from this share of the noise. Noise counts up to the same share of the predictions' spread."
const MATERIAL_SHARE = 0.25

"The problem on a sample of its rows, with no shape and no doubt about its noise."
function without_shape(problem::Problem)
    (; language, criterion, nonnegative, tune_constants, tuning) = problem
    rules = Rules(problem.rules; shape=AnyShape())
    rows = subsample(Xoshiro(0), problem.ranking_data, TRIAL_ROWS; reweight=is_reweighable(criterion))
    data, noise = typeof(rows)(rows.columns, rows.y, rows.weights, nothing), NoisePrior(; problem.noise.is_absolute)
    return Problem(language, data; loss=criterion, noise, rules, nonnegative, tune_constants, tuning)
end

"The description length and the loss of the most probable of some trees."
function most_probable(problem::Problem, trees::Vector{Tree})
    losses = Float64[score(Scorer(problem), tree) for tree in trees]
    nats, best = findmin(i -> description_length(problem, trees[i], losses[i], false), eachindex(trees))
    return nats, losses[best]
end

"The root mean square of a tree's breach at the rows, each moved into the requirement's box."
function breach_among_rows(problem::Problem, tree::Tree, requirement::Requirement)
    (; column, low, high), columns = requirement, Vector{Float64}[as_floats(x) for x in problem.data.columns]
    box = Interval[clamp.(extrema(x), range...) for (x, range) in zip(columns, requirement.box)]
    near = Requirement(column, low, high, box)
    point(row::Int) = Float64[clamp(x[row], range...) for (x, range) in zip(columns, box)]
    probes = Probe[Probe(problem, near, point(row)) for row in eachindex(columns[1])]
    sizes = breaches(problem, tree, probes)
    return root_mean_square(Float64[size > probe.allowance ? size : 0.0 for (probe, size) in zip(probes, sizes)])
end

root_mean_square(values::Vector{Float64}) = sqrt(sum(abs2, values) / length(values))

function objections(shape::KnownShape, conclusion::Conclusion, deadline::Deadline)
    (has_passed(deadline) || any(member -> is_law(conclusion.problem, member), conclusion.front)) && return Int[]
    problem, kept = without_shape(conclusion.problem), Tree[member.tree for member in conclusion.front]
    search = new_search(problem; guesses=kept, deadline)::SearchState
    while search.steps < TRIAL_STEPS && !has_passed(deadline) && !has_exact(problem, search.archive)
        step!(search, deadline)
    end
    isempty(search.archive) && return Int[]
    (; tree) = search.archive[end]
    if !isempty(kept)
        (nats, loss), (kept_nats, kept_loss) = most_probable(problem, [tree]), most_probable(problem, kept)
        kept_nats > nats + CLEAR_NATS && kept_loss > penalized(problem, loss, CLEAR_FACTOR) || return Int[]
    end
    values = real_predictions(Scorer(problem), tree)::Vector{Float64}
    noise = root_mean_square(values - as_floats(problem.data.y))
    spread = root_mean_square(values .- sum(values) / length(values))
    least = MATERIAL_SHARE * (spread > 0 ? min(noise, MATERIAL_SHARE * spread) : noise)
    return findall(requirement -> breach_among_rows(problem, tree, requirement) > least, shape.requirements)
end
