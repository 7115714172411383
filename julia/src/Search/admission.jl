# The one way onto the front.

"""
About how much log-likelihood a search can gain on noise for each node that it may add. With many
rows such gains hardly move a prediction, and less is asked so that small true ones are kept.
"""
penalty_per_node(rows::Int) = 1.5 * min(1.0, sqrt(150 / rows))

"A node's worth of luck. Dividing by a sum can mimic a line, so it must not win a tie with one."
function node_weight(operators::Vector{Operator}, tree::Tree, i::Int)
    code(j) = tree[j].kind == CALL ? operators[tree[j].index].code : 0
    tree[i].kind == CALL && !operators[tree[i].index].properties.common && return 2.0
    return code(i) in (code"/", code"inv") && code(i - 1) in (code"+", code"-") ? 1.5 : 1.0
end

"By what factor luck alone could have lowered the loss of a tree this large. Near 1 with many rows."
function complexity_penalty(problem::Problem, tree::Tree)
    spare_rows = max(row_count(problem.ranking_data)::Int - problem.parameters, 1)
    spare_rows -= count(node -> node.kind == CONSTANT && !is_round(node), tree)
    # As many constants as rows can fit anything.
    spare_rows > 0 || return any(node -> node.kind == CALL, tree) ? Inf : 1.0
    nodes = sum(i -> node_weight(problem.language.operators, tree, i), eachindex(tree))
    return exp(2penalty_per_node(spare_rows) * (nodes - 1) / spare_rows)
end

"""
The loss that a real-valued tree ranks by. It gets no credit for luck, nor for what the last bits of
its constants do, which no printed or exported form would repeat, and less if it has a pole.
"""
function penalized_loss(job::Job, tree::Tree, loss::Float64)
    problem = job.problem
    handicap = fits_data(problem) ? complexity_penalty(problem, tree) : 1.0
    isfinite(handicap) || return Inf
    is_exact(problem, loss) && return loss
    if is_real(problem)
        shaken = score!(job, with_last_bits_changed(tree))
        isfinite(shaken) && (loss = max(loss, shaken))
        has_pole(problem, tree) && (handicap *= POLE_PENALTY)
    end
    return loss + (handicap - 1) * excess(problem, loss)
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
    return admit!(archive, problem, Member(tree, size, loss, penalized_loss(job, tree, loss)))
end
