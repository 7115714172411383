# The front holds only equations that the evidence favours over all simpler ones. The reserve holds the rest that a
# user may want: the closest fit of each size, and the rivals of the best.

"A rival is within this many nats of the best equation. So many are kept."
const RIVAL_NATS, MOST_RIVALS = 7.0, 16

"Whether two members are one function in two spellings, or one shape that differs only in what was snapped."
function is_same_fit(problem::Problem, a::Member, b::Member)
    low, high = minmax(a.loss, b.loss)
    high - low <= LEAST_GAIN * excess(problem, high) && return true
    is_same_shape = length(a.tree) == length(b.tree) && shape_hash(a.tree) == shape_hash(b.tree)
    return is_same_shape && high <= worsened(problem, low, SNAPPING_NATS)
end

"Offer the reserve a member that has been offered to `archive`."
function set_aside!(reserve::Vector{Member}, problem::Problem, archive::Archive, member::Member)
    weighs_evidence(problem) && isfinite(member.penalized_loss) && !is_within_rounding(problem, member.loss) || return
    twin = findfirst(other -> is_same_fit(problem, member, other), reserve)
    if twin !== nothing
        member.penalized_loss < reserve[twin].penalized_loss || return
        deleteat!(reserve, twin)
    end
    insert!(reserve, count(other -> other.penalized_loss <= member.penalized_loss, reserve) + 1, member)
    bar = worsened(problem, archive[end].penalized_loss, RIVAL_NATS)
    is_rival(i) = i <= MOST_RIVALS && reserve[i].penalized_loss <= bar
    is_outfitted(m) = any(other -> other.complexity <= m.complexity && other.loss < m.loss, reserve)
    deleteat!(reserve, findall(i -> !is_rival(i) && is_outfitted(reserve[i]), eachindex(reserve)))
    return
end
