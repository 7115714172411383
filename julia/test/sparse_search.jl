@isdefined(Support) || include("support/Support.jl")

module SparseSearchTests

using Random, Test, ..Support
using LinearAlgebra: I
using LawSearch.Expressions: variable, vector_log
using LawSearch.Problems: Rules, SamplePlan, Units, is_consistent, obeys_rules, replanned
using LawSearch.Jobs: has_exact, work!
using LawSearch.Formulas: FULL_MASK, Sum, Term, column, factors_key, formula_of, group, normalize!, release!, sum_key
using LawSearch.Formulas: term, tree_of
using LawSearch.Optimize: optimize_constants
using LawSearch.Search: propose!
using LawSearch.SparseSearch: AS_GIVEN, Candidate, Choice, Feature, FeatureBlock, IncrementalQR, MOVES, Population
using LawSearch.SparseSearch: Priors, REWRITES, Source, SparseIsland, Target, add_column!, add_weak_terms!, answer_tree
using LawSearch.SparseSearch: column_weights, copied_values_of, crossover!, enter!, exact_pair, explain, fit_and_prune!
using LawSearch.SparseSearch: fit_formula!, forward_select!, insert_best_feature!, is_at_floor, keeping_size!
using LawSearch.SparseSearch: least_loss, new_probe!, powers_with_dimension, prune!, residual, sample_of, screen!
using LawSearch.SparseSearch: select, shortened, start_fit!, transformed, weak_terms, with_workspace, written_size

const language = language_of("+ - * / ^ max", "square sqrt exp log sin cos tanh")
const X = uniform(60, (0.5, 3), (0.5, 3), (0.5, 3))

problem_of(law; noise=0.0, X=X, options...) =
    regression(X, values_on(language, law, X) + noise * randn(Xoshiro(1), size(X, 1)); language, options...)

"A workspace on all the rows of a small problem. No other is in use meanwhile, so it may outlive its loan."
workspace(problem) = with_workspace(identity, problem, Xoshiro(0), 1)
workspace(law::Union{Expr,Symbol}; options...) = workspace(problem_of(law; options...))

formula(space, expression) = formula_of(space.ops, tree(language, expression))
rows_of(space) = reduce(hcat, sample_of(space).data.columns)
values_in(space, expression) = values_on(language, expression, rows_of(space))
block_of(space, expressions) = FeatureBlock(space, Term[only(formula(space, e)) for e in expressions], false)
unexplained(A, y) = y - A * (A \ y)

const FEATURES = Any[:x1, :x2, :(x1 * x3), :(sin(x2)), :(x3 / x2), :(exp(x1)), :(square(x3)), :(log(x1)), :(x1 / x3)]
design(space) = reduce(hcat, [values_in(space, feature) for feature in FEATURES])

@testset "the incremental QR leaves the residual of least squares" begin
    A, y = randn(Xoshiro(0), 20, 5), randn(Xoshiro(1), 20)
    qr = start_fit!(IncrementalQR(20), y)
    for k in 1:5
        @test add_column!(qr, A[:, k])
        @test residual(qr) ≈ unexplained(A[:, 1:k], y)
    end
    @test !add_column!(qr, A * ones(5)) && !add_column!(qr, zeros(20)) && !add_column!(qr, fill(NaN, 20))
    @test qr.count == 6 && qr.columns[:, 2:6]'qr.columns[:, 2:6] ≈ I
end

@testset "screening agrees with a fit of each feature" begin
    space, multiplier = workspace(:(x1 * x2); noise=0.3), rand(Xoshiro(2), 60) .+ 0.5
    block, A, y = block_of(space, FEATURES), multiplier .* design(space), sample_of(space).data.y
    add_column!(start_fit!(space.qr, y), A[:, 1])
    shares = [sum(abs2, unexplained(A[:, [1, j]], y)) / sum(abs2, unexplained(A[:, 1:1], y)) for j in 2:9]
    scores = shares ./ block.priors[2:9]
    best = screen!(Feature[], space, block, multiplier, 4)
    @test [feature.index for feature in best] == 1 .+ sortperm(scores)[1:4]
    @test [feature.score for feature in best] ≈ sort(scores)[1:4] rtol = 1e-6
    @test [feature.coefficient for feature in best] ≈ [(A[:, [1, feature.index]] \ y)[2] for feature in best]
