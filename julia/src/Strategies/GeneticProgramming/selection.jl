"A member, and its loss on each of the job's cases. An opaque loss is one case."
struct Individual
    member::Member
    errors::Vector{Float64}
    "A hash of the errors, shared by trees that behave alike."
    behaviour::UInt
    shape::UInt
end

function Individual(member::Member, errors::Vector{Float64})
    # Single precision hides differences that come only from rounding.
    behaviour = foldl((h, error) -> hash(reinterpret(UInt32, Float32(error)), h), errors; init=UInt(0))
    return Individual(member, errors, behaviour, shape_hash(member.tree))
end

"The best of a few members that fit under a random size cap, so that every size keeps breeding."
function tournament(job::Job, population::Vector{Individual}, size::Int)
    winner = rand(job.rng, population).member
    cap = rand(job.rng, winner.complexity:max(winner.complexity, job.problem.rules.maxsize))
    for _ in 2:size
        rival = rand(job.rng, population).member
        if rival.complexity <= cap && (rival.loss, rival.complexity) < (winner.loss, winner.complexity)
            winner = rival
        end
    end
    return winner
end

"""
The member that survives keeping only the best on one random case after another, which rewards being
right where others are wrong (Helmuth, Spector and Matheson, Solving Uncompromising Problems with
Lexicase Selection, 2015).
"""
function lexicase(job::Job, population::Vector{Individual})
    cap = max(rand(job.rng, population).member.complexity, rand(job.rng, 1:(2job.problem.rules.maxsize)))
    pool, cases = collect(Int16, eachindex(population)), length(population[1].errors)
    count = keep_least!(i -> Float64(population[i].member.complexity > cap), pool, length(pool))
    for _ in 1:cases
        count == 1 && break
        case = rand(job.rng, 1:cases)
        spend!(job, lexicase_work(count))
        count = keep_least!(i -> population[i].errors[case], pool, count)
    end
    return population[pool[rand(job.rng, 1:count)]].member
end

"Move to the front those of the first `count` items with the least `f`, and say how many they are."
function keep_least!(f::F, items::Vector{Int16}, count::Int) where {F}
    least, kept = Inf, 0
    for i in 1:count
        value = f(items[i])
        if value < least
            least, kept = value, 0
        end
        items[kept + 1] = items[i]
        kept += value == least
    end
    return kept
end
