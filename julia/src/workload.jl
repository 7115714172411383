# A small search while precompiling, so that a user's first one compiles nothing of the core.

function rehearse_reals()
    language = Language(numbers(Float64), filter(op -> op.properties.work < SCALAR_WORK && op.code != code"abs", BUILTIN_OPERATORS))
    X = rand(Xoshiro(0), 100, 2) .+ 1
    problem = Problem(language, Dataset(X, X[:, 1] ./ (X[:, 2] .+ 0.3) .+ 0.01 .* randn(Xoshiro(1), 100)))
    search = step!(step!(SearchState(problem)))
    is_settled(search), is_satisfied!(search, (_, _) -> false), front(search)
    take_guesses!(rescore!(restore(problem, snapshot(search))))
    foreach(move -> precompile(move, (Workspace, Sum)), [MOVES; REWRITES])
    return nothing
end

ccall(:jl_generating_output, Cint, ()) == 1 && rehearse_reals()
