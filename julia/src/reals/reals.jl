# The search for real-valued laws. It works on formulas, sums of products of powers, and writes
# them in the user's operators only to measure and propose them.
include("vocabulary.jl")
include("formula.jl")
include("normal_form.jl")
include("reading.jl")
include("writing.jl")
include("compiling.jl")
include("relevance.jl")
include("page.jl")
include("projection.jl")
include("workshop.jl")
include("dimensions.jl")
include("features.jl")
include("library.jl")
include("screening.jl")
include("tidying.jl")
include("rewrites.jl")
include("regression.jl")
include("algebra.jl")
include("grafts.jl")
include("moves.jl")
include("curves.jl")
include("repertoire.jl")
include("shortening.jl")
include("pool.jl")
include("life.jl")
include("explorer.jl")

"The islands for a problem that least squares can guide."
function real_team(problem::Problem, count::Int)
    # Trees bred in the user's own operators reach what formulas do not favour.
    breeders = all(is_smooth, problem.language.operators) ? 0 : count ÷ 4
    curators = cld(count, 8) * (count > 1)
    explorers = Island[Explorer(i, i <= curators) for i in 1:(count - breeders)]
    return append!(explorers, last(value_team(problem, breeders)[1:max(breeders, 3)], breeders))
end

is_smooth(operator::Operator) = 0 < operator.code <= code"gamma" && operator.code != code"sign"