end

@testset "a mask keeps its functions out of screening" begin
    problem = problem_of(:(sin(x2)))
    for (mask, expected) in Any[FULL_MASK => 1:9, UInt(0) => [1, 2, 3, 5, 7, 9]]
        space = with_workspace(identity, problem, Xoshiro(0), 1; mask)
        block = block_of(space, FEATURES)
        start_fit!(space.qr, sample_of(space).data.y)
        @test sort([feature.index for feature in screen!(Feature[], space, block, ones(60), 9)]) == expected
    end
end

@testset "a transformed target's weights turn its errors back" begin
    (; values, weights) = transformed(Target([1.0, 4.0, -1.0], [1.0, 2.0, 1.0]), vector_log, inv)
    @test values ≈ [0, log(4), 0] && weights ≈ [1 / 8, 1, 0]
end

@testset "the smallest subsample holds the hard rows" begin
    many = uniform(5000, (1, 2))
    problem = replanned(regression(many, many[:, 1]), SamplePlan(typemax(Int), [7, 77, 777]))
    @test many[[7, 77, 777], 1] ⊆ sample_of(workspace(problem)).data.y
end

@testset "forward selection gives least squares at each stage, and stops at the law" begin
    space, weights, stages = workspace(:(3.0 * x1 * x3 - 2.0 * sin(x2))), rand(Xoshiro(2), 60) .+ 0.5, Sum[]
    y, sources = sample_of(space).data.y, [Source(block_of(space, FEATURES), weights, :term)]
    forward_select!((terms, _) -> push!(stages, terms), space, Target(y, weights), sources, Choice[], 20)
    for terms in stages
        A = reduce(hcat, [copied_values_of(space, [Term(1.0, t.factors, false)]) for t in terms])
        @test [t.coefficient for t in terms] ≈ (weights .* A) \ (weights .* y)
    end
    @test copied_values_of(space, stages[end]) ≈ y
    @test length(stages[end]) < 6
end

@testset "an exact pair is found, though neither is any good alone" begin
    for (noise, expected) in Any[0.0 => [5, 9], 0.01 => nothing]
        space = workspace(:(x3 / x2 - 1.7 * x1 / x3 + 9.0 * x2); noise)
        sources = [Source(block_of(space, FEATURES), ones(60), :term)]
        add_column!(start_fit!(space.qr, sample_of(space).data.y), values_in(space, :x2))
        before = copy(residual(space.qr))
        pair = exact_pair(space, sources)
        @test (pair === nothing ? nothing : sort([feature.index for (feature, _) in pair])) == expected
        @test space.qr.count == 2 && residual(space.qr) == before
    end
end

const LAW_OF_FAMILY = Dict(
    (:none, :product) => :(-2.3 * x1^1.7 * x2^-0.6), (:none, :sum) => :(2.3 * x1 * x2 - 0.7 * square(x3) + 1.1),
    (:none, :ratio) => :(2.3 * x1 / (1.0 + 0.7 * x2)), (:inverse, :sum) => :(1.0 / (0.3 * x1 + 0.7 * x2 * x3)),
    (:root, :sum) => :(sqrt(0.3 * x1 + 0.7 * x2 * x3)), (:exp, :sum) => :(-1.0 * exp(0.3 * x1 - 0.7 * x2 * x3)),
    (:function, :product) => :(tanh(0.3 * x1^1.3 * x2^-0.6)), (:function, :sum) => :(sin(0.2 * x1 - 0.3 * x2)),
    (:root, :ratio) => :(sqrt(2.3 * x1 / (1.0 + 0.7 * x2))), (:exp, :ratio) => :(exp(0.9 * x1 / (1.0 + 0.7 * x2))),
    (:function, :ratio) => :(tanh(0.6 * x1 / (1.0 + 0.7 * x2))),
)

