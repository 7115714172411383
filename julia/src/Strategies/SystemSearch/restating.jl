"A rate is restated on about so many nodes."
const RESTATED_NODES = 128

"""
Other equations for a state, from a short sparse search. Its target is the rate along a fitted course: that of the
present equation, and the disturbance that the fit needs beside it.
"""
function restatements(job::Job, shooting::Shooting, fit::Fit, state::Int)
    (; problem, rng), (; recording) = job, shooting.flow
    own, columns = fit.tree[tree_spans(fit.tree)[state]], variables_along(recording, fit.course)
    rates, is_valid = evaluate(problem.language, own, reduce(hcat, columns))
    pushes = is_valid ? disturbance_rates(shooting, fit, state) : nothing
    pushes === nothing && return Sum[]
    weights = rand(rng, Bool) ? nothing : [1 / sum(noise_at(recording, fit.course, state, k)) for k in eachindex(rates)]
    inner = filter(k -> !is_first(recording, k) && recording.steps[k] > 0, eachindex(rates))
    length(inner) >= 8 || return Sum[]
    nodes = inner[unique(round.(Int, range(1, length(inner); length=RESTATED_NODES)))]
    data = subset(Dataset{Float64}(columns, rates + pushes, weights, nothing), nodes)
    rules = problem.rules.parts[state]
    rules = Rules(rules; maxsize=min(rules.maxsize, rand(rng, 10:26)))
    table = Dataset{Float64}(data.columns, data.y, data.weights, nothing)
    search = lone_search(job, Problem(problem.language, table; rules, problem.tuning, effort=1 / DEFAULT_ISLANDS))
    trees_after!(search, job, rand(rng, 1:3))
    return Sum[formula_of(operator_set(problem), member.tree) for member in reverse(search.archive)]
end
