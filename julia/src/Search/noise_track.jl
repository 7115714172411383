# A search that has left out rows as outliers cannot see a feature that lies in them, and one under normal noise
# cannot see past outliers. So both go on, each with a front of its own, and the evidence shares out the islands.

"The search whose problem and front an island works on."
function track_of(search::SearchState, index::Int)
    is_on_noise = search.noise_has_won ? index % 8 != 0 : index % 4 == 2
    return is_on_noise ? something(search.noise_track, search) : search
end

"The search under the noise that the data favour so far."
leading_track(search::SearchState) = search.noise_has_won ? search.noise_track::SearchState : search

"A track under `noise` with no front yet."
function blank_track(search::SearchState, noise::Noise)
    (; problem, seed, team, islands, steps) = search
    return SearchState(; problem=under(noise, problem), noise, seed, team, islands, steps, replanned_at=steps)
end

"A track under `noise` that begins from all that the search knows, and from `fitted`."
function new_track(search::SearchState, noise::Noise, fitted::Tree, deadline::Deadline)
    track, old = blank_track(search, noise), search.noise_track
    old === nothing || append!(track.guesses, [member.tree for member in search.archive])
    push!(append!(track.guesses, known_trees(something(old, search))), fitted)
    begin_front!(track, deadline)
    take_guesses!(track, with_time_to_finish(deadline))
    empty!(track.guesses)
    return track
end

"""
Noise is weighed after steps 2, 3, 4, 6, 8, 12, and so on. A track costs a large table many passes, so that waits
for longer, in case the law is exact.
"""
function is_weighing_step(search::SearchState)
    (; steps), rows = search, row_count(search.problem.data)::Int
    return steps >= (rows > LARGE_TABLE ? log10(rows) - 1 : 2) && ispow2(steps % 3 == 0 ? steps ÷ 3 : steps)
end

"Starting islands anew is worth this many nats."
const LEAST_NOISE_GAIN = 4.0

"After a step, let each track try the other's new leader, and weigh the noise if that is due."
function follow_noise!(search::SearchState, deadline::Deadline)
    track = search.noise_track
    for (from, to) in (track === nothing ? () : ((track, search), (search, track)))
        from.improved_at == search.steps && !isempty(from.archive) || continue
        push!(to.guesses, from.archive[end].tree)
        take_guesses!(to, deadline)
    end
    if is_solved(search)
        set_noise_track!(search, nothing, false)
    elseif is_weighing_step(search)
        explores = !is_sampled(search.problem)
        scouted = scouted_witnesses(search, deadline)
        set_noise_track!(search, weighed_noise(search, LEAST_NOISE_GAIN, deadline; explores, scouted)...)
    end
    return nothing
end

is_solved(search::SearchState) = has_exact(search.problem, search.archive)

function set_noise_track!(search::SearchState, track::Union{Nothing,SearchState}, has_won::Bool)
    # An island that returns to the plain problem has members that were scored on the other.
    if search.noise_track !== nothing && (track === nothing || has_won < search.noise_has_won)
        search.replanned_at = search.steps
    elseif track !== nothing && has_won > search.noise_has_won
        track.replanned_at = search.steps
    end
    search.noise_track, search.noise_has_won = track, has_won
    return nothing
end

"""
Each track's best equation, and simpler ones. The best may have bent to an outlier, which only an equation too
stiff to do so shows. Once there is a track, those are the two whose residuals are likeliest as they stand.
"""
function witnesses(search::SearchState, study::Study)
    (; archive), track = search, search.noise_track
    if track === nothing || isempty(track.archive)
        return unique!(tree_hash, Tree[archive[cld(thirds * end, 3)].tree for thirds in 3:-1:1])
    end
    simpler = Tree[member.tree for member in track.archive[1:(end - 1)]]
    nats = Float64[trimmed_nats(study, tree, track.noise.loss) for tree in simpler]
    return unique!(tree_hash, [[archive[end].tree, track.archive[end].tree]; first(simpler[sortperm(nats)], 2)])
end

