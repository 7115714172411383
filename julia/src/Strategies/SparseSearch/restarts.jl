"""
The terms of one attempt at a law. They differ from restart to restart, since no one choice suits
all laws, and a fresh start often beats more patience.
"""
Base.@kwdef mutable struct Restart
    "Picks the one of the `families` that it begins with."
    number::Int
    level::Int = 1
    weighting::Weighting = AS_GIVEN
    "The largest size kept. Restarts with a small one look harder for short laws."
    allowance::Int = typemax(Int)
    mask::UInt = FULL_MASK
    "The best cost so far, and how many more edits the restart gets without a better one."
    record::Float64 = Inf
    patience::Int
    "Whether it has come near the front."
    promising::Bool = false
end

function note_progress!(restart::Restart, candidate::Candidate, priors::Priors)
    cost(candidate, priors.progress_price) < restart.record - priors.least_progress || return nothing
    restart.record = cost(candidate, priors.progress_price)
    restart.patience = min(restart.patience + priors.patience ÷ 4, priors.patience)
    return nothing
end

"Formulas may outgrow the limit for a while, since an exact one can often be cut down."
size_allowance(problem::Problem) = problem.rules.maxsize * 3 ÷ 2 + 4

"Whether the front's loss is down to rounding, and yet some small targets are wrong."
function has_hidden_errors(job::Job)
    return !isempty(job.archive) && !has_exact(job) && is_within_rounding(job.problem, job.archive[end].loss)
end

"Whether the front has levelled off, as it does on noisy data. Only then do more rows tell more."
function is_noise_limited(job::Job)
    (; problem, archive) = job
    job.step >= 2 && !isempty(archive) && !has_exact(job) || return false
    shorter = something(findlast(member -> 3member.complexity <= 2problem.rules.maxsize, archive), 1)
    return excess(problem, archive[shorter].loss) < priors(problem).levelled_ratio * excess(problem, archive[end].loss)
end

"""
None, one or two kinds of function. A law seldom has more, while a mere approximation draws on all
of them, so a narrow mask leaves the law fewer rivals.
"""
function random_mask(rng::Xoshiro, ops::OperatorSet)
    waves = filter(position -> code_at(ops, position) in (code"sin", code"cos"), ops.functions)
    kinds = UInt[REAL_POWERS; reduce(|, mask_bit.(waves); init=UInt(0))]
    append!(kinds, mask_bit.(setdiff(ops.functions, waves)))
    has(ops, code"exp") && push!(kinds, mask_bit(ops.positions[code"exp"]))
    return reduce(|, rand(rng, kinds, rand(rng, KINDS_OF_FUNCTION)); init=UInt(0))
end

"What follows a restart that has stalled: the same formulas on more rows, or a new start."
function next_restart(job::Job, last::Restart)
    (; problem, rng, archive), number, is_noisy = job, last.number + 1, is_noise_limited(job)
    p, top = priors(problem), top_level(problem)
    has_hidden_errors(job) && return Restart(; number, p.patience, level=rand(rng, 1:top), weighting=OWN_SCALE)
    if last.level < top && is_noisy && rand(rng) < (last.promising ? p.promising_climb : p.other_climb)
        return Restart(; number, p.patience, level=last.level + 1, last.allowance)
    end
    # Under heavy noise a few rows show nothing but the broadest trend.
    if is_noisy && unexplained_share(problem, archive) > p.heavy_noise && rand(rng) < p.skip_first_level
        return Restart(; number, p.patience, level=min(2, top))
    end
    weighting = rand(rng) < (job.step == 0 ? p.first_relative : p.later_relative) ? RELATIVE : AS_GIVEN
    job.step == 0 && return Restart(; number, p.patience, weighting)
    largest = min(size_allowance(problem), has_exact(job) ? archive[end].complexity + HIGHEST_CLIMB : typemax(Int))
    share = p.least_allowance + (1 - p.least_allowance) * rand(rng)^p.allowance_skew[is_noisy ? 1 : 2]
    mask = rand(rng) < p.narrow_mask ? random_mask(rng, operator_set(problem)) : FULL_MASK
    return Restart(; number, p.patience, weighting, allowance=round(Int, largest * share), mask)
end
