# A part of an equation that exists for one row is an outlier in disguise.

"With fewer rows than these, in all and for each constant, even a law leans hard on single rows."
const SPIKE_ROWS, SPIKE_ROWS_PER_CONSTANT = 12, 4

"A row's share in its own prediction from which it is a spike: usually, and among such few rows."
const SPIKE_LEVERAGES = (0.9, 0.998)

"The rows on which a linearized and solved fit rests alone, and what they cost."
function spikes(problem::Problem, fitter::Fitter)
    rows, constants = row_count(fitter), count(>(0), fitter.equations.scales)
    rows >= constants + 3 || return Int[], 0.0
    shares, naming = leverages(fitter), log(rows) + prices(problem).spike_price
    found = findall(>(SPIKE_LEVERAGES[rows >= max(SPIKE_ROWS, SPIKE_ROWS_PER_CONSTANT * constants) ? 1 : 2]), shares)
    return found, sum(row -> naming - log(max(1 - shares[row], 1e-6)) / 2, found; init=0.0)
end

function spikes(problem::Problem, tree::Tree)
    problem.criterion isa Regression && !varies_by_level(tree) || return Int[], 0.0
    return with_fitter(problem, kept_sample(problem, problem.ranking_data, problem.criterion.loss)) do fitter
        point = load!(fitter, ifelse.(is_round.(tree), tree, as_parameters(tree)))
        is_solved!(fitter, point) ? spikes(problem, fitter) : (Int[], 0.0)
    end
end

"No curve or pole may be shaped for a row, which would hide it from the search for outliers, and from the user."
function spike_price(problem::Problem, tree::Tree, fitter::Fitter)
    # A sharp border between classes rests on the few rows beside it.
    is_linked(problem.criterion.loss) && return 0.0
    is_needle(j) = !(j in fitter.tape.linear) && shapes_needle(problem, tree, fitter, j)
    any(is_needle, eachindex(fitter.tape.free)) && return Inf
    rows, price = spikes(problem, fitter)
    return !isempty(rows) && poles_of(problem, tree) == UNSHOWN_POLE ? Inf : price
end

"Each row's share in its own prediction: the diagonal of the hat matrix."
function leverages(fitter::Fitter)
    (; tape), (; factor, scales) = fitter, fitter.equations
    basis, totals = Matrix{Float64}(undef, tape.rows, length(scales)), zeros(tape.rows)
    for j in eachindex(scales)
        (; data, offset), column = jacobian_column(tape, j), view(basis, :, j)
        column .= scales[j] .* view(data, offset .+ (1:(tape.rows)))
        foreach(i -> column .-= factor[i, j] .* view(basis, :, i), 1:(j - 1))
        totals .+= abs2.(column ./= factor[j, j])
    end
    return totals
end

"The share of a constant's information from which a row counts, and that which a needle's few rows hold together."
const NEEDLE_SHARES, MOST_NEEDLE_ROWS = (0.005, 0.98), 3

"Whether constant `j` matters only to a few rows. Three side by side may be a narrow peak."
function shapes_needle(problem::Problem, tree::Tree, fitter::Fitter, j::Int)
    slopes, scale, total = jacobian_column(fitter.tape, j), fitter.equations.scales[j], fitter.tape.rows
    share(row::Int) = abs2(slopes[row] * scale)
    rows = filter(row -> share(row) > NEEDLE_SHARES[1], 1:total)
    length(rows) <= min(MOST_NEEDLE_ROWS, total ÷ SPIKE_ROWS) || return false
    sum(share, rows; init=0.0) > NEEDLE_SHARES[2] || return false
    length(rows) < MOST_NEEDLE_ROWS && return true
    nearest = neighbours(Neighbourhood(problem, problem.ranking_data, tree), rows)
    return !all(pair -> pair[1] in rows || pair[2] in rows, nearest)
end
