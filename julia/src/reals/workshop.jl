"Explorers work on few rows first, and take what looks good to more."
const TIER_ROWS = (64, 256, 2048)

function tier_rows(problem::Problem, tier::Int)
    rows = TIER_ROWS[tier] * (tier == 1 && problem.inputs[1] > 16 ? 2 : 1)
    return 2row_count(judge_sample(problem)) <= 3rows ? row_count(judge_sample(problem)) : rows
end

"The first tier with as many rows as any."
top_tier(problem::Problem) = argmax(tier -> tier_rows(problem, tier), eachindex(TIER_ROWS))

"""
The rows of a tier. `relative` weighs errors by the size of the target, so that rows with small
targets also show the structure. Otherwise the tiers after the first use the user's loss.
"""
function tier_sample(problem::Problem, tier::Int, relative::Bool)
    return shared(problem, (:tier, tier, relative)) do
        rows = randperm(Xoshiro(4), row_count(judge_sample(problem)))[1:tier_rows(problem, tier)]
        data = subset(problem.judge, rows)
        has_floor = judge_sample(problem).exact_loss > judge_sample(problem).perfect_loss
        own_loss = has_floor && !relative && tier >= min(2, top_tier(problem))
        sample = Sample(problem, data, own_loss ? problem.loss : SquaredError())
        relative || return sample
        sizes = abs.(sample.data.y)
        typical = sort(sizes)[cld(end, 2)] + 1e-9 * maximum(sizes) + floatmin(Float64)
        weights = something(sample.data.weights, 1.0) ./ (0.04 .+ (sizes ./ typical) .^ 2)
        return Sample(problem, typeof(data)(data.columns, data.y, weights, nothing), SquaredError())
    end::Sample
end

"The tools that one thread needs to draw, evaluate and fit formulas on a sample."
struct Workshop
    problem::Problem
    words::Vocabulary
    rng::Xoshiro
    tier::Int
    fitter::Fitter
    program::Program
    "Running sums of the chance of drawing each column."
    column_odds::Vector{Float64}
    screen::Screen
    "How many of the library's random pages are open."
    pages::Int
    "Sums from the island's better formulas, and pages of features built on them."
    parts::Vector{Sum}
    own_pages::Vector{Page}
end

"The library's memory for each tier and kind of page."
const LIBRARY_BYTES = 10 * 2^20

function with_workshop(
    f::F, problem::Problem, rng::Xoshiro, tier::Int, relative::Bool; step::Int=0, palette::UInt=FULL_PALETTE
) where {F}
    words, rows = Vocabulary(problem.language, vocabulary(problem).positive_columns, palette), tier_rows(problem, tier)
    # The library grows with the search, so that an easy law pays for little.
    pages = clamp(LIBRARY_BYTES ÷ (PAGE_FEATURES * (8rows + 600)), 4, 4 + 2step)
    return with_fitter(problem, tier_sample(problem, tier, relative)) do fitter
        borrowing(() -> Screen(rows), Screen, problem, tier) do screen
            column_odds = cumsum(column_weights(problem))
            f(Workshop(problem, words, rng, tier, fitter, Program(words), column_odds, screen, pages, [], []))
        end
    end
end

sample_of(shop::Workshop) = shop.fitter.tape.sample
row_count(shop::Workshop) = shop.fitter.tape.rows
spend!(shop::Workshop, work::Real) = shop.fitter.tape.work += work

chance(shop::Workshop, probability::Real) = rand(shop.rng) < probability
log_uniform(shop::Workshop, low::Real, high::Real) = low * (high / low)^rand(shop.rng)
random_sign(shop::Workshop) = rand(shop.rng, (-1.0, 1.0))

"Compile the formula onto the tape, and return its free numbers."
load!(shop::Workshop, formula::Sum) = load!(shop.fitter.tape, compile!(shop.program, formula))

"The formula's value on each row, until the tape is next used; `nothing` if any is invalid."
function values_of(shop::Workshop, formula::Sum)
    tape = shop.fitter.tape
    forward!(tape, load!(shop, formula))
    values = view(predictions(tape).data, predictions(tape).offset .+ (1:(tape.rows)))
    return isfinite(sum(values)) ? values : nothing
end

function copied_values_of(shop::Workshop, formula::Sum)
    values = values_of(shop, formula)
    return values === nothing ? nothing : collect(values)
end

"A loss as its distance above perfect. All exact fits come out equal, and above zero."
excess(sample::Sample, loss::Float64) = max(loss, sample.exact_loss) - sample.perfect_loss + floatmin(Float64)
is_exact(sample::Sample, excess_loss::Float64) = excess_loss <= excess(sample, -Inf)

"Fit the formula's free numbers in place, and return them with the excess loss."
function fit!(shop::Workshop, formula::Sum; iterations::Int=12, tolerance::Float64=3e-3)
    values = load!(shop, formula)
    loss = fit!(shop.fitter, values; iterations, tolerance)
    isfinite(loss) && store!(shop.program, values)
    return values, excess(sample_of(shop), loss)
end

"Let the next fit move every coefficient, but for one in each bracket."
function release!(formula::Sum)
    each_term(t -> t.free = true, formula)
    each_factor(formula) do f
        pivot = f.origin == GROUP ? findfirst(is_unit, f.arguments[1]) : nothing
        pivot === nothing || (f.arguments[1][pivot].free = false)
    end
    return formula
end

function settle!(formula::Sum)
    each_term(t -> (t.free = false; foreach(f -> f.free = false, t.factors)), formula)
    return formula
end
