"""
The tree with each subtree that has no variable replaced by its value, where that is valid.
Unless `always`, only where that adds no scalars.
"""
function fold_constants(job::Job, tree::Tree; always::Bool=false)
    for root in reverse(eachindex(tree))
        tree[root].kind == CALL || continue
        range = span(tree, root)
        any(i -> tree[i].kind == VARIABLE, range) && continue
        value = value_of_constant_tree(job.scorer.evaluator, tree[range])
        value === nothing && continue
        leaf = [constant(something(value))]
        isbits(leaf[1].value) || value_bytes(leaf[1].value) <= oversize(job.problem) || continue
        # More numbers to tune would cost more than the saved nodes are worth.
        scalar_count(job, leaf) > max(scalar_count(job, tree[range]), 1) && !always && continue
        return fold_constants(job, spliced(tree, range, leaf); always)
    end
    return tree
end

function scalar_count(job::Job, tree::Tree)
    return has_scalars(job.problem) ? length(Coordinates(job.problem.language, tree).origin) : 0
end

function value_of_constant_tree(evaluator::Evaluator{T}, tree::Tree) where {T}
    result = evaluate_block!(evaluator, tree, Vector{T}[], 0, 1)
    return result === nothing || isnan(validity(result[1])) ? nothing : Some(result[1])
end
