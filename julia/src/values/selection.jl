const TOURNAMENT_SIZE = 6

"A member, and its loss on each of the job's cases. An opaque loss is one case."
struct Contender
    member::Member
    errors::Vector{Float64}
    "A hash of the errors, shared by trees that behave alike."
    behaviour::UInt
end

function Contender(member::Member, errors::Vector{Float64})
    # Single precision hides differences that come only from rounding.
    return Contender(member, errors, foldl((h, error) -> hash(reinterpret(UInt32, Float32(error)), h), errors; init=UInt(0)))
end

"The best of a few members that fit under a random size cap, so that every size keeps breeding."
function tournament(job::Job, population::Vector{Contender})
    winner = rand(job.rng, population).member
    cap = rand(job.rng, winner.complexity:max(winner.complexity, job.problem.rules.maxsize))
    for _ in 2:TOURNAMENT_SIZE
        rival = rand(job.rng, population).member
        rival.complexity <= cap && (rival.loss, rival.complexity) < (winner.loss, winner.complexity) && (winner = rival)
    end
    return winner
end

"""
The member that survives keeping only the best on one random case after another, which rewards being
right where others are wrong (Helmuth, Spector and Matheson, Solving Uncompromising Problems with
Lexicase Selection, 2015).
"""
function lexicase(job::Job, population::Vector{Contender})
    cap = max(rand(job.rng, population).member.complexity, rand(job.rng, 1:(2job.problem.rules.maxsize)))
    pool, cases = filter(contender -> contender.member.complexity <= cap, population), length(population[1].errors)
    for _ in 1:cases
        length(pool) == 1 && break
        case = rand(job.rng, 1:cases)
        least = minimum(contender -> contender.errors[case], pool)
        spend!(job, 15 + 3length(pool))
        filter!(contender -> contender.errors[case] == least, pool)
    end
    return rand(job.rng, pool).member
end