"Whether one of some tries at a family gives the targets as they are, before any fit."
function explains(space, family, known=term(1))
    is_found, y = Ref(false), sample_of(space).data.y
    for _ in 1:150
        explain(space, known, family) do found
            is_found[] |= isapprox(something(copied_values_of(space, found), zero(y)), y; rtol=1e-7)
        end
        is_found[] && return true
    end
    return false
end

@testset "the family $family finds its law" for family in unique(Priors().families)
    law, number = LAW_OF_FAMILY[family], findfirst(==(family), Priors().families)
    @test explains(workspace(law), number)
    @test explains(workspace(:($law * x3^3.0)), number, term(1, column(3, 3)))
end

@testset "the best feature goes in with its best coefficient" begin
    space = workspace(:(2.0 * x1 + 0.7 * x2 * sin(x2)))
    block, found = block_of(space, FEATURES), 0
    for replaces in (false, true), _ in 1:20
        edited = formula(space, replaces ? :(2.0 * x1 + 5.0 * x3) : :(2.0 * x1))
        old = replaces ? edited[2] : nothing
        @test insert_best_feature!(space, edited, new_probe!(edited, [column(2)]), [block], old)
        added = copied_values_of(space, [Term(1.0, edited[end].factors, false)])
        @test edited[end].coefficient ≈ added \ values_in(space, :(0.7 * x2 * sin(x2)))
        found += copied_values_of(space, edited) ≈ sample_of(space).data.y
    end
    @test found > 10
end

@testset "a feature is not chosen for what a refit would mend" begin
    space = workspace(:(20.0 * x1 + 0.1 * sin(x2)))
    block, wanted = block_of(space, FEATURES), factors_key(only(formula(space, :(sin(x2)))), true)
    found = count(1:40) do _
        edited = formula(space, :(2.0 * x1))
        insert_best_feature!(space, edited, new_probe!(edited), [block]) && factors_key(edited[end], true) == wanted
    end
    @test found > 10
end

"For each move, a start and a law that no fit of the start reaches, and one use of the move does."
const PLANTED = Dict{Symbol,Any}(
    :add_term! => :(2.1 * x1) => :(2.1 * x1 + 0.7 * x2 * x3),
    :replace_factors! => :(2.1 * x1 * x3 + 1.3) => :(2.1 * x1 * sin(x2) + 1.3),
    :open_bracket! => :(2.1 * x1) => :(2.1 * x1 / (1.0 + 0.2 * x2)),
    :add_power! => :(2.1 * x1 + 1.3) => :(2.1 * x1 * x2^0.04 + 1.3),
    :add_wave! => :(2.1 * x1) => :(2.1 * x1 + 0.7 * sin(23.0 * x2 + 0.4)),
    :add_peak! => :(2.1 * x1) => :(2.1 * x1 + 0.7 * exp(-30.0 * square(x2 - 1.7))),
    :take_limit! => :(2.1 * (x1 + 0.7)^0.01) => :(2.1 * log(x1 + 0.7) + 1.3),
    :delete_part! => :(2.1 * x1 * x2 * sin(x3)) => :(2.1 * x1 * x2),
    :free_powers! => :(2.1 * x1) => :(2.1 * x1^1.3 * x2^0.37 * x3^-0.2),
    :change_power! => :(2.1 * sin(x1) * x2) => :(2.1 * square(sin(x1)) * x2),
    :change_column! => :(2.1 * sin(x1)) => :(2.1 * sin(x3)),
    :change_curve! => :(2.1 * x2 * exp(-0.5 * x1)) => :(2.1 * x2 / (1.0 + 0.7 * x1)),
    :change_function! => :(2.1 * sin(0.7 * x1)) => :(2.1 * tanh(0.7 * x1)),
    :bend_term! => :(2.1 * x1 * x2) => :(2.1 * tanh(0.3 * x1 * x2)),
    :redraw_block! => :(0.3 * x1 - 0.1 * square(x1) + x2) => :(2.1 * exp(-0.7 * x1) + x2),
    :cut_across! => :(2.1 * x1) => :(max(2.1 * x1, 3.3)),
)

