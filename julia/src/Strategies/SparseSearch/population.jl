"A fitted formula, with its size in the user's operators and its excess loss on the island's rows."
mutable struct Candidate
    const formula::Sum
    const size::Int
    const loss::Float64
    "A hash of the columns and functions that it uses."
    const niche::UInt
    "Whether it has been tried for the front."
    proposed::Bool
end

function Candidate(formula::Sum, size::Int, loss::Float64, proposed::Bool=false)
    columns = Ref(UInt(0))
    each_factor(f -> columns[] |= UInt(f.origin == COLUMN) << (f.index % 64), formula)
    return Candidate(formula, size, loss, hash(columns[], mask_of(formula)), proposed)
end

"""
A candidate stays while none of its own niche dominates it and few others do, which keeps other
families of formulas alive beside the leading one.
"""
const Population = Vector{Candidate}

dominates(a::Candidate, b::Candidate) = a !== b && a.size <= b.size && a.loss <= b.loss * (1 + 1e-4)

function is_crowded_out(population::Population, candidate::Candidate, most_betters::Int)
    betters = 0
    for other in population
        dominates(other, candidate) || continue
        # An equal loss is the same function in more nodes.
        betters += other.niche == candidate.niche || other.loss > 0.999candidate.loss ? most_betters : 1
    end
    return betters >= most_betters
end

"Add the candidate if it earns a place, dropping those that it crowds out. Says whether it did."
function enter!(population::Population, candidate::Candidate, most_betters::Int)
    is_crowded_out(population, candidate, most_betters) && return false
    push!(population, candidate)
    leaves(other) = dominates(candidate, other) && is_crowded_out(population, other, most_betters)
    deleteat!(population, findall(leaves, population))
    return true
end

"The least loss among candidates of at most this size."
least_loss(population::Population, size::Int) = minimum(c -> c.size <= size ? c.loss : Inf, population; init=Inf)

cost(candidate::Candidate, price::Float64) = log(candidate.loss) + price * candidate.size

"The winner of a tournament, at a random price of size."
function select(space::Workspace, population::Population)
    (; priors, rng), (least, greatest) = space, extrema(c -> c.loss, population)
    # In units of what a node buys on average, which is far more on clean data than on noisy.
    usual = log(greatest / least) / maximum(c -> c.size, population)
    price = usual * log_uniform(space, priors.selection_price...)
    return argmin(candidate -> cost(candidate, price), rand(rng, population) for _ in 1:rand(rng, priors.tournament))
end
