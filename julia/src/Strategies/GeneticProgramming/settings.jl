"Every number that tunes this strategy. A benchmark may set any of them."
Base.@kwdef mutable struct GeneticSettings
    tournament_population::Int = 48
    lexicase_population::Int = 128
    tournament_size::Int = 6
    "The chance that a child is a random tree, and the most nodes of one."
    immigration::Float64 = 0.02
    immigrant_size::Int = 9
    "The chance that a parent comes from the front, before and after that is exact."
    front_parent::NTuple{2,Float64} = (0.15, 0.5)
    "The chance that a tree loses a part before one is replaced from the bank."
    hoist_first::Float64 = 0.3
    "The share of the cases that are those where the best tree does worst."
    worst_cases::Float64 = 1 / 6
    "The rows and steps of each child's least squares."
    child_rows::Int = 24
    child_steps::Int = 6
    "The chance that BFGS, and not the evolution strategy, tunes under an opaque loss."
    smooth_tuning::Float64 = 0.4
    """
    Work beside breeding's 1: for replacing parts, with discrete and real constants; for tuning, with
    and without predictions.
    """
    replacing_share::NTuple{2,Float64} = (1.0, 0.1)
    tuning_share::NTuple{2,Float64} = (0.1, 0.5)
    "An island stalls after twice the births that its best took, and this many more."
    least_births::Int = 400
    "The fall in loss, as a share, that counts as progress."
    least_improvement::Float64 = 0.02
    "The chance that a restart under an opaque loss keeps its constants on a grid."
    gridded_restart::Float64 = 2 / 3
end

# What is charged beyond evaluation, in a job's units.
const ACTIVITY_WORK = 400
const TUNING_GENERATION_WORK = 2000
lexicase_work(survivors::Int) = 15 + 2survivors
