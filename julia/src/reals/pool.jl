"A fitted formula, with its size in the user's operators and its excess loss on the island's rows."
mutable struct Candidate
    const formula::Sum
    const size::Int
    const loss::Float64
    "A hash of the columns and functions that it uses."
    const niche::UInt
    "Whether it has been tried at the gate to the front."
    proposed::Bool
end

function Candidate(formula::Sum, size::Int, loss::Float64, proposed::Bool=false)
    niche = Ref(UInt(0))
    each_factor(f -> f.origin == COLUMN && (niche[] |= UInt(1) << (f.index % 64)), formula)
    return Candidate(formula, size, loss, hash(niche[], palette_of(formula)), proposed)
end

"""
An island's population. A candidate stays while none of its own niche outdoes it and few others do,
which keeps other families of formulas alive beside the leading one.
"""
const Pool = Vector{Candidate}

const MOST_BETTERS = 3

outdoes(a::Candidate, b::Candidate) = a !== b && a.size <= b.size && a.loss <= b.loss * (1 + 1e-4)

function is_outdone(pool::Pool, candidate::Candidate)
    betters = 0
    for other in pool
        outdoes(other, candidate) || continue
        # An equal loss is the same function in more words.
        betters += other.niche == candidate.niche || other.loss > 0.999candidate.loss ? MOST_BETTERS : 1
    end
    return betters >= MOST_BETTERS
end

function admit!(pool::Pool, candidate::Candidate)
    is_outdone(pool, candidate) && return false
    push!(pool, candidate)
    deleteat!(pool, findall(other -> outdoes(candidate, other) && is_outdone(pool, other), pool))
    return true
end

"The least loss among candidates of at most this size."
least_loss(pool::Pool, size::Int) = minimum(c -> c.size <= size ? c.loss : Inf, pool; init=Inf)

cost(candidate::Candidate, price::Float64) = log(candidate.loss) + price * candidate.size

"The best of a few candidates, at a random price of size."
function select(shop::Workshop, pool::Pool)
    # In units of what a node buys on average, which is far more on clean data than on noisy.
    usual = log(maximum(c -> c.loss, pool) / minimum(c -> c.loss, pool)) / maximum(c -> c.size, pool)
    price = usual * log_uniform(shop, 0.1, 2.5)
    return argmin(candidate -> cost(candidate, price), rand(shop.rng, pool) for _ in 1:rand(shop.rng, 2:8))
end
