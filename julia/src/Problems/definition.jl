"Tables with more rows than this are searched on a sample, at first of `RANKING_ROWS`."
const LARGE_TABLE = 10_000
const RANKING_ROWS = 4096

"Which rows rank candidates: about `size` at random, and the `hard_rows`, for which no others can stand."
struct SamplePlan
    size::Int
    hard_rows::Vector{Int}
end

Base.:(==)(a::SamplePlan, b::SamplePlan) = a.size == b.size && a.hard_rows == b.hard_rows

"Everything that decides what a good answer is."
struct Problem
    language::Language
    data::Dataset
    criterion::Criterion
    noise::NoisePrior
    rules::Rules
    "How many variables each tree of a candidate has: one entry, unless it fills a template."
    inputs::Vector{Int}
    "How many parameter values follow the trees."
    parameters::Int
    """
    For a template, `substitute_part(tree, dataset, hole, filling)` runs it with the vector `filling`,
    unless that is `nothing`, in place of one tree's values. It gives that tree's `arguments` and
    `values` and the `predictions`, or `nothing` unless the tree is called once a row.
    """
    substitute_part::Any
    "Whether the loss is never negative."
    nonnegative::Bool
    "Whether constants may be fitted, and not only drawn and mutated."
    tune_constants::Bool
    "A factor on the work of an iteration."
    effort::Float64
    "Changes to the strategies' settings, by name: see `tuned`."
    tuning::Dict{String,Any}
    plan::SamplePlan
    "The rows that rank candidates during the search: all of them, unless the table is large."
    ranking_data::Dataset
    floor::Floor
    memo::Memo
end

"""
    Problem(language, data; loss, rules, ...)

`loss` is a `Loss` or a `Criterion`. `batch_size` sets how many rows rank candidates at first. Once
`is_late()`, no more calls of a black box are spent on learning its floor.
"""
function Problem(
    language::Language,
    @nospecialize(data::Dataset);
    @nospecialize(loss::Union{Loss,Criterion} = SquaredError()),
    noise::NoisePrior=NoisePrior(),
    rules::Rules=Rules(),
    inputs::Vector{Int}=[length(data.columns)::Int],
    parameters::Int=0,
    @nospecialize(substitute_part = nothing),
    nonnegative::Bool=true,
    tune_constants::Bool=true,
    effort::Real=1.0,
    tuning::Dict{String,Any}=Dict{String,Any}(),
    batch_size::Union{Nothing,Int}=nothing,
    @nospecialize(is_late = never),
)
    criterion = criterion_for(loss, language, weighted_rows(data)::Int)::Criterion
    if ignores_masked_rows(criterion)
        data = without_masked_rows(data)
    end
    wanted = something(batch_size, row_count(data)::Int > LARGE_TABLE ? RANKING_ROWS : typemax(Int))
    plan = SamplePlan(ranking_size(criterion, wanted), Int[])
    ranking = planned_rows(data, criterion, rules, parameters, plan)
    # The trial candidate of a black box is one tree, which a template cannot take.
    is_blind = criterion isa BlackBox && substitute_part !== nothing
    floor = is_blind ? unknown_floor(nonnegative) : floor_of(language, ranking, criterion, nonnegative, is_late)::Floor
    return Problem(
        language, data, criterion, noise, rules, inputs, parameters, substitute_part, nonnegative, tune_constants,
        effort, tuning, plan, ranking, floor, Memo(),
    )
end

function planned_rows(
    @nospecialize(data::Dataset), criterion::Criterion, rules::Rules, parameters::Int, plan::SamplePlan
)
    plan.size < row_count(data)::Int || return data
    required = union(plan.hard_rows, essential_rows(data, parameters))
    has_categories(rules) && return subset(data, union(whole_levels(rules, data, plan.size), required))::Dataset
    return subsample(Xoshiro(0), data, plan.size; required, reweight=is_reweighable(criterion))::Dataset
end

