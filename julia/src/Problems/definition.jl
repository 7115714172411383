"Tables with more rows than this are searched on a sample of `RANKING_ROWS`."
const LARGE_TABLE = 10_000
const RANKING_ROWS = 4096

"Everything that decides what a good answer is."
struct Problem
    language::Language
    data::Dataset
    loss::Loss
    rules::Rules
    "How many variables each tree of a candidate has: one entry, unless it fills a template."
    inputs::Vector{Int}
    "How many parameter values follow the trees."
    parameters::Int
    "Whether the loss is never negative."
    nonnegative::Bool
    "Whether constants may be fitted, and not only drawn and mutated."
    tune_constants::Bool
    "A factor on the work of an iteration."
    effort::Float64
    "The rows that rank candidates during the search: all of them, unless the table is large."
    ranking_data::Dataset
    "On the ranking rows, the loss of a perfect prediction and what rounding can add to it."
    perfect_loss::Float64
    rounding_loss::Float64
    "Changes to the strategies' settings, by name: see `tuned`."
    tuning::Dict{String,Any}
    "What the islands work out from the problem once, and share."
    cache::Dict{Any,Any}
    lock::ReentrantLock
end

"""
    Problem(language, data; loss, rules, inputs, parameters, nonnegative, tune_constants, effort, batch_size, is_late)

`batch_size` sets how many rows rank candidates during the search. The front is scored on all rows.
Once `is_late()`, no more calls of an objective are spent on learning its floor.
"""
function Problem(
    language::Language,
    @nospecialize(data::Dataset);
    @nospecialize(loss::Loss = SquaredError()),
    rules::Rules=Rules(),
    inputs::Vector{Int}=[length(data.columns)::Int],
    parameters::Int=0,
    nonnegative::Bool=true,
    tune_constants::Bool=true,
    effort::Real=1.0,
    tuning::Dict{String,Any}=Dict{String,Any}(),
    batch_size::Int=row_count(data) > LARGE_TABLE ? RANKING_ROWS : typemax(Int),
    @nospecialize(is_late = Returns(false)),
)
    judge = data
    # Explorers draw their own small samples, so a small judge would only mislead.
    is_real(language.domain) && loss isa RowLoss && (batch_size = max(batch_size, RANKING_ROWS))
    if batch_size < row_count(data) && (loss isa RowLoss || loss.batching)
        rows = sampled_rows(Xoshiro(0), data, batch_size, parameters; each=8)
        judge = subset(data, union(rows, extreme_rows(data)))
    end
    perfect, rounding = loss_limits(language, judge, loss, nonnegative, is_late)::NTuple{2,Float64}
    return Problem(
        language, data, loss, rules, inputs, parameters, nonnegative, tune_constants, effort,
        judge, perfect, rounding, tuning, Dict(), ReentrantLock(),
    )
end

Scorer(problem::Problem, @nospecialize(data::Dataset = problem.ranking_data)) =
    Scorer(problem.language, data, problem.loss, problem.nonnegative)

"Whether only rounding keeps this loss from being perfect. One below perfect shows that there is no floor."
is_exact(problem::Problem, loss::Float64) = abs(loss - problem.perfect_loss) <= problem.rounding_loss

"How far a loss is from perfect, or its size if there is no such thing."
excess(problem::Problem, loss::Float64) = abs(isfinite(problem.perfect_loss) ? loss - problem.perfect_loss : loss)

"The loss that another equation must beat, so that a gain at rounding level earns nothing."
function loss_to_beat(problem::Problem, loss::Float64, larger::Bool=true)
    is_exact(problem, loss) && return -Inf
    # Fitted constants can always turn more nodes into a trifle of loss.
    trifle = larger && (is_real(problem) ? isfinite(problem.perfect_loss) : fits_data(problem)) ? 1e-4 : 1e-7
    return isfinite(loss) ? loss - problem.rounding_loss / 2 - trifle * excess(problem, loss) : loss
end

"Whether the search can use derivatives and least squares."
is_real(problem::Problem) = is_real(problem.language.domain) && problem.loss isa RowLoss

"Whether the loss measures how far real predictions are from the targets, so that noise can be fitted."
fits_data(problem::Problem) = is_real(problem.language.domain) && problem.rounding_loss > 0

complexity(problem::Problem, tree::Tree) = complexity(problem.rules, tree)

"Whether the tree is a valid answer. No row is evaluated."
function obeys_rules(problem::Problem, tree::Tree, size::Int=complexity(problem, tree))
    return size <= problem.rules.maxsize && is_well_formed(problem.rules, problem.language, tree)
end

"The result of `make()`, made once for each problem and key. It must depend on those alone."
function shared(make::F, problem::Problem, key) where {F}
    slot, guard = @lock problem.lock get!(() -> (Ref{Any}(nothing), ReentrantLock()), problem.cache, key)
    return @lock guard (slot[] === nothing ? (slot[] = make()) : slot[])
end

"Call `f` with scratch space of type `T` that no other thread is using: an idle one, or `make()`."
function borrowing(f::F, make::M, ::Type{T}, problem::Problem, key) where {F,M,T}
    idle = shared(Vector{T}, problem, (T, key))::Vector{T}
    spare = @lock problem.lock isempty(idle) ? nothing : pop!(idle)
    scratch = spare === nothing ? make()::T : spare
    result = f(scratch)
    @lock problem.lock push!(idle, scratch)
    return result
end

"A strategy's settings `S`: the defaults, but for the fields that the problem's `tuning` names."
function tuned(::Type{S}, problem::Problem) where {S}
    return shared(problem, S) do
        settings = S()
        for name in fieldnames(S)
            value = get(problem.tuning, String(name), nothing)
            value === nothing || setproperty!(settings, name, value isa Vector ? Tuple(value) : value)
        end
        return settings
    end::S
end
