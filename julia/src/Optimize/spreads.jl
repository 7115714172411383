# How far a constant's levels scatter is what makes the data likeliest, with the offsets summed out by Laplace's method.

"How much the mean squared slope of a level's rows is, for an effect whose equations are formed."
function level_curvature(fit::LevelFit, effect::Effect)
    (; blocks, border), offset = fit.equations, border_offset(fit.equations)
    own(i::Int) = blocks[mod1(i, fit.width), mod1(i, fit.width), cld(i, fit.width)]
    entry(i::Int) = i > offset ? border[i - offset, i - offset] : own(i)
    return sum(entry, effect.range) / length(effect.range) + floatmin(Float64)
end

"A penalty, as a multiple of that: at first; at least, usually and if the offsets could fit anything; and at most."
const FIRST_PENALTY, LEAST_PENALTIES, MOST_PENALTY = 0.1, (1e-10, 1e-3), 1e7

"How many offsets the rows pin down, which is fewer than there are."
function effective_offsets(fit::LevelFit, point::Vector{Float64})
    pinned = sum(e -> e.spread > 0 ? squared_offsets(e, point) / e.spread^2 : 0.0, fit.effects; init=0.0)
    return min(pinned, 0.9row_count(fit))
end

residual_freedom(fit::LevelFit, point::Vector{Float64}) =
    max(row_count(fit) - effective_offsets(fit, point) - count(!, fit.held), 1.0)

"What turns a change of the loss into one of χ²."
function sharpness(fit::LevelFit, point::Vector{Float64})
    (; problem), rows, floor = fit, row_count(fit), floor_of(fit)
    unbiased = penalized(problem, max(fit.loss, floor.perfect + floor.rounding), rows / residual_freedom(fit, point))
    return 2rows * steepness(likelihood(problem), unbiased)
end

"Whether the levels of the first column have too few rows to leave a residual."
function is_saturated(fit::LevelFit)
    fit.width == 0 && return false
    (; codes, places) = fit.effects[1].grouping
    room = fill(fit.width, length(codes))
    return count(place -> (room[place] -= 1) < 0, places) <= size(fit.equations.border, 1)
end

"Set the penalties that the spreads imply, once the loss and the equations are those of the point."
function follow_spreads!(fit::LevelFit, point::Vector{Float64})
    scale, least = sharpness(fit, point), LEAST_PENALTIES[1 + is_saturated(fit)]
    for effect in fit.effects
        curvature = level_curvature(fit, effect)
        share = effect.spread > 0 ? 1 / (scale * effect.spread^2 * curvature) : FIRST_PENALTY
        penalize!(fit, effect, point, curvature * clamp(share, least, MOST_PENALTY))
    end
    return nothing
end

function solve_undamped!(fit::LevelFit)
    spend!(fit, factoring_work(fit.equations))
    return any(damping -> solve!(_ -> damping, fit.equations), (LEAST_DAMPING, 1e-11))
end

"Form and solve the equations at a point, under the penalties of its spreads."
function is_solved!(fit::LevelFit, point::Vector{Float64})
    isfinite(loss_at!(fit, point)) && linearize!(fit, point) || return false
    follow_spreads!(fit, point)
    return solve_undamped!(fit)
end

"MacKay's update (1992) of the spreads, from the last equations. Gives the largest change in a logarithm that matters."
function update_spreads!(fit::LevelFit, point::Vector{Float64})
    solve_undamped!(fit) || return 0.0
    root, largest = inverse_root(fit.equations), 0.0
    spend!(fit, factoring_work(fit.equations))
    before = Float64[effect.penalty for effect in fit.effects]
    pinned = Float64[length(e.range) - e.penalty * sum(abs2, view(root, e.range, :)) for e in fit.effects]
    for (effect, count) in zip(fit.effects, pinned)
        effect.spread = sqrt(squared_offsets(effect, point) / max(count, 1e-9) + floatmin(Float64))
    end
    follow_spreads!(fit, point)
    for (effect, penalty, count) in zip(fit.effects, before, pinned)
        largest = max(largest, abs(log(effect.penalty / penalty)) * min(count, 1))
    end
    return largest
end

"""
What the offsets add to the negative log-likelihood of the fit's loss: their penalty, and their Occam factor. The
equations must be solved. With `ahead`, it is as they predict after their step, and the constants are summed out too.
"""
function offsets_nats(fit::LevelFit, point::Vector{Float64}; ahead::Bool=false)
    (; equations, effects), measure, (; perfect, rounding) = fit, likelihood(fit.problem), floor_of(fit)
    least = fit.loss + total_penalty(fit, point) - ahead * dot_product(equations.move, equations.gradient)
    misfit = row_nats(measure, max(least, perfect + rounding)) - row_nats(measure, max(fit.loss, perfect + rounding))
    priors = sum(effect -> length(effect.range) * log(effect.penalty) / 2, effects; init=0.0)
    summed = length(point) - !ahead * length(fit.constants)
    return row_count(fit) * misfit + half_log_determinant(equations, summed) - priors
