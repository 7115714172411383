const POPULATION_SIZE = 64
const TOURNAMENT_SIZE = 5

"Steady-state genetic programming, in which each child replaces the oldest member."
struct Evolution <: Island
    population::Vector{Member}
end

Evolution() = Evolution(Member[])

"The best of a few members that fit under a random size cap, so that every size keeps breeding."
function tournament(job::Job, population::Vector{Member})
    winner = rand(job.rng, population)
    cap = rand(job.rng, min(winner.complexity, job.problem.rules.maxsize):(job.problem.rules.maxsize))
    for _ in 2:TOURNAMENT_SIZE
        rival = rand(job.rng, population)
        rival.complexity <= cap && (rival.loss, rival.complexity) < (winner.loss, winner.complexity) && (winner = rival)
    end
    return winner
end

function work!(island::Evolution, job::Job)
    (; problem, rng) = job
    population, seen = island.population, Set{UInt}()
    while !is_over(job)
        spend!(job, 500)
        tree = if length(population) < POPULATION_SIZE ÷ 2
            random_candidate(job, 7)
        else
            migrates = rand(rng) < 0.02 && !isempty(job.archive)
            parent = migrates ? rand(rng, job.archive) : tournament(job, population)
            varied(job, parent.tree, tournament(job, population).tree)
        end
        tree = folded(job, tree)
        size = complexity(problem, tree)
        obeys_rules(problem, tree, size) && !(tree_hash(tree) in seen) || continue
        push!(seen, tree_hash(tree))
        loss = score!(job, tree)
        isfinite(loss) || continue
        if loss < merit_to_beat(job.archive, problem, size) || rand(rng) < 0.02
            propose!(job, tree)
            tree = polished(job, tree)
            loss = score!(job, tree)
            propose!(job, tree)
        end
        push!(population, Member(tree, size, loss))
        length(population) > POPULATION_SIZE && popfirst!(population)
    end
end

function rescore!(island::Evolution, problem::Problem)
    scorer = Scorer(problem)
    filter!(member -> obeys_rules(problem, member.tree), island.population)
    map!(m -> Member(m.tree, complexity(problem, m.tree), score(scorer, m.tree)), island.population, island.population)
end

function to_plain(language::Language, island::Evolution)
    return Dict{String,Any}("kind" => "evolution", "population" => to_plain(language, island.population))
end

function island_from_plain(::Val{:evolution}, problem::Problem, data::AbstractDict)
    return Evolution(members_from_plain(problem.language, data["population"]))
end
