"A system as fitted, with its description length."
struct Candidate
    fit::Fit
    nats::Float64
end

"""
The system's tree with another equation for one state, or `nothing` if the rules allow none for that formula. Rates
are read as sums of processes, so brackets are multiplied out unless they hold only variables that share a constant.
"""
function with_equation(problem::Problem, tree::Tree, state::Int, formula::Sum)
    ops, constants = operator_set(problem), Base.Fix1(count, is_fitted)
    part = legal_tree(problem, state, normalize!(ops, formula))
    for index in reverse(eachindex(formula))
        bracket = findfirst(f -> is_expandable(f) && f.power == 1, formula[index].factors)
        bracket === nothing && continue
        expanded = clone(formula)
        expand!(expanded, index, expanded[index].factors[bracket])
        longer = legal_tree(problem, state, normalize!(ops, expanded))
        has_offset = any(is_constant, formula[index].factors[bracket].arguments[1])
        is_as_simple = longer !== nothing && (part === nothing || has_offset || constants(longer) <= constants(part))
        is_as_simple && length(expanded) > length(formula) && return with_equation(problem, tree, state, expanded)
    end
    return part === nothing ? nothing : spliced(tree, tree_spans(tree)[state], part)
end

"""
A fit of the tree from a course, or `nothing` if it has no hope of `bar` nats. Stiff systems are slow and mostly
wrong, so it may be only somewhat stiffer than the system that it comes from.
"""
function fitted(job::Job, shooting::Shooting, tree::Tree, start::Course, bar::Float64=Inf, stiffness::Float64=Inf)
    (; problem) = job
    least_price = isfinite(bar) ? system_price(problem, tree) + count(is_fitted, tree) : 0.0
    most_stiffness = min(max(3stiffness, settings(SystemSettings, job).usual_stiffness), MOST_STIFFNESS)
    effort = Effort(; rounds=12, tolerance=0.2, most_stiffness, job.deadline)
    fit = fit!(shooting, tree, start, effort, bar - least_price)
    spend!(job, shooting), spend!(job, 2500.0 * length(tree))
    return fit === nothing ? nothing : Candidate(fit, system_nats(problem, shooting.flow.recording, fit))
end

"A cut is tried if it is expected to cost no more nats than these."
const DROPPING_NATS, ROUNDING_NATS = 12.0, 4.0

"The trees in which one constant is 0, or 1, or a plain power, and the rest make up for it; from the likeliest."
function cuts(job::Job, shooting::Shooting, fit::Fit)
    (; problem), (; tree), system, found = job, fit, linearized(shooting, fit), Tuple{Float64,Tree}[]
    system === nothing && return Tree[]
    places, ops, spans = constant_places(tree), operator_set(problem), tree_spans(tree)
    system.held .= .!is_fitted.(tree[places])
    inverse = inverse_hessian!(system, system.origin)
    inverse === nothing && return Tree[]
    # Among a solver's errors, a cut costs what it does on a few independent values.
    weight = system.floor.rounding > 0 ? 10 / system.rows : 1.0
    for j in findall(!, system.held), is_dropped in (true, false)
        x, is_power = system.origin[j], is_exponent(problem.language, tree, places[j])
        value = is_dropped ? 0.0 : is_power ? nearest_plain_power(ops, x, true) : sign(x)
        cost = weight * (x - value)^2 / 2inverse[j, j] - (is_dropped ? DROPPING_NATS : ROUNDING_NATS)
        cost < 0 || continue
        point, state = copy(system.origin), findfirst(range -> places[j] in range, spans)::Int
        hold!(point, copy(inverse), j, value)
        all(isfinite, point) || continue
        moved = with_constants(tree, constant.(point))
        cut = with_equation(problem, moved, state, formula_of(ops, moved[spans[state]]))
        cut === nothing || push!(found, (cost, cut))
    end
    spend!(job, shooting), spend!(job, 1000.0 * length(tree) * (1 + length(found)))
    return last.(sort!(found; by=first))
end

const MOST_TRIED_CUTS = 3

"Make cuts for as long as one of the likeliest few shortens the description."
function simplified(job::Job, shooting::Shooting, candidate::Candidate)
    for tree in first(cuts(job, shooting, candidate.fit), MOST_TRIED_CUTS)
        is_cut_short(job) && break
        cut = fitted(job, shooting, tree, candidate.fit.course, candidate.nats, candidate.fit.stiffness)
        is_smaller = count(is_fitted, tree) < count(is_fitted, candidate.fit.tree)
        is_smaller && cut !== nothing && cut.nats < candidate.nats && return simplified(job, shooting, cut)
    end
    return candidate
end
