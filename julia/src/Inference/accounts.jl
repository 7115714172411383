# One equation's account of the rows under one kind of noise. It is refitted, and its outliers are found again, by
# turns, as in the concentration steps of Rousseeuw and Van Driessen (2006).

"The rows on which noise is judged: all that carry weight, or as many as rank candidates at first."
struct Study
    problem::Problem
    "Where they stand in the table."
    rows::Vector{Int}
    y::Vector{Float64}
    precisions::Vector{Float64}
    relative_losses::Vector{RelativeError}
end

"Outliers too rare for a sample show among the audit's hard rows. More of those would crowd together like a feature."
const STUDIED_HARD_ROWS = 12

function Study(problem::Problem)
    return shared(problem, :study) do
        (; data), total = problem, row_count(problem.data)::Int
        drawn = if total <= LARGE_TABLE
            collect(1:total)
        elseif has_categories(problem.rules)
            whole_levels(problem.rules, data, RANKING_ROWS)
        else
            random_rows(Xoshiro(6), total, RANKING_ROWS)
        end
        worst = first(problem.plan.hard_rows, STUDIED_HARD_ROWS)
        rows = filter!(row -> weight_of(data, row)::Float64 > 0, sort!(union(drawn, worst)))
        part = subset(data, rows)::Dataset
        y, weights = as_floats(part.y), something(part.weights, ones(length(rows)))::Vector{Float64}
        studied = replanned(problem, SamplePlan(typemax(Int), Int[]), part)
        Study(studied, rows, y, weights ./ maximum(weights; init=0.0), relative_losses(y))
    end::Study
end

"About how many of a tree's offsets its rows pin down."
function pinned_offsets(problem::Problem, tree::Tree)
    varying = ByLevel[tree[i].value for i in constant_places(tree) if is_by_level(tree[i])]
    pinned = sum(c -> c.spread > 0 ? sum(abs2, c.offsets) / c.spread^2 : 0.0, varying; init=0.0)
    return round(Int, min(pinned, table_rows(problem) / 2))
end

"A tree's residuals on the study's rows, or `nothing` if it is invalid there."
function residuals_of(study::Study, tree::Tree, precisions::Vector{Float64}=study.precisions)
    values, rounding = real_predictions(Scorer(study.problem), tree), rounding_error(study.problem.data.y)::Float64
    constants = fitted_constants(study.problem, tree) + pinned_offsets(study.problem, tree)
    return values === nothing ? nothing : Residuals(study.y, values, precisions, constants, 10rounding)
end

"An equation, a model of its noise on a study's rows, and the length of the description of all by the two."
struct Account
    tree::Tree
    noise::Noise
    nats::Float64
end

nats_of(account::Account) = account.nats

"What it costs to leave normal noise: for outliers, for a relative scatter, and for giving that a floor."
const ROBUST_PRICE, RELATIVE_PRICE, FLOOR_PRICE = 4.0, 4.0, 1.5

function noise_price(prior::NoisePrior, noise::Noise)
    relative = noise.loss isa RelativeLoss ? RELATIVE_PRICE + FLOOR_PRICE * (noise_floor(noise.loss) > 0) : 0.0
    return relative + ROBUST_PRICE * (prior.robust == PERHAPS && !isempty(noise.outliers))
end

"""
Whoever gives a formula expects plain least squares, so noise that they did not ask for must gain this much more on
each row: as much as cutting the scatter to a third.
"""
const UNASKED_GAIN = log(3)

function unasked_price(study::Study, noise::Noise)
    (; problem), (; relative, robust) = study, study.problem.noise
    is_unasked = noise.loss isa RelativeLoss ? relative != ALWAYS : robust != ALWAYS && !isempty(noise.outliers)
    return (problem.rules.formula !== nothing && is_unasked) * UNASKED_GAIN * length(study.y)
end

function priced_account(study::Study, tree::Tree, residuals::Residuals, noise::Noise)
    (; problem), scatter = study, Scatter(noise.loss, residuals)::Scatter
    nats = last(nats_by_outliers(scatter, noise.outliers)) + noise_price(problem.noise, noise)
    return Account(tree, noise, nats + form_price(problem, tree) + unasked_price(study, noise))
end

"The likeliest of `losses`, with its outliers if `trims`, for residuals as they stand."
function likeliest(study::Study, tree::Tree, residuals::Residuals, losses::Vector{<:SumOfSquares}, trims::Bool)
    prior, best, least = study.problem.noise, nothing, Inf
    for loss in losses
        scatter = Scatter(loss, residuals)
        suspects = trims ? suspects_of(scatter) : Int[]
        nats = nats_by_outliers(scatter, suspects)
        nats .+= noise_price(prior, Noise(loss, suspects))
        nats[1] += noise_price(prior, Noise(loss, Int[])) - noise_price(prior, Noise(loss, suspects))
        if best === nothing || minimum(nats) < least
            best, least = (loss, scatter, suspects, nats), minimum(nats)
        end
    end
    loss, scatter, suspects, nats = best
    count = argmin(nats) - 1
    while count > 0 && !stand_alone(study.problem, tree, scatter, suspects[1:count])
        count = argmin(nats[1:(count ÷ 2 + 1)]) - 1
    end
    return priced_account(study, tree, residuals, Noise(loss, sort(suspects[1:count])))
end

"The description length of the study's rows by a tree as it stands, with its own outliers."
function trimmed_nats(study::Study, tree::Tree, loss::SumOfSquares)
    residuals, trims = residuals_of(study, tree), study.problem.noise.robust != NEVER
    return residuals === nothing ? Inf : likeliest(study, tree, residuals, [loss], trims).nats
end

const MOST_CONCENTRATION_STEPS = 4

"The account of a tree under one kind of loss, once its constants and its outliers agree; or `nothing`."
function concentrated(study::Study, tree::Tree, losses::Vector{<:SumOfSquares}, trims::Bool)
    residuals = residuals_of(study, tree)
    (residuals === nothing || isempty(losses)) && return nothing
    account = likeliest(study, tree, residuals, losses, trims)
    for _ in 1:MOST_CONCENTRATION_STEPS
        refitted = roughly_fitted(Job(under(account.noise, study.problem), Xoshiro(0)), account.tree)
        residuals = residuals_of(study, refitted)
        residuals === nothing && break
        last, account = account, argmin(nats_of, (account, likeliest(study, refitted, residuals, losses, trims)))
        account.nats < last.nats - 1 && account.noise != last.noise || break
    end
    _, price = spikes(under(account.noise, study.problem), account.tree)
    return Account(account.tree, account.noise, account.nats + price)
end

"Among so few rows, one outlier can pull a fit so far that it does not stand out."
const MASKING_ROWS = 24

"The one row without which a tree fits the rest best, and that fit. If the rows are many, no row and the tree as it is."
function likeliest_slip(study::Study, tree::Tree)
    (; problem), rows = study, length(study.y)
    3 < rows <= MASKING_ROWS || return Int[], tree
    fits = map(1:rows) do row
        trimmed = shared(() -> under(Noise(SquaredError(), [row]), problem), problem, (:without, row))::Problem
        fitted = roughly_fitted(Job(trimmed, Xoshiro(0)), tree)
        return score(Scorer(trimmed), fitted) => ([row], fitted)
    end
    return last(argmin(first, fits))
end