end

"The nats that each effect gains over one value for all its levels, with the others as they are."
function effect_gains(fit::LevelFit, point::Vector{Float64})
    nats() = solve_undamped!(fit) ? offsets_nats(fit, point; ahead=true) : Inf
    with_all = nats()
    return map(fit.effects) do effect
        penalty = effect.penalty
        penalize!(fit, effect, point, MOST_PENALTY * level_curvature(fit, effect))
        gain = nats() - with_all
        penalize!(fit, effect, point, penalty)
        return isnan(gain) ? 0.0 : gain
    end
end

"Fit the point and the spreads by turns, until they agree within `tolerance`. False if the tree has no value."
function settle!(fit::LevelFit, point::Vector{Float64}, deadline::Deadline; rounds::Int, tolerance::Float64)
    is_solved!(fit, point) || return false
    for _ in 1:rounds
        before = loss_at!(fit, point)
        after = levenberg_marquardt!(fit, point; iterations=2, tolerance=tolerance^2, deadline)
        isfinite(loss_at!(fit, point)) && linearize!(fit, point) || return false
        change = update_spreads!(fit, point)
        gain = row_count(fit) * steepness(likelihood(fit.problem), after) * (before - after)
        (max(change, gain / length(point)) < tolerance || has_passed(deadline)) && break
    end
    return true
end

function roughly_fitted_by_level(job::Job, tree::Tree, @nospecialize(data::Dataset))
    fitted = with_level_fit(job, tree, data) do fit, point
        settle!(fit, point, job.deadline; rounds=4, tolerance=0.3) ? tree_at(fit, point) : nothing
    end
    return something(fitted, tree)::Tree
end

"The tree with its constants, offsets and spreads at their best on `data`, and its shared constants snapped."
function fitted_by_level(job::Job, tree::Tree, @nospecialize(data::Dataset))
    deadline = with_time_to_finish(job.deadline)
    fitted = with_level_fit(job, tree, data) do fit, point
        settle!(fit, point, deadline; rounds=30, tolerance=0.01) || return nothing
        # The least penalty would keep a law from being exact.
        if all(effect -> effect.penalty < 2LEAST_PENALTIES[1] * level_curvature(fit, effect), fit.effects)
            foreach(effect -> effect.penalty = 0.0, fit.effects)
        end
        loss = levenberg_marquardt!(fit, point; iterations=12, tolerance=1e-8, deadline)
        any(is_named, tree) || snap_shared!(fit, point, loss, deadline)
        return tree_at(fit, point)
    end
    return something(fitted, tree)::Tree
end

function snap_shared!(fit::LevelFit, point::Vector{Float64}, loss::Float64, deadline::Deadline)
    varies = BitVector(is_by_level(fit.tree[i]) for i in constant_places(fit.tree))
    held, allowance = copy(fit.held), Allowance(fit, loss)
    settled = held .| varies
    !all(settled) && linearize!(fit, point) && solve_undamped!(fit) || return nothing
    root = inverse_root(fit.equations)[fit.constants, :] .* .!held
    inverse = [sum(root[i, :] .* root[j, :]) for i in axes(root, 1), j in axes(root, 1)]
    snap!(point[fit.constants], settled, inverse, allowance, deadline) do values
        trial = setindex!(copy(point), values, fit.constants)
        fit.held .= held .| (settled .& .!varies)
        levenberg_marquardt!(fit, trial; iterations=6, tolerance=1e-8, deadline) <= allowance.ceiling || return false
        values .= copy!(point, trial)[fit.constants]
        return true
    end
    return nothing
end

"The tree, roughly fitted, with one value for all levels in each constant that gains less than `price` by having many."
function without_weak_effects(job::Job, tree::Tree, price::Float64)
    while varies_by_level(tree)
        outcome = with_level_fit(job, tree, job.problem.ranking_data) do fit, point
            settle!(fit, point, job.deadline; rounds=6, tolerance=0.3) || return nothing
            gain, weakest = findmin(effect_gains(fit, point))
            return tree_at(fit, point), gain < price ? fit.effects[weakest].constant : 0
        end::Union{Nothing,Tuple{Tree,Int}}
        outcome === nothing && return nothing
        tree, weak = outcome
        weak == 0 && break
        place = constant_places(tree)[weak]
        tree[place] = with_real(job.problem.language, tree[place], real_value(tree[place]))
    end
    return tree
end
