# The one way onto the front.

"""
About how much log-likelihood a search can gain on noise for each node that it may add. With many
rows such gains hardly move a prediction, and less is asked so that small true ones are kept.
"""
penalty_per_node(rows::Int) = 1.5 * min(1.0, sqrt(150 / rows))

"An uncommon function counts as two nodes. Dividing by a sum can mimic a line, so it must not win a tie with one."
function node_weight(operators::Vector{Operator}, tree::Tree, i::Int)
    code(j) = tree[j].kind == CALL ? operators[tree[j].index].code : 0
    tree[i].kind == CALL && !operators[tree[i].index].properties.common && return 2.0
    return code(i) in (code"/", code"inv") && code(i - 1) in (code"+", code"-") ? 1.5 : 1.0
end

"By what factor chance alone could have lowered the loss of a tree this large. Near 1 with many rows."
function complexity_penalty(problem::Problem, tree::Tree)
    problem.floor.fits_noise || return 1.0
    spare_rows = max(effective_rows(problem) - problem.parameters, 1)
    spare_rows -= count(node -> node.kind == CONSTANT && !is_round(node), tree)
    # As many constants as rows can fit anything.
    spare_rows > 0 || return any(node -> node.kind == CALL, tree) ? Inf : 1.0
    nodes = sum(i -> node_weight(problem.language.operators, tree, i), eachindex(tree))
    return exp(2penalty_per_node(spare_rows) * (nodes - 1) / spare_rows)
end

effective_rows(problem::Problem) = shared(() -> weighted_rows(problem.ranking_data), problem, :effective_rows)::Int

"The loss with `penalty` times its excess."
penalized(problem::Problem, loss::Float64, penalty::Float64) = loss + (penalty - 1) * excess(problem, loss)

"The tree with each fitted constant moved a few steps in its last place, up and down by turns."
function with_last_bits_changed(tree::Tree)
    steps = Ref(2)
    return map(tree) do node
        node.kind == CONSTANT && !is_round(node) || return node
        return constant(nextfloat(node.value::Hardware, steps[] *= -1))
    end
end

"""
The loss that a tree ranks by. It gets no credit for chance, nor for what the last bits of its constants
do, which no printed or exported form would repeat, and less if it has a pole. Within rounding of
perfect, it ranks by its errors at each row's own scale.
"""
function penalized_loss(job::Job, tree::Tree, loss::Float64)
    (; problem), (; perfect, rounding) = job, job.problem.floor
    penalty = complexity_penalty(problem, tree)
    isfinite(penalty) || return Inf
    if is_within_rounding(problem, loss)
        hidden = hidden_error(problem, tree)
        return hidden == 0 ? perfect : max(perfect + hidden * rounding, nextfloat(perfect))
    end
    problem.criterion isa Regression || return penalized(problem, loss, penalty)
    shaken = score!(job, with_last_bits_changed(tree))
    penalty *= has_pole(problem, tree) ? POLE_PENALTY : 1
    return penalized(problem, isfinite(shaken) ? max(loss, shaken) : loss, penalty)
end

"""
To get onto the front, the tree must keep the rules and beat every simpler equation by the
user's loss. Says whether it got in. Pass `known` if that loss, on the ranking rows, is at hand.
"""
function propose!(job::Job, tree::Tree, known::Union{Nothing,Float64}=nothing)
    (; problem, archive) = job
    size = complexity(problem, tree)
    obeys_rules(problem, tree, size) || return false
    bar = admission_threshold(archive, problem, size)
    bar > -Inf || return false
    loss = known === nothing ? score!(job, tree, bar) : known
    loss < bar || return false
    return admit!(archive, problem.floor, Member(tree, size, loss, penalized_loss(job, tree, loss)))
end

"Whether a tree of this loss might get in, if fitting its constants lowered its excess by the factor `gain`."
function is_promising(job::Job, tree::Tree, loss::Float64, gain::Float64)
    (; problem, archive) = job
    bar = admission_threshold(archive, problem, complexity(problem, tree))
    isfinite(loss) && bar > -Inf || return false
    (bar == Inf || gain == Inf || is_within_rounding(problem, loss)) && return true
    return penalized(problem, loss, complexity_penalty(problem, tree)) < penalized(problem, bar, gain)
end