function reaches_law(@nospecialize(move!), space, start)
    return any(1:1000) do _
        edited = formula(space, start)
        move!(space, edited) && is_at_floor(space, fit_formula!(space, normalize!(space.ops, edited); iterations=40)[2])
    end
end

# The move that rewrites keeps the values, and has its own test.
@testset "$(nameof(move!)) reaches its law" for move! in filter(move! -> nameof(move!) != :rewrite!, MOVES)
    start, law = PLANTED[nameof(move!)]
    space = workspace(law)
    @test !is_at_floor(space, fit_formula!(space, release!(formula(space, start)); iterations=40)[2])
    @test reaches_law(move!, space, start)
end

@testset "a changed term keeps its size and sign" begin
    space = workspace(:x1)
    edited = formula(space, :(2.0 * x1))
    @test keeping_size!(() -> push!(edited[1].factors, group(formula(space, :(x2 - 100.0)))), space, edited[1])
    @test sum(copied_values_of(space, edited)) ≈ 2sum(X[:, 1])
end

@testset "crossover brings in a part of the donor" begin
    space = workspace(:(2.1 * x1 * tanh(0.37 * x2 * x3)))
    donor = formula(space, :(tanh(0.37 * x2 * x3)))
    @test reaches_law((space, edited) -> crossover!(space, edited, donor), space, :(2.1 * x1))
    @test sum_key(donor, true) == sum_key(formula(space, :(tanh(0.37 * x2 * x3))), true)
end

@testset "$(nameof(rewrite!)) keeps the values" for rewrite! in REWRITES
    start = :(2.5 * x1 * x2 + 2.5 * x1 * square(x3 + 0.4) + 1.5 * log(x1) - 3.0 * log(2.0 * x2) + sin(x3 + 4.0) / x1)
    space, changes = workspace(start), 0
    for _ in 1:40
        edited = formula(space, start)
        rewrite!(space, edited) || continue
        @test copied_values_of(space, normalize!(space.ops, edited)) ≈ sample_of(space).data.y
        changes += sum_key(edited, true) != sum_key(formula(space, start), true)
    end
    @test changes > 0
end

@testset "pruning drops what the data do not need, and refits the rest" begin
    space = workspace(:(2.1 * x1 - 0.7 * x2); noise=0.01)
    edited = formula(space, :(1.1 * x1 + 1.1 * x2 + 1.1 * x3 + 1.1 * sin(x1)))
    @test prune!(space, fit_formula!(space, edited)..., 0.1, false) == 2
    @test [t.coefficient for t in normalize!(space.ops, edited)] ≈ rows_of(space)[:, 1:2] \ sample_of(space).data.y
    space, stages = workspace(:(2.1 * square(x1) + x2); noise=0.001), Sum[]
    edited = formula(space, :(1.1 * x1^1.7 + 1.2 * x2 + 0.3))
    fit_and_prune!((stage, _) -> push!(stages, stage), space, edited, Inf, 0.1)
    @test sum_key(stages[end], false) == sum_key(formula(space, :(2.1 * square(x1) + x2)), false)
end

@testset "an exact formula is shortened" begin
    for (long, least) in Any[
        :(2.5 * x1 * x2 + 2.5 * x1 * x3) => 7, :(x1 * (square(sin(x2)) + square(cos(x2)))) => 1,
        :(log(x1) + log(x2) - log(x3)) => 6, :(sin(x1 + $(π / 2))) => 2,
        # Merging these logarithms rounds the power, which is shorter and wrong.
        :(log(x1) + 1.1 * log(x2)) => 7,
    ]
        space = workspace(long)
        start = formula(space, long)
        results = [shortened(space, start, written_size(space, start, false), AS_GIVEN) for _ in 1:8]
        @test minimum(last, results) <= least
        for (short, size) in results
            written = tree_of(space.ops, short)
            @test length(written) == size && values_on(language, written, X) ≈ values_on(language, long, X)
        end
    end
