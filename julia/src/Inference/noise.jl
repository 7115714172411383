# Which model of the noise the data favour, among the accounts that a few equations give.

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
    trims && push!(accounts, concentrated(study, last(likeliest_slip(study, tree)), even, true))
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

"An account's noise on the whole table."
function table_noise(problem::Problem, account::Account)
    study, (; tree, noise) = Study(problem), account
    found = Noise(noise.loss, study.rows[noise.outliers])
    length(study.rows) < table_rows(problem) && !isempty(noise.outliers) || return found
    varies_by_level(tree) || return Noise(noise.loss, sort!(outliers_beyond(study, problem, tree, noise)))
    # The levels outside the study have yet to be fitted. An outlier pulls its level along, so one leaves at a time.
    codes = as_floats(problem.data.columns[argmax(problem.rules.levels)])
    for _ in 1:LEVEL_TRIMMINGS
        trimmed = under(found, problem)
        tree = roughly_fitted(Job(trimmed, Xoshiro(0)), tree, trimmed.data)
        far = outliers_beyond(study, problem, tree, noise)
        new = unique!(row -> codes[row], setdiff(far, found.outliers))
        found = Noise(noise.loss, sort!([intersect(found.outliers, far); new]))
        isempty(new) && break
    end
    return found
end

const LEVEL_TRIMMINGS = 4

"The rows of the table that are further off than any that the study kept, from the worst."
function outliers_beyond(study::Study, problem::Problem, tree::Tree, noise::Noise)
    values = real_predictions(Scorer(problem, problem.data), tree)
    values === nothing && return study.rows[noise.outliers]
    precisions = something(problem.data.weights, ones(length(values)))::Vector{Float64}
    everywhere = Scatter(noise.loss, Residuals(as_floats(problem.data.y), values, precisions, 0, 0.0))::Scatter
    sizes = abs.(everywhere.errors) .* (precisions .> 0)
    largest_kept = maximum(sizes[deleteat!(copy(study.rows), noise.outliers)])
    bar = max(largest_kept, outlying_error(everywhere, sizes[precisions .> 0]))
    rows = findall(>(bar), sizes)
    return rows[sortperm(-sizes[rows])]
end

"The account of a tree if the rows on which it rests alone were outliers, or `nothing` if there are none."
function account_without_spikes(study::Study, tree::Tree)
    rows = study.problem.noise.robust != NEVER && shows_noise(study) ? first(spikes(study.problem, tree)) : Int[]
    return isempty(rows) ? nothing : Account(tree, Noise(SquaredError(), rows), Inf)
end
