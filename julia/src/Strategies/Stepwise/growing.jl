# Score tests (Rao, 1948) of the terms that could be added to a linearized tree.

"A tree with one more term, and the nats that it is expected to gain for each node."
struct Growth
    gain::Float64
    merit::Float64
    make::Any
end

function growth(job::Job, @nospecialize(make), gain::Float64, nodes::Int)
    noise = exp(settings(StepwiseSettings, job).choice_noise * randn(job.rng))
    return isfinite(gain) ? Growth(gain, noise * gain / (nodes + 1), make) : NO_GROWTH
end

const NO_GROWTH = Growth(0.0, 0.0, nothing)

better(a::Growth, b::Growth) = a.merit >= b.merit ? a : b

"The linearized tree with the most promising new term, if that may gain `price` nats a node; or `nothing`."
function grown(space::Workspace, job::Job, price::Float64)
    sites = unique!([root_site(space); rand(job.rng, eachindex(space.sites), 3)])
    best = better(best_term(space, job), best_effect(space, job, sites))
    return best.merit > price / 4 ? tidied(job, space.ops, best.make()::Tree) : nothing
end

"The linearized tree with the column that gains most as a term of its own, if that is enough; or `nothing`."
function with_main_effect(space::Workspace, job::Job)
    root = root_site(space)
    curves, features = screened_curves(space, job, typemax(Int), 0)
    pairs = [(f, root) for f in eachindex(curves)]
    best = better(best_pair(space, job, curves, features, pairs), best_effect(space, job, [root]))
    best.gain > settings(StepwiseSettings, job).least_main_gain || return nothing
    return tidied(job, space.ops, best.make()::Tree)
end

"A constant, the plain columns and some curves, with their values. Curves favour the columns in use."
function screened_curves(space::Workspace, job::Job, most_plain::Int, count::Int)
    (; ops, sample, tree), (; rng) = space, job
    numeric, used = varying_columns(space.problem)[1], Int[node.index for node in tree if node.kind == VARIABLE]
    plain = first(shuffle!(rng, copy(numeric)), most_plain)
    curves = Curve[Curve(number(ops, 1.0), false); [Curve([variable(j)], false) for j in plain]]
    values, buffer = scratch(space, :features, length(curves) + count), zeros(rows_of(space))
    values[:, 1] .= 1.0
    foreach(place -> values[:, place + 1] = sample.data.columns[plain[place]], eachindex(plain))
    for _ in 1:(isempty(numeric) ? 0 : count)
        j = rand(rng, isempty(used) || rand(rng, Bool) ? numeric : used)
        curve = random_curve(rng, ops, [variable(j)], column_spread(space, rng, j))
        values_of!(buffer, space, job, curve) && (values[:, length(push!(curves, curve))] = buffer)
    end
    spend!(job, pass_work(space, length(curves)))
    return curves, scratch(space, :features, length(curves))
end

function column_spread(space::Workspace, rng::Xoshiro, j::Int)
    ends() = extrema(as_floats(space.problem.ranking_data.columns[j]))
    return Spread(rng, space.sample.data.columns[j], shared(ends, space.problem, (:ends, j))::NTuple{2,Float64})
end

"Evaluate a curve. False if it is invalid."
function values_of!(values::Vector{Float64}, space::Workspace, job::Job, curve::Curve)
    tree = Node[is_number([node]) ? constant(real_value(node)) : node for node in curve.tree]
    spend!(job, 2000 + pass_work(space, length(tree) + 2), 1)
    evaluate!(values, space.evaluator, tree, space.sample.data.columns) || return false
    curve.divides && map!(inv, values, values)
    return sum(abs2, values) < 1e200
end

function nodes_of(site::Site, curve::Curve)
    return is_number(curve.tree) ? 2 : length(curve.tree) + 3 + 2(site.scales && curve.divides)
end

"Pairs of a site and a curve, ranked with nothing projected out but the site's own slopes."
function shortlist(space::Workspace, job::Job, curves::Vector{Curve}, features::AbstractMatrix{Float64})
    (; sites, residuals), count = space, length(space.sites)
    weights, squares = scratch(space, :weights, 2count), scratch(space, :squares, length(curves))
    for (s, site) in enumerate(sites)
        weights[:, s] .= site.slopes .* residuals
        weights[:, count + s] .= abs2.(site.slopes)
    end
    squares .= abs2.(features)
    sums, lengths = features' * weights, squares' * view(weights, :, count .+ (1:count))
    spend!(job, product_work(space, length(curves), 3count) + pass_work(space, 2count + length(curves)))
    merits = map(CartesianIndices(lengths)) do index
        f, s = Tuple(index)
        mean = f == 1 ? 0.0 : sums[f, count + s] / sums[1, count + s]
        fresh = lengths[f, s] - mean * sums[f, count + s]
        fresh > 1e-12lengths[f, s] ? abs2(sums[f, s] - mean * sums[1, s]) / fresh / nodes_of(sites[s], curves[f]) : 0.0
    end
    most = min(settings(StepwiseSettings, job).shortlist, length(merits))
    return Tuple.(CartesianIndices(merits)[partialsortperm(vec(merits), 1:most; rev=true)])
end

"The best of the shortlist, and of all curves at one site."
function best_term(space::Workspace, job::Job)
    (; sites), (_, most_plain, count) = space, settings(StepwiseSettings, job).screened
    curves, features = screened_curves(space, job, most_plain, count)
    whole = rand(job.rng, Bool) ? root_site(space) : rand(job.rng, eachindex(sites))
    pairs = union!(shortlist(space, job, curves, features), [(f, whole) for f in eachindex(curves)])
    return best_pair(space, job, curves, features, pairs)
end

