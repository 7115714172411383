# How the loss answers a change at each place of a tree.

"A place where a term can be added; or, if it `scales`, a sum that can be multiplied by a new bracket."
struct Site
    root::Int
    scales::Bool
    "What a feature is multiplied by there, on each row, to give its column of the Jacobian."
    slopes::Vector{Float64}
end

"A constant of the tree or, if it is an `effect`, the size of that constant's offsets, which is 1 as they stand."
struct Unknown
    place::Int
    effect::Bool
end

"What one thread needs to edit trees on a sample, and the linearization of the last."
mutable struct Workspace
    const problem::Problem
    const ops::OperatorSet
    const sample::Sample
    const fitter::Fitter
    const evaluator::Evaluator{Float64}
    "Matrices of a row for each of the sample's, by name. Large ones that die young would keep the collector busy."
    const scratch::Dict{Symbol,Matrix{Float64}}
    const spare_slopes::Vector{Vector{Float64}}
    tree::Tree
    const unknowns::Vector{Unknown}
    const sites::Vector{Site}
    const residuals::Vector{Float64}
    "A root of the inverse of JᵀJ."
    spread::Matrix{Float64}
    "The nats that a unit of squared residuals is worth."
    worth::Float64
end

"A long tree is fitted faster in blocks that stay in the cache."
const CACHED_ROWS = 256

function Workspace(problem::Problem, sample::Sample)
    rows = row_count(sample.data)
    fitter = Fitter(problem, sample, min(rows, CACHED_ROWS))
    ops, evaluator = operator_set(problem), Evaluator{Float64}(fitter.tape.language, rows)
    return Workspace(problem, ops, sample, fitter, evaluator, Dict(), [], [], [], [], zeros(rows), [;;], 0.0)
end

rows_of(space::Workspace) = length(space.residuals)
root_site(space::Workspace) = findlast(site -> !site.scales, space.sites)::Int

function scratch(space::Workspace, name::Symbol, width::Int)
    if size(get(space.scratch, name, zeros(0, 0)), 2) < max(width, 1)
        space.scratch[name] = Matrix{Float64}(undef, rows_of(space), width + width ÷ 2 + 1)
    end
    return view(space.scratch[name], :, 1:width)
end

jacobian(space::Workspace) = scratch(space, :jacobian, length(space.unknowns))

"The nodes that are not themselves terms of a sum."
function site_roots(ops::OperatorSet, tree::Tree)
    is_site = trues(length(tree))
    for root in findall(node -> is_sum(ops, node), tree), side in argument_spans(tree, root)
        is_site[last(side)] = false
    end
    return findall(is_site)
end

"The tree with a parameter for each unknown, and a zero added at each of `roots`; and where those stand in it."
function probed(ops::OperatorSet, tree::Tree, roots::Vector{Int})
    program, unknowns, places, zeros = Node[], Unknown[], Int[], Int[]
    apply!(code::Int) = push!(program, call(ops.positions[code], 2))
    function add_unknown!(place::Int, effect::Bool, value::Float64)
        push!(unknowns, Unknown(place, effect))
        return push!(places, length(push!(program, parameter(value))))
    end
    for (i, node) in enumerate(tree)
        node.kind == CONSTANT ? add_unknown!(i, false, real_value(node)) : push!(program, node)
        if is_by_level(node)
            append!(program, moved(ops, node, 1.0, -real_value(node)))
            add_unknown!(i, true, 1.0)
            foreach(apply!, (code"*", code"+"))
        end
        if i in roots
            push!(zeros, length(push!(program, parameter(0.0))))
            apply!(code"+")
        end
    end
    return program, unknowns, places, zeros
end

"Constants that others can mimic to this share are taken to cost nothing."
const LEAST_OWN_SHARE = 1e-10

"Linearize a tree, with some of its sites at random and always its root. False if it has no slopes."
function linearize!(space::Workspace, job::Job, tree::Tree)
    (; ops, problem), most = space, settings(StepwiseSettings, job).screened[1]
    roots = push!(sort!(first(shuffle!(job.rng, site_roots(ops, tree)[1:(end - 1)]), most)), length(tree))
    program, unknowns, places, zeros = probed(ops, tree, roots)
    space.tree = Node[]
    copy!(space.unknowns, unknowns)
    append!(space.spare_slopes, site.slopes for site in space.sites)
    empty!(space.sites)
    is_valid = with_fitter(problem, space.sample) do fitter
        (; tape), loss = fitter, plain_loss!(fitter, load!(fitter, program))
        isfinite(loss) && seed_adjoints!(fitter) || return false
        backward!(tape)
        space.worth = rows_of(space) * steepness(likelihood(problem), loss)
        copy!(space.residuals, fitter.residuals)
        J = jacobian(space)
        foreach(j -> copy_rows!(view(J, :, j), tape.adjoints[places[j]]), eachindex(places))
        for (root, zero) in zip(roots, zeros)
            add_site!(space, root, false, tape.adjoints[zero])
            is_sum(ops, tree[root]) || continue
            add_site!(space, root, true, tape.adjoints[zero]) .*= rows_in(space, tape.values[zero - 1])
        end
        spend!(job, fitter)
        return true
    end
    spend!(job, product_work(space, length(unknowns), length(unknowns) ÷ 2) + pass_work(space, length(program) ÷ 2))
    is_valid && invert!(space) || return false
    space.tree = tree
    return true
end

rows_in(space::Workspace, slice::Slice) = view(slice.data, slice.offset .+ (1:rows_of(space)))
copy_rows!(to::AbstractVector{Float64}, from::Slice) = copyto!(to, view(from.data, from.offset .+ (1:length(to))))

function add_site!(space::Workspace, root::Int, scales::Bool, adjoints::Slice)
    slopes = isempty(space.spare_slopes) ? zeros(rows_of(space)) : pop!(space.spare_slopes)
    push!(space.sites, Site(root, scales, copy_rows!(slopes, adjoints)))
    return slopes
end

function invert!(space::Workspace)
    J, k = jacobian(space), length(space.unknowns)
    gram = mul!(zeros(k, k), J', J)
    for j in 1:k
        gram[j, j] += LEAST_OWN_SHARE * gram[j, j] + 1e-200
    end
    all(isfinite, gram) && cholesky!(gram, k) || return false
    space.spread = inverse_triangle(gram)
    return true
end

"The work of a matrix product over the rows, and of simple loops over them."
product_work(space::Workspace, left::Int, right::Int) = 0.06 * rows_of(space) * (left + 4) * (right + 4)
pass_work(space::Workspace, passes::Int) = 0.5 * rows_of(space) * passes
