# The price and the errors of constants that are named or vary by level, which no normal form can hold.

"The price of a tree's constants as they are written, with their offsets."
function written_price(job::Job, tree::Tree, loss::Float64, rows::Int)
    (; problem), list, places = job, prices(job.problem), constant_places(tree)
    # A sample cannot stand for the levels that it lacks.
    whole, priced = rows > effective_rows(problem) ? problem.data : problem.ranking_data, pricing_problem(problem)
    data = varies_by_level(tree) ? whole : priced.ranking_data
    price = with_level_fit(job, tree, data) do fit, point
        is_solved!(fit, point) || return Inf
        widths = Float64[written_width(problem, tree, i) for i in places] .* .!fit.held
        scale = sharpness(fit, point) * rows / row_count(fit)
        costs = precision_costs(with_shared_equations!(fit), widths, scale)
        spreads = sum(fit.effects; init=0.0) do (; constant, range)
            choice = log(count(>(0), problem.rules.levels)) + list.idle_price * fit.held[constant]
            return list.varying_price + choice + log(length(range)) / 2
        end
        credit = data === priced.ranking_data ? pattern_credit(priced, fit.fitter.residuals, rows) : 0.0
        offsets = isempty(fit.effects) ? 0.0 : offsets_nats(fit, point)
        return precision_price(list, costs, rows) + spreads + offsets - credit
    end
    return something(price, Inf)::Float64
end

function written_width(problem::Problem, tree::Tree, i::Int)
    is_round(tree[i]) && return 0.0
    spread = is_by_level(tree[i]) ? (tree[i].value::ByLevel).spread : 0.0
    return max(abs(real_value(tree[i])), spread, is_exponent(problem.language, tree, i))
end

"The fitter of a solved fit, with the equations that are left for the constants once the offsets are eliminated."
function with_shared_equations!(fit::LevelFit)
    k = length(fit.constants)
    own = fit.constants .- border_offset(fit.equations)
    equations, triangle = clear!(fit.fitter.equations, k), fit.equations.border_factor[own, own]
    for j in 1:k, i in 1:j
        equations.gram[i, j] = sum(m -> triangle[m, i] * triangle[m, j], 1:i)
    end
    equations.unexplained = fit.equations.unexplained
    equilibrate!(j -> fit.held[j], equations)
    return fit.fitter
end

"The roots of all levels are left out beyond this many numbers."
const MOST_ROOT_ENTRIES = 2_000_000

"The digits and the errors of a tree's constants on all rows, where some vary by level; or `nothing`."
function level_figures(problem::Problem, tree::Tree, exact::Bool)
    return with_level_fit(Job(problem, Xoshiro(0)), tree, problem.data) do fit, point
        is_solved!(fit, point) || return nothing
        (; effects, constants, held), (; loss), scale = fit, problem.criterion, sharpness(fit, point)
        precisions = replace(with_shared_equations!(fit).equations.scales, 0.0 => Inf) ./ sqrt(scale)
        digits = supported_digits(Coordinates(problem.language, tree), exact ? precisions .+ Inf : precisions, exact)
        loss isa Statistical || return digits, nothing
        root = hcat(inverse_root(fit.equations), zeros(length(point), length(effects))) ./ sqrt(scale)
        root[constants[held], :] .= 0.0
        lengths(rows::Matrix{Float64}) = sqrt.(vec(sum(abs2, rows; dims=2)))
        errors = ifelse.(held, NaN, lengths(root[constants, :]))
        level_roots = map(enumerate(sort(effects; by=effect -> effect.constant))) do (e, effect)
            (; constant, column, grouping, range, spread), unseen = effect, size(root, 2) + 1 - e
            # With no noise, the levels are still only a sample of all that could be.
            errors[constant] = max(errors[constant], spread / sqrt(length(range)))
            rows = repeat(root[constants[constant:constant], :], problem.rules.levels[column] + 1)
            rows[grouping.codes, :] += root[range, :]
            rows[setdiff(axes(rows, 1), grouping.codes), unseen] .= spread
            return rows
        end
        best_fits = Any[(point + !exact * fit.equations.move)[constants]...]
        freedom = round(Int, residual_freedom(fit, point))
        deviation = sqrt(row_count(fit) / scale / unit_variance(problem))
        is_small = sum(length, level_roots) <= MOST_ROOT_ENTRIES
        levels = LevelErrors(lengths.(level_roots), is_small ? level_roots : nothing)
        return digits, Errors(errors, best_fits, root[constants, :], freedom, deviation, noise_floor(loss), levels)
    end
end