end

@testset "a term too weak for a subsample is found on all the ranking rows" begin
    # The zeros make some basic features invalid, which leaves their block with spare rows.
    many = uniform(9000, (0.5, 3), (0.5, 3), (0.5, 3))
    many[1:2:end, 3] .= 0
    for (size, expected) in Any[0.008 => true, 0.0 => false]
        problem = problem_of(:(2.1 * x1 + 1.3 + $size * x3); X=many, noise=0.1)
        job = job_of(problem)
        line = optimize_constants(job, tree(language, :(1.1 * x1 + 1.1)))
        @test propose!(job, line)
        found = weak_terms(job, with_workspace(identity, problem, job.rng, 3), line)
        @test !isempty(found) == expected
        for t in found
            feature = values_on(language, tree_of(workspace(problem).ops, [Term(1.0, t.factors, false)]), many)
            @test t.coefficient ≈ ([many[:, 1] ones(9000) feature] \ problem.data.y)[3] rtol = 0.1
        end
        add_weak_terms!(job)
        @test (variable(3) in job.archive[end].tree) == expected
    end
end

@testset "the population keeps other kinds of formula beside the leader" begin
    of_column(j, size, loss) = Candidate([term(1, column(j))], size, loss)
    population = Population()
    @test enter!(population, of_column(1, 5, 1.0), 2)
    @test !enter!(population, of_column(1, 6, 2.0), 2) && !enter!(population, of_column(2, 6, 1.0), 2)
    @test enter!(population, of_column(2, 6, 2.0), 2) && !enter!(population, of_column(3, 7, 3.0), 2)
    @test enter!(population, of_column(3, 4, 1.5), 2) && enter!(population, of_column(1, 5, 0.5), 2)
    @test [(c.size, c.loss) for c in population] == [(4, 1.5), (5, 0.5)]
    @test least_loss.(Ref(population), 3:5) == [Inf, 1.5, 0.5]
    space, rivals = workspace(:x1), [of_column(1, 5, 1.0), of_column(2, 9, 2.0)]
    @test count(_ -> select(space, rivals) === rivals[1], 1:200) > 140
end

@testset "the columns that matter are drawn more, and constant ones never" begin
    wide = [uniform(500, fill((-1, 1), 19)...) ones(500)]
    weights = column_weights(regression(wide, 3 .* wide[:, 4] .* wide[:, 11]))
    @test sort(sortperm(weights; rev=true)[1:2]) == [4, 11] && weights[20] == 0
end

@testset "units guide powers, and a constant is put in to carry one" begin
    units = Units([dimension(1, 0), dimension(0, 1), dimension(1, -1)], dimension(1, 0), false)
    space = workspace(:x1; rules=Rules(; units))
    for _ in 1:10
        powers = powers_with_dimension(space, units, dimension(1, -2))
        @test [1 0 1; 0 1 -1] * powers ≈ [1, -2]
    end
    @test powers_with_dimension(space, units, ntuple(_ -> 1.0, 7)) === nothing
    for expression in (:(x1 + x2), :(x3 * sin(x2)))
        written = answer_tree(space, formula(space, expression))
        @test is_consistent(units, language, written)
        @test values_on(language, written, X) ≈ values_on(language, expression, X)
    end
end

@testset "a constraint does not cost a law that has a legal spelling" begin
    problem = problem_of(:(exp(x1 + x2)); rules=Rules(; argument_caps=Dict(9 => [1])))
    job = job_of(problem; work=3e8)
    work!(SparseIsland(0, false), job)
    @test has_exact(job) && obeys_rules(problem, job.archive[end].tree)
end

end
