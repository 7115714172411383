"The tree with each subtree that has no variable replaced by its value, where that is valid."
function folded(job::Job, tree::Tree)
    for root in reverse(eachindex(tree))
        tree[root].kind == CALL || continue
        range = span(tree, root)
        any(i -> tree[i].kind == VARIABLE, range) && continue
        value = constant_value(job.scorer.evaluator, tree[range])
        value === nothing || return folded(job, spliced(tree, range, [constant(something(value))]))
    end
    return tree
end

function constant_value(evaluator::Evaluator{T}, tree::Tree) where {T}
    result = evaluate_block!(evaluator, tree, Vector{T}[], 0, 1)
    return result === nothing || isnan(validity(result[1])) ? nothing : Some(result[1])
end

"The tree with its constants tuned to the judge's rows."
function polished(job::Job, tree::Tree)
    job.problem.tune_constants && any(has_value, tree) || return tree
    is_real(job.problem) && return refined(job, tree)
    job.problem.language.domain.scalars === nothing && return tree
    return with_scalars(job, tree, quasi_newton(x -> score!(job, with_scalars(job, tree, x)), scalars(job, tree), job))
end

function scalars(job::Job, tree::Tree)
    result = Float64[]
    foreach(node -> has_value(node) && append!(result, job.problem.language.domain.scalars(node.value)), tree)
    return result
end

function with_scalars(job::Job, tree::Tree, values::Vector{Float64})
    domain, result, used = job.problem.language.domain, copy(tree), 0
    for (i, node) in enumerate(tree)
        has_value(node) || continue
        own = copy(domain.scalars(node.value))
        count = length(own)::Int
        result[i] = with_value(node, domain.with_scalars(node.value, oftype(own, values[(used + 1):(used + count)])))
        used += count
    end
    return result
end

"Minimise `f` from `x` by BFGS with forward differences (Nocedal and Wright, chapter 6)."
function quasi_newton(f::F, x::Vector{Float64}, job::Job; iterations::Int=12) where {F}
    function gradient(x, value)
        return map(eachindex(x)) do i
            h = 1e-7 * max(abs(x[i]), 1e-3)
            (f(setindex!(copy(x), x[i] + h, i)) - value) / h
        end
    end
    value = f(x)
    isfinite(value) || return x
    slope, inverse = gradient(x, value), [Float64(i == j) for i in eachindex(x), j in eachindex(x)]
    for _ in 1:iterations
        all(isfinite, slope) && !has_passed(job.deadline) || break
        move, tried = -(inverse * slope), Inf
        for _ in 1:12
            (tried = f(x + move)) < value && break
            move /= 4
        end
        tried < value || break
        x, value = x + move, tried
        change = gradient(x, value) - slope
        slope += change
        curvature = dot(move, change)
        curvature > 0 || continue
        bent = inverse * change
        inverse += ((1 + dot(change, bent) / curvature) * move * move' - bent * move' - move * bent') / curvature
    end
    return x
end
