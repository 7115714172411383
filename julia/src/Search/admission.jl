# The one way onto the front.

"The tree with each fitted constant moved a few steps in its last place, up and down by turns."
function with_last_bits_changed(tree::Tree)
    steps = Ref(2)
    return map(tree) do node
        node.kind == CONSTANT && !is_round(node) && !is_by_level(node) || return node
        return constant(nextfloat(node.value::Hardware, steps[] *= -1))
    end
end

"A tree is refused if its constants' last bits move its loss by this share, unless it is within so many roundings."
const MOST_FRAGILITY, FRAGILE_ROUNDINGS = 0.01, 1e6

"""
The loss that a tree ranks by: its description length, on the scale of the loss. It gets no credit for what
the last bits of its constants do, which no printed or exported form would repeat. Within rounding of
perfect, it ranks by its errors at each row's own scale.
"""
function penalized_loss(job::Job, tree::Tree, loss::Float64)
    (; problem), (; perfect, rounding) = job, job.problem.floor
    is_given = problem.rules.formula !== nothing
    weighs_evidence(problem) && !is_given && can_fit_anything(problem, tree) && return Inf
    if is_within_rounding(problem, loss)
        hidden = hidden_error(problem, tree)
        return hidden == 0 ? perfect : max(perfect + hidden * rounding, nextfloat(perfect))
    end
    weighs_evidence(problem) || return loss
    is_given && return max(worsened(problem, loss, fitting_price(job, tree, loss, effective_rows(problem))), loss)
    shaken = problem.criterion isa Regression ? score!(job, with_last_bits_changed(tree)) : loss
    loss, size = isfinite(shaken) ? max(loss, shaken) : loss, excess(problem, loss)
    excess(problem, loss) > (1 + MOST_FRAGILITY) * size && size > FRAGILE_ROUNDINGS * rounding && return Inf
    ranked = worsened(problem, loss, equation_price(job, tree, loss, effective_rows(problem)))
    return isnan(ranked) ? Inf : max(ranked, nextfloat(perfect + rounding))
end

"Whether a tree that is more than a leaf has as many constants as there are rows."
function can_fit_anything(problem::Problem, tree::Tree)
    constants = count(node -> node.kind == CONSTANT && !is_round(node), tree)
    return constants >= max(effective_rows(problem) - problem.parameters, 1) && any(node -> node.kind == CALL, tree)
end

"""
To get onto the front, the tree must keep the rules and beat every simpler equation by the evidence, or
where there is none to weigh, by the user's loss. Says whether it got in. Pass `known` if that loss, on the
ranking rows, is at hand.
"""
function propose!(job::Job, tree::Tree, known::Union{Nothing,Float64}=nothing)
    (; problem, archive) = job
    size = complexity(problem, tree)
    obeys_rules(problem, tree, size) || return false
    bar = admission_threshold(archive, problem, size)
    bar > -Inf || return false
    loss = known === nothing ? score!(job, tree, bar) : known
    loss < bar || return false
    member = Member(tree, size, loss, penalized_loss(job, tree, loss))
    is_of_use = member.penalized_loss < worsened(problem, bar, RIVAL_NATS) || problem.rules.shape isa AnyShape
    is_of_use && keeps_shape(problem, tree) || return false
    is_admitted = admit!(archive, problem.floor, member)
    problem.rules.formula === nothing && set_aside!(job.reserve, problem, archive, member)
    return is_admitted
end

"The nats by which a tree may trail a simpler one in its fit alone and still be the better; and its least price a node."
const HOPED_SAVING, LEAST_NODE_PRICE = 10.0, 2.0

"Whether a tree of this loss might get in, if fitting its constants lowered its excess by the factor `gain`."
function is_promising(job::Job, tree::Tree, loss::Float64, gain::Float64)
    (; problem, archive), size = job, complexity(job.problem, tree)
    bar = admission_threshold(archive, problem, size)
    isfinite(loss) && bar > -Inf || return false
    (bar == Inf || gain == Inf || is_within_rounding(problem, loss)) && return true
    weighs_evidence(problem) || return loss < penalized(problem, bar, gain)
    rival = simpler_member(archive, size)::Member
    hoped = max(worsened(problem, rival.loss, HOPED_SAVING), worsened(problem, bar, -LEAST_NODE_PRICE * length(tree)))
    return loss < penalized(problem, hoped, gain)
end