"""
On a small table, one slip can leave every equation too poor to show it. So this takes one step of a search without
the likeliest, and gives that search's best.
"""
function scouted_witnesses(search::SearchState, deadline::Deadline)
    (; problem, team, steps), track = search, search.noise_track
    is_due = problem.noise.robust != NEVER && steps % 3 == 0 && (track === nothing || isempty(track.noise.outliers))
    is_due && !isempty(search.archive) || return Tree[]
    slip = first(likeliest_slip(Study(problem), search.archive[cld(2end, 3)].tree))::Vector{Int}
    isempty(slip) && return Tree[]
    trimmed = under(Noise(SquaredError(), slip), problem)
    islands = team(trimmed, length(search.islands))::Vector{Island}
    scout = SearchState(; problem=trimmed, seed=hash(steps, search.seed), team, islands)
    step!(scout, deadline)
    return Tree[member.tree for member in last(scout.archive, 1)]
end

"Noise that trails by no more nats than these might win with an equation of its own."
const DOUBTFUL_NATS = 8.0

"""
Noise worth a track though the normal leads: rows that the leader has bent to, outliers that a poorer equation shows, or
a relative scatter that is not far behind.
"""
function doubt(study::Study, leader::Tree, by_witness::Vector{Vector{Account}})
    bent = account_without_spikes(study, leader)
    bent === nothing || return bent
    views = Union{Nothing,Account}[best_account(study, accounts) for accounts in by_witness]
    doubts = Account[view for view in views if view !== nothing && !isempty(view.noise.outliers)]
    if isempty(doubts)
        accounts = reduce(vcat, by_witness)
        bar = minimum(nats_of, accounts; init=Inf) + DOUBTFUL_NATS
        doubts = filter(account -> account.noise.loss isa LogError && account.nats < bar, accounts)
    end
    return isempty(doubts) ? nothing : argmin(nats_of, doubts)
end

"""
The track for the likeliest noise that is not normal, or `nothing`, and whether that noise has won. The present
track stays unless another gains `least_gain` nats. If the search `explores`, a `doubt` gets a track too.
The search is left as it is.
"""
function weighed_noise(
    search::SearchState, least_gain::Float64, deadline::Deadline; explores::Bool=false, scouted::Vector{Tree}=Tree[]
)
    (; problem), present = search, search.noise_track
    is_open(problem.noise) && !isempty(search.archive) || return nothing, false
    study = Study(problem)
    trees = [witnesses(search, study); scouted]
    by_witness = Vector{Vector{Account}}(threaded_map(tree -> accounts_of(study, tree), trees))
    best = best_account(study, reduce(vcat, by_witness))
    has_won = best !== nothing && !is_normal(best.noise)
    if !has_won
        best = explores ? doubt(study, search.archive[end].tree, by_witness) : nothing
        best === nothing && return nothing, false
    end
    studied = Noise(best.noise.loss, study.rows[best.noise.outliers])
    is_close = present !== nothing && is_as_good(study, present, best, least_gain)
    # A large table's other outliers take a pass over it, which is spared if the study shows none that are new.
    is_known() = studied.outliers == filter(in(BitSet(study.rows)), present.noise.outliers)
    is_close && is_known() && return present, has_won
    noise = isfinite(best.nats) ? table_noise(problem, best) : studied
    is_close = is_close && isapprox(length(noise.outliers), length(present.noise.outliers); rtol=0.1)
    (is_close || (present !== nothing && noise == present.noise)) && return present, has_won
    track = new_track(search, noise, best.tree, deadline)
    return isempty(track.archive) ? (nothing, false) : (track, has_won)
end

"Whether a track's noise is of an account's kind, and within `least_gain` nats of it."
function is_as_good(study::Study, track::SearchState, account::Account, least_gain::Float64)
    is_same_kind = (track.noise.loss isa RelativeLoss) == (account.noise.loss isa RelativeLoss)
    is_same_kind && !isempty(track.archive) || return false
    standing = account_under(study, track.archive[end].tree, track.noise)
    return standing !== nothing && standing.nats <= account.nats + least_gain < Inf
end
