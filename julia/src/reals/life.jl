"""
The terms of one attempt at a law. They differ from life to life, since no one choice suits all
laws, and a fresh start often beats more patience.
"""
Base.@kwdef mutable struct Life
    "Picks the family of laws that algebra begins with."
    number::Int
    tier::Int = 1
    relative::Bool = false
    "The largest size kept. Small lives look harder for short laws."
    allowance::Int = typemax(Int)
    "The bits of a palette, signed so that they are plain data."
    palette::Int = FULL_PALETTE % Int
    "The best cost so far, and how many more edits the life gets without a better one."
    record::Float64 = Inf
    patience::Int = PATIENCE
    "Whether it has come near the front."
    promising::Bool = false
end

const PATIENCE = 250

"The price of a node, in logarithm of loss, by which a life's progress is judged."
const RECORD_PRICE = 0.05

function note_progress!(life::Life, candidate::Candidate)
    cost(candidate, RECORD_PRICE) < life.record - 0.04 || return nothing
    life.record, life.patience = cost(candidate, RECORD_PRICE), min(life.patience + PATIENCE ÷ 4, PATIENCE)
    return nothing
end

"Formulas may outgrow the limit for a while, since an exact one can often be cut down."
size_allowance(problem::Problem) = problem.rules.maxsize * 3 ÷ 2 + 4

has_exact(job::Job) = !isempty(job.archive) && is_exact(job.problem, job.archive[end].loss)

"Whether the front has levelled off, as it does on noisy data. Only then do more rows tell more."
function is_noise_limited(job::Job)
    (; problem, archive) = job
    job.step >= 2 && !isempty(archive) && !has_exact(job) || return false
    shorter = something(findlast(member -> 3member.complexity <= 2problem.rules.maxsize, archive), 1)
    return excess(problem, archive[shorter].loss) < 3 * excess(problem, archive[end].loss)
end

"What follows a life that has stalled: the same formulas on more rows, or a new start."
function next_life(job::Job, life::Life)
    (; problem, rng), number = job, life.number + 1
    if life.tier < top_tier(problem) && is_noise_limited(job) && rand(rng) < (life.promising ? 0.9 : 0.3)
        return Life(; number, tier=life.tier + 1, life.allowance)
    end
    # Under heavy noise a few rows show nothing but the broadest trend.
    if is_noise_limited(job) && unexplained_share(problem, job.archive) > 0.01 && rand(rng) < 0.8
        return Life(; number, tier=min(2, top_tier(problem)))
    end
    job.step == 0 && return Life(; number, relative=rand(rng, Bool))
    largest = min(size_allowance(problem), has_exact(job) ? job.archive[end].complexity + 8 : typemax(Int))
    allowance = round(Int, largest * (0.25 + 0.75 * rand(rng)^(is_noise_limited(job) ? 0.5 : 1.5)))
    palette = rand(rng, Bool) ? random_palette(rng, vocabulary(problem)) : FULL_PALETTE
    return Life(; number, relative=rand(rng) < 0.4, allowance, palette=palette % Int)
end
