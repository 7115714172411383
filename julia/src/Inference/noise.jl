# Which model of the noise the data favour. Each of a few equations is refitted under each kind, and its
# outliers are found again, by turns, as in the concentration steps of Rousseeuw and Van Driessen (2006).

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
        drawn = total > LARGE_TABLE ? random_rows(Xoshiro(6), total, RANKING_ROWS) : collect(1:total)
        worst = first(problem.plan.hard_rows, STUDIED_HARD_ROWS)
        rows = filter!(row -> weight_of(data, row)::Float64 > 0, sort!(union(drawn, worst)))
        part = subset(data, rows)::Dataset
        y, weights = as_floats(part.y), something(part.weights, ones(length(rows)))::Vector{Float64}
        studied = replanned(problem, SamplePlan(typemax(Int), Int[]), part)
        Study(studied, rows, y, weights ./ maximum(weights; init=0.0), relative_losses(y))
    end::Study
end

function values_on(problem::Problem, tree::Tree)
    values = guarded(() -> predictions(Scorer(problem, problem.data), tree), problem.language, "loss")
    return values === nothing ? nothing : as_floats(values)
end

"A tree's residuals on the study's rows, or `nothing` if it is invalid there."
function residuals_of(study::Study, tree::Tree, precisions::Vector{Float64}=study.precisions)
    values, rounding = values_on(study.problem, tree), rounding_error(study.problem.data.y)::Float64
    constants = fitted_constants(study.problem, tree)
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

function priced_account(study::Study, tree::Tree, residuals::Residuals, noise::Noise)
    (; problem), scatter = study, Scatter(noise.loss, residuals)::Scatter
    nats = last(nats_by_outliers(scatter, noise.outliers)) + noise_price(problem.noise, noise)
    return Account(tree, noise, nats + form_price(problem, tree))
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

"A target with one value on this share of its rows is a label or is cut off, and has no density to compare."
const TIED_SHARE = 0.3

"Weights that leave less than this share of the rows a say are the user's own model of what matters."
const LEAST_EFFECTIVE_SHARE = 0.1

"Whether the data may choose their own noise."
function shows_noise(study::Study)
    (; y, precisions) = study
    sum(precisions)^2 >= LEAST_EFFECTIVE_SHARE * length(y) * dot_product(precisions, precisions) || return false
    sorted, reach = sort(y), max(floor(Int, TIED_SHARE * length(y)), 2)
    return !any(i -> sorted[i] == sorted[i + reach], 1:(length(sorted) - reach))
end

"A tree's accounts: first under normal noise, then under each other kind that the prior allows."
function accounts_of(study::Study, tree::Tree)
    (; problem, y, precisions), prior, is_free_to_choose = study, study.problem.noise, shows_noise(study)
    allows(possibility) = possibility == ALWAYS || (possibility == PERHAPS && is_free_to_choose)
    trims, even = allows(prior.robust), [SquaredError()]
    accounts = Union{Nothing,Account}[concentrated(study, tree, even, false)]
    if !allequal(precisions) && accounts[1] !== nothing
        # Weights may say how much rows matter, and not how precise they are.
        unweighted = residuals_of(study, accounts[1].tree, ones(length(y)))::Residuals
        push!(accounts, priced_account(study, accounts[1].tree, unweighted, NORMAL_NOISE))
    end
    trims && push!(accounts, concentrated(study, tree, even, true))
    if allows(prior.relative)
        push!(accounts, concentrated(study, tree, study.relative_losses, trims))
        (all(>(0), y) || all(<(0), y)) && push!(accounts, concentrated(study, tree, [LogError()], trims))
    end
    return Account[account for account in accounts if account !== nothing && account.nats < Inf]
end

"""
The gain in nats a row below which a relative fit is no more precise than a plain one. More is asked as
residuals resemble their neighbours, since the error of a wrong form says nothing of the noise.
"""
const LEAST_RELATIVE_GAIN, MOST_RESEMBLANCE = 0.02, 0.9

function is_worth_relative(study::Study, account::Account, even::Account)
    (; problem), (; tree, noise) = study, account
    gain = (even.nats - account.nats) / length(study.y)
    gain > LEAST_RELATIVE_GAIN && !is_at_rounding(study, even) || return false
    errors = Scatter(noise.loss, residuals_of(study, tree)::Residuals).errors::Vector{Float64}
    errors[noise.outliers] .= 0.0
    correlation = first(neighbour_correlation(Neighbourhood(problem, problem.data, tree), errors))
    return gain > LEAST_RELATIVE_GAIN / (1 - clamp(correlation, 0, MOST_RESEMBLANCE))^2
end

function is_at_rounding(study::Study, account::Account)
    problem = under(account.noise, study.problem)
    return is_exact_on_table(problem, account.tree, score(Scorer(problem), account.tree))
end

"The best of some accounts that the prior allows, or `nothing`. It is relative only on clear evidence."
function best_account(study::Study, accounts::Vector{Account})
    least(found) = isempty(found) ? nothing : argmin(nats_of, found)
    even = least(filter(account -> account.noise.loss isa SquaredError, accounts))
    relative = least(filter(account -> account.noise.loss isa RelativeLoss, accounts))
    (even === nothing || study.problem.noise.relative == ALWAYS) && return relative
    return relative !== nothing && is_worth_relative(study, relative, even) ? relative : even
end

"The account that a tree gives under noise that is known, with its outliers as rows of the table; or `nothing`."
function account_under(study::Study, tree::Tree, noise::Noise)
    residuals, outliers = residuals_of(study, tree), findall(in(BitSet(noise.outliers)), study.rows)
    return residuals === nothing ? nothing : priced_account(study, tree, residuals, Noise(noise.loss, outliers))
end

"An account's noise on the whole table, where outliers are further off than any row that the study kept."
function table_noise(problem::Problem, account::Account)
    study, (; tree, noise) = Study(problem), account
    is_part = length(study.rows) < table_rows(problem) && !isempty(noise.outliers)
    values = is_part ? values_on(problem, tree) : nothing
    values === nothing && return Noise(noise.loss, study.rows[noise.outliers])
    precisions = something(problem.data.weights, ones(length(values)))::Vector{Float64}
    everywhere = Scatter(noise.loss, Residuals(as_floats(problem.data.y), values, precisions, 0, 0.0))::Scatter
    sizes = abs.(everywhere.errors) .* (precisions .> 0)
    largest_kept = maximum(sizes[deleteat!(copy(study.rows), noise.outliers)])
    bar = max(largest_kept, outlying_error(everywhere, sizes[precisions .> 0]))
    return Noise(noise.loss, findall(>(bar), sizes))
end

"The account of a tree if the rows on which it rests alone were outliers, or `nothing` if there are none."
function account_without_spikes(study::Study, tree::Tree)
    rows = study.problem.noise.robust != NEVER && shows_noise(study) ? first(spikes(study.problem, tree)) : Int[]
    return isempty(rows) ? nothing : Account(tree, Noise(SquaredError(), rows), Inf)
end
