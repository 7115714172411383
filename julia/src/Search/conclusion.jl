"What a search has found, all of it fitted to the whole table under the noise that the data favour."
struct Conclusion
    "The problem under that noise."
    problem::Problem
    noise::Noise
    "From the simplest, with losses that fall strictly. The most probable equation is among them."
    front::Archive
    "The other forms that the data can hardly tell from that one, from the likeliest."
    rivals::Vector{Member}
    "For each guess, its fit; `nothing` if it has no value on some row."
    guesses::Vector{Union{Nothing,Member}}
end

"Which of the shape's requirements the data contradict, by their positions."
objections(::AnyShape, ::Conclusion, ::Deadline) = Int[]

"Conclude a search, and leave it as it is, so that saving a run does not change its course."
function conclude(search::SearchState, deadline::Deadline=NO_DEADLINE; guesses::Vector{Tree}=Tree[])
    track = final_track(search, deadline)
    (; problem), job = track, Job(track.problem, Xoshiro(0); deadline)
    fitted = Union{Nothing,Member}[fitted_guess(job, guess) for guess in guesses]
    if !weighs_evidence(problem) || any(member -> is_law(problem, member), on_all_rows(track, track.archive, deadline))
        members = is_sampled(problem) ? front(track, deadline) : standings(track)
        return Conclusion(problem, track.noise, members, Member[], fitted)
    end
    legal = Member[guess for guess in fitted if guess !== nothing && still_obeys_rules(problem, guess)]
    pool = [on_all_rows(track, [track.archive; affordable_reserve(track)], deadline); legal]
    unique!(member -> tree_hash(member.tree), filter!(member -> isfinite(member.loss), pool))
    nats = Vector{Float64}(threaded_map(m -> description_length(problem, m.tree, m.loss, false), pool))
    order = filter!(i -> !has_plainer_twin(problem, pool, nats, i), sortperm(nats))
    pool, nats = pool[order], nats[order]
    return Conclusion(problem, track.noise, table_of(problem, pool), rivals_in(problem, pool, nats), fitted)
end

"Whether a member near the best is there again in a plainer spelling, which only snapping has left behind."
function has_plainer_twin(problem::Problem, pool::Vector{Member}, nats::Vector{Float64}, i::Int)
    nats[i] <= minimum(nats) + SNAPPING_NATS || return false
    key, price = form_key(problem, pool[i].tree), form_price(problem, pool[i].tree)
    is_twin(j) = nats[j] <= nats[i] + SNAPPING_NATS && form_key(problem, pool[j].tree) == key
    return any(j -> is_twin(j) && form_price(problem, pool[j].tree) < price, eachindex(pool))
end

"A change of outliers can change the best equation, and that the outliers again."
const MOST_FINAL_WEIGHINGS = 3

"The track of the noise that the best equations favour. A stop that the user set on the squared error keeps to that."
function final_track(search::SearchState, deadline::Deadline)
    (; problem, seed, team, islands, archive, reserve, steps, noise_track) = search
    is_stated = problem.noise.relative == ALWAYS
    !is_stated && (is_solved(search) || search.satisfied_at > 0) && return search
    # Each new track costs a large table many passes.
    least_gain = is_sampled(problem) ? LEAST_NOISE_GAIN : 0.1
    trial = SearchState(; problem, seed, team, islands, archive, reserve, steps, noise_track)
    for _ in 1:MOST_FINAL_WEIGHINGS
        before = trial.noise_track
        trial.noise_track, trial.noise_has_won = weighed_noise(trial, least_gain, deadline)
        trial.noise_has_won && trial.noise_track !== before && !has_passed(deadline) || break
    end
    return trial.noise_has_won ? trial.noise_track::SearchState : search
end

function fitted_guess(job::Job, guess::Tree)
    (; problem), tree = job, is_cut_short(job) ? guess : optimize_constants(job, guess)
    member = Member(tree, complexity(problem, tree), score(job.scorer, tree))
    isfinite(member.loss) || return nothing
    is_sampled(problem) && return fitted_to_table(problem, member, job.deadline)
    return member_on_table(problem, tree, member.complexity, member.loss)
end

"On a large table each member costs passes over all rows, so only a few rivals and the closest fit are taken."
function affordable_reserve(track::SearchState)
    (; reserve) = track
    is_sampled(track.problem) && !isempty(reserve) || return reserve
    return push!(first(reserve, 4), argmin(member -> member.loss, reserve))
end

"The table of a track whose ranking rows are all its rows, as it stands. It costs no pass over them."
function standings(track::SearchState)
    (; problem, archive, reserve) = track
    if weighs_evidence(problem) && !is_solved(track)
        return table_of(problem, sort([archive; reserve]; by=member -> member.penalized_loss))
    end
    return foldl((rows, member) -> place!(rows, problem, member), reserve; init=front(track))
end

"Add a member to a table whose losses fall strictly, if no row has to leave for it."
function place!(rows::Archive, problem::Problem, member::Member)
    floor, at = table_floor(problem), count(row -> row.complexity < member.complexity, rows)
    beats(a::Member, b::Member) = a.complexity > b.complexity && a.loss < loss_to_beat(floor, b.loss, true)
    follows = at == 0 || (beats(member, rows[at]) && !is_law(problem, rows[at]))
    return follows && (at == length(rows) || beats(rows[at + 1], member)) ? insert!(rows, at + 1, member) : rows
end

"""
The table for a pool that runs from its most probable member. Places go first to those that are more probable than
all simpler ones, then to the closest fit, and then to whatever else has room.
"""
function table_of(problem::Problem, pool::Vector{Member})
    favoured = unmatched((earlier, member) -> earlier.complexity <= member.complexity, pool)
    closest = pool[sortperm([member.loss for member in pool])]
    return foldl((rows, member) -> place!(rows, problem, member), [favoured; closest]; init=Archive())
end

"The members near the first in description length, one for each form."
function rivals_in(problem::Problem, pool::Vector{Member}, nats::Vector{Float64})
    isempty(pool) && return pool
    forms = unique(member -> form_key(problem, member.tree), pool[nats .<= nats[1] + RIVAL_NATS])
    return unmatched((a, b) -> is_same_fit(problem, a, b), forms)[2:min(end, MOST_RIVALS)]
end

"The members for which no earlier one `matches(earlier, member)`."
function unmatched(matches::F, members::Vector{Member}) where {F}
    return Member[member for (i, member) in enumerate(members) if !any(j -> matches(members[j], member), 1:(i - 1))]
end
