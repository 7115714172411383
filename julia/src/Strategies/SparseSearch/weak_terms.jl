# A term may be too weak for any subsample to show, and yet certain on all the ranking rows. Those
# give each basic feature a score test (Rao, 1948), in one pass and with no fit.

"Whether this step looks for weak terms. The ranking rows grow just before such steps."
function seeks_weak_terms(job::Job)
    (; problem) = job
    return ispow2(job.step) && is_noise_limited(job) && level_rows(problem, top_level(problem)) < ranking_rows(problem)
end

"Add terms to the front's most probable equation for as long as that gives a more probable one."
function add_weak_terms!(job::Job)
    with_workspace(job.problem, job.rng, top_level(job.problem); job.deadline) do space
        while !is_cut_short(job) && !has_exact(job)
            base = job.archive[end]
            formula = formula_of(space.ops, base.tree)
            for weak in weak_terms(job, space, base.tree)
                tree = answer_tree(space, normalize!(space.ops, [clone(formula); weak]))
                tree !== nothing && obeys_rules(job.problem, tree) && propose!(job, optimize_constants(job, tree))
            end
            job.archive[end] === base && break
        end
        spend!(job, space.fitter)
    end
end

"The few basic terms that most improve a tree on the ranking rows, if they pay for their nodes."
function weak_terms(job::Job, space::Workspace, tree::Tree)
    block, formula = dictionary_block(space, BASIC_BLOCK, false), formula_of(space.ops, tree)
    linearized, fitted = linearize_at!(space, formula, new_probe!(formula), nothing), values_on_ranking(job, tree)
    (linearized === nothing || fitted === nothing) && return Term[]
    # The subsample is enough to tell how much of each feature the tree's own constants can mimic.
    project!(space.qr, block.values, first(linearized))
    (; lengths, spanned), data = space.qr, as_least_squares(job.problem.criterion.loss, job.problem.ranking_data)
    residuals = as_floats(data.y) - fitted
    weights = something(data.weights::Union{Nothing,Vector{Float64}}, ones(length(fitted)))
    pulls = residuals .* weights ./ sum(weights)
    variance, found = dot(pulls, residuals), Pair{Float64,Term}[]
    for (f, t) in enumerate(block.terms)
        spanned[f] < (1 - 1e-9) * lengths[f] && !has_passed(job.deadline) || continue
        values = values_on_ranking(job, answer_tree(space, [t])::Tree)
        fresh = (lengths[f] - spanned[f]) * block.sizes[f]^2
        coefficient = values === nothing ? 0.0 : dot(pulls, values) / fresh
        nats = length(pulls) / 2 * coefficient^2 * fresh / variance
        nats -= space.priors.weak_node_price * (rough_size(t)::Int + 2)
        nats > 0 && push!(found, nats => Term(coefficient, clone(t).factors, true))
    end
    return last.(first(sort!(found; by=first, rev=true), space.priors.weak_terms))
end

function values_on_ranking(job::Job, tree::Tree)
    spend!(job, 2prediction_work(job.problem, tree, ranking_rows(job.problem)), 1)
    return real_predictions(job.scorer, tree)
end