"The curve and site that gain most, with every constant free to make room for them."
function best_pair(
    space::Workspace, job::Job, curves::Vector{Curve}, features::AbstractMatrix{Float64}, pairs::Vector{NTuple{2,Int}}
)
    (; sites, residuals, spread) = space
    columns, J = scratch(space, :squares, length(pairs)), jacobian(space)
    for (p, (f, s)) in enumerate(pairs)
        columns[:, p] .= view(features, :, f) .* sites[s].slopes
    end
    spanned, explained, products = spread' * (J' * columns), spread' * (J' * residuals), columns' * residuals
    spend!(job, product_work(space, length(pairs), size(J, 2)) + pass_work(space, 3length(pairs)))
    return mapreduce(better, enumerate(pairs)) do (p, (f, s))
        total, known = sum(abs2, view(columns, :, p)), view(spanned, :, p)
        fresh, product = total - sum(abs2, known), products[p] - sum(known .* explained)
        fresh > 100LEAST_OWN_SHARE * total || return NO_GROWTH
        make() = with_term(space, job.rng, sites[s], curves[f], product / fresh, -spread * known .* (product / fresh))
        return growth(job, make, space.worth * product^2 / fresh, nodes_of(sites[s], curves[f]))
    end
end

"The linearized tree with its unknowns moved by `step`. No node changes its place."
function stepped(space::Workspace, step::Vector{Float64})
    tree = copy(space.tree)
    for ((; place, effect), move) in zip(space.unknowns, step)
        scale, shift = effect ? (1 + move, -move * real_value(tree[place])) : (1.0, move)
        tree[place] = only(moved(space.ops, tree[place], scale, shift))
    end
    return tree
end

"The tree with a new term, once the other constants have made room for it by `step`."
function with_term(
    space::Workspace, rng::Xoshiro, site::Site, curve::Curve, coefficient::Float64, step::Vector{Float64}
)
    (; ops), tree = space, stepped(space, step)
    range, unit = span(tree, site.root), number(ops, 1.0)
    site.scales || return spliced(tree, range, plus(ops, tree[range], weighted(ops, curve, coefficient)))
    divides = has(ops, code"/") && rand(rng) < 0.3
    bracket = plus(ops, weighted(ops, curve, divides ? -coefficient : coefficient), unit)
    return spliced(tree, range, (divides ? over : times)(ops, tree[range], bracket))
end

"The best constant that varies by level, at one of these sites."
function best_effect(space::Workspace, job::Job, places::Vector{Int})
    (; sites, tree, ops), best = space, NO_GROWTH
    for site in sites[places], column in varying_columns(space.problem)[2]
        terms = first.(summands(ops, tree, site.root))
        !site.scales && any(i -> level_column(tree[i]) == column, terms) && continue
        gain, effect = level_score(space, site, column)
        spend!(job, pass_work(space, 4))
        best = better(best, growth(job, () -> with_effect(space, site, effect), gain, 3))
    end
    return best
end

"The offsets by level that the residuals ask for at a site, under their likeliest spread, and what they would gain."
function level_score(space::Workspace, site::Site, column::Int)
    codes, levels = space.sample.data.columns[column], space.problem.rules.levels[column]
    pulls, weights = zeros(levels), zeros(levels)
    for (code, slope, residual) in zip(codes, site.slopes, space.residuals)
        pulls[Int(code)] += 2space.worth * slope * residual
        weights[Int(code)] += 2space.worth * slope^2
    end
    gain(variance) = sum(@. pulls^2 / (weights + 1 / variance) - log1p(weights * variance)) / 2
    variance = argmax(gain, 4.0 .^ (-1:6) ./ maximum(weights))
    return gain(variance), ByLevel(column, 0.0, sqrt(variance), pulls ./ (weights .+ 1 / variance))
end

function with_effect(space::Workspace, site::Site, effect::ByLevel)
    (; ops, tree), range = space, span(space.tree, site.root)
    leaf = moved(ops, constant(effect), 1.0, Float64(site.scales))
    part = site.scales ? joined(ops, code"*", tree[range], leaf) : with_summand(ops, tree[range], leaf)
    return spliced(tree, range, part)
end

"A sum with a constant added, in the place of its plain number if it has one."
function with_summand(ops::OperatorSet, sum::Tree, leaf::Tree)
    for (root, sign) in summands(ops, sum)
        is_number(sum[root:root]) && return spliced(sum, root:root, moved(ops, leaf[1], sign, real_value(sum[root])))
    end
    return plus(ops, sum, leaf)
end

"The linearized tree with one of its parts put through a curve that is as near to it as may be; or `nothing`."
function bent(space::Workspace, job::Job)
    (; ops, tree), values, curved = space, zeros(rows_of(space)), zeros(rows_of(space))
    sites = filter(site -> !site.scales && any(node -> node.kind == VARIABLE, tree[span(tree, site.root)]), space.sites)
    isempty(sites) && return nothing
    sums = filter(site -> is_sum(ops, tree[site.root]), sites)
    site = rand(job.rng, isempty(sums) || rand(job.rng) < 0.3 ? sites : sums)
    range, weights = span(tree, site.root), abs2.(site.slopes)
    values_of!(values, space, job, Curve(tree[range], false)) && !allequal(values) || return nothing
    curve = random_curve(job.rng, ops, tree[range], Spread(job.rng, values, extrema(values)))
    length(curve.tree) <= length(range) + 6 && values_of!(curved, space, job, curve) || return nothing
    mean(x::Vector{Float64}) = sum(weights .* x) / sum(weights)
    centred = curved .- mean(curved)
    slope = mean(centred .* values) / mean(abs2.(centred))
    isfinite(slope) || return nothing
    part = plus(ops, weighted(ops, curve, slope), number(ops, mean(values) - slope * mean(curved)))
    return tidied(job, ops, spliced(tree, range, part))
end