"The same problem, but for the rows that rank its candidates, and perhaps its table, criterion and rules."
function replanned(
    problem::Problem, plan::SamplePlan, @nospecialize(data::Dataset = problem.data),
    criterion::Criterion=problem.criterion, rules::Rules=problem.rules,
)
    (; language, noise, inputs, parameters, substitute_part, nonnegative) = problem
    ranking = planned_rows(data, criterion, rules, parameters, plan)
    floor = criterion isa BlackBox ? problem.floor : floor_of(language, ranking, criterion, nonnegative, never)::Floor
    return Problem(
        language, data, criterion, noise, rules, inputs, parameters, substitute_part, nonnegative,
        problem.tune_constants, problem.effort, problem.tuning, plan, ranking, floor, Memo(),
    )
end

"The problem of fitting all rows but the outliers, by the noise's loss."
function under(noise::Noise, problem::Problem)
    is_normal(noise) && return problem
    data, criterion = with_rows_masked(problem.data, noise.outliers), with_loss(problem.criterion, noise.loss)
    kept = ignores_masked_rows(criterion) ? without_masked_rows(data) : data
    return replanned(problem, SamplePlan(problem.plan.size, Int[]), kept, criterion)
end

is_sampled(problem::Problem) = problem.ranking_data !== problem.data
ranking_rows(problem::Problem) = row_count(problem.ranking_data)::Int

"The floor of the loss on all rows."
function table_floor(problem::Problem)
    (; language, data, criterion, nonnegative) = problem
    is_sampled(problem) && !(criterion isa BlackBox) || return problem.floor
    return shared(() -> floor_of(language, data, criterion, nonnegative, never), problem, :table_floor)::Floor
end

function Scorer(problem::Problem, @nospecialize(data::Dataset = problem.ranking_data))
    return Scorer(problem.language, data, problem.criterion, problem.nonnegative)::Scorer
end

is_within_rounding(problem::Problem, loss::Float64) = is_within_rounding(problem.floor, loss)
excess(problem::Problem, loss::Float64) = excess(problem.floor, loss)

"The loss with `penalty` times its excess."
penalized(problem::Problem, loss::Float64, penalty::Float64) = loss + (penalty - 1) * excess(problem, loss)

is_template(problem::Problem) = problem.substitute_part !== nothing
is_one_tree(problem::Problem) = length(problem.inputs) == 1 && problem.parameters == 0

"Whether the targets are enough, and differ enough, to be more than placeholders."
function has_targets(problem::Problem)
    return shared(problem, :has_targets) do
        ranking_rows(problem) >= FEWEST_CASES && targets_vary(problem.ranking_data)
    end::Bool
end

"Whether constants hold real numbers that may be tuned."
has_scalars(problem::Problem) = problem.tune_constants && problem.language.domain.scalars !== nothing

complexity(problem::Problem, tree::Tree) = complexity(problem.rules, tree)

"Whether the tree is a valid answer. No row is evaluated."
function obeys_rules(problem::Problem, tree::Tree, size::Int=complexity(problem, tree))
    return size <= problem.rules.maxsize && is_well_formed(problem.rules, problem.language, tree)
end

function constant_units(::Criterion, problem::Problem, tree::Tree)
    return constant_units(problem.rules.units::Units, problem.language, tree)
end

keeps_shape(problem::Problem, tree::Tree) = keeps_shape(problem.rules.shape, problem, tree)::Bool

shared(make::F, problem::Problem, key) where {F} = shared(make, problem.memo, key)

"A benchmark sends text for symbols, and lists for tuples, in which `nothing` keeps the default."
as_setting(default, @nospecialize(given)) = given isa String ? Symbol(given) : something(given, default)
as_setting(default::Tuple, @nospecialize(given)) = Tuple(as_setting(old, new) for (old, new) in zip(default, given))
as_setting(default::Vector, @nospecialize(given)) = [as_setting(first(default), item) for item in given]

"A strategy's settings `S`: the defaults, but for the fields that the problem's `tuning` names."
function tuned(::Type{S}, problem::Problem) where {S}
    return shared(problem, S) do
        settings = S()
        for name in fieldnames(S)
            given = get(problem.tuning, String(name), nothing)
            given === nothing || setproperty!(settings, name, as_setting(getfield(settings, name), given))
        end
        return settings
    end::S
end
