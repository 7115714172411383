# Random trees, and random changes to them. `inputs` is how many variables the tree may use.

function random_leaf(job::Job, inputs::Int)
    sample = job.problem.language.domain.sample
    wants_constant = sample !== nothing && (inputs == 0 || rand(job.rng) < settings(VariationOdds, job).constant_leaf)
    return wants_constant ? rescaled_at_times(job, constant(sample(job.rng))) : variable(rand(job.rng, 1:inputs))
end

random_call(job::Job) = call(job.problem.language, rand(job.rng, eachindex(job.problem.language.operators)))

"Append a tree of about `size` nodes."
function grow!(tree::Tree, job::Job, inputs::Int, size::Int)
    (size <= 1 || isempty(job.problem.language.operators)) && return push!(tree, random_leaf(job, inputs))
    node, left = random_call(job), size - 1
    for remaining in Int(node.arity):-1:1
        share = remaining == 1 ? left : rand(job.rng, 1:max(1, left - remaining + 1))
        grow!(tree, job, inputs, share)
        left -= share
    end
    return push!(tree, node)
end

"A candidate with a tree of up to about `size` nodes in each place, then its parameters."
function random_candidate(job::Job, size::Int)
    (; inputs, parameters, language) = job.problem
    tree = Node[]
    foreach(count -> grow!(tree, job, count, rand(job.rng, 1:size)), inputs)
    return append!(tree, Node[parameter(language.domain.sample(job.rng)) for _ in 1:parameters])
end

"A constant in each place, or `nothing` if the domain has none. For numbers it is the mean of the targets."
function constant_candidate(job::Job)
    (; inputs, parameters, language, ranking_data) = job.problem
    language.domain.sample === nothing && return nothing
    first_value = language.domain.type <: Number && !is_template(job.problem) ? mean_target(ranking_data) : nothing
    drawn() = first_value === nothing ? language.domain.sample(job.rng) : first_value
    return append!(Node[constant(drawn()) for _ in inputs], Node[parameter(drawn()) for _ in 1:parameters])
end

function replace_subtree(job::Job, tree::Tree, root::Int, inputs::Int)
    size = rand(job.rng, 1:(settings(VariationOdds, job).subtree_size))
    return spliced(tree, span(tree, root), grow!(Node[], job, inputs, size))
end

function change_node(job::Job, tree::Tree, root::Int, inputs::Int)
    (; operators) = job.problem.language
    node = tree[root]
    if node.kind == CALL
        node = call(rand(job.rng, findall(op -> op.arity == node.arity, operators)), node.arity)
    elseif node.kind == PARAMETER ||
           (node.kind == CONSTANT && rand(job.rng) < settings(VariationOdds, job).keep_constant)
        node = changed_value(job, node)
    else
        node = random_leaf(job, inputs)
    end
    return spliced(tree, root:root, [node])
end

"Put a new call above the subtree, with leaves or small trees for its other arguments."
function insert_call(job::Job, tree::Tree, root::Int, inputs::Int)
    isempty(job.problem.language.operators) && return tree
    node, part = random_call(job), Node[]
    kept = rand(job.rng, 1:(node.arity))
    for argument in 1:(node.arity)
        argument == kept ? append!(part, tree[span(tree, root)]) : grow!(part, job, inputs, rand(job.rng, (1, 1, 3)))
    end
    return spliced(tree, span(tree, root), push!(part, node))
end

"Combine a subtree with a changed copy of itself, as in `xor(s, shift(s, 3))`."
function duplicate_and_mutate(job::Job, tree::Tree, root::Int, inputs::Int)
    part = tree[span(tree, root)]
    change, place = rand(job.rng, Bool) ? (insert_call, length(part)) : (change_node, rand(job.rng, eachindex(part)))
    return combined(job, tree, root, inputs, change(job, part, place, inputs))
end

"Put a new call above the subtree at `root` and `other`."
function combined(job::Job, tree::Tree, root::Int, inputs::Int, other::Tree)
    choices = findall(op -> op.arity >= 2, job.problem.language.operators)
    isempty(choices) && return spliced(tree, span(tree, root), other)
    node = call(job.problem.language, rand(job.rng, choices))
    arguments = append!(Tree[tree[span(tree, root)], other], [[random_leaf(job, inputs)] for _ in 3:(node.arity)])
    return spliced(tree, span(tree, root), push!(reduce(vcat, shuffle!(job.rng, arguments)), node))
end

"Replace a call by one of its arguments."
function hoist(job::Job, tree::Tree, root::Int, ::Int)
    tree[root].kind == CALL || return tree
    return spliced(tree, span(tree, root), tree[rand(job.rng, argument_spans(tree, root))])
end

"Swap a call with one of the calls below it: `f(g(a, b), c)` may become `g(a, f(b, c))`."
function rotate(job::Job, tree::Tree, root::Int, ::Int)
    tree[root].kind == CALL || return tree
    child = rand(job.rng, argument_spans(tree, root))
    tree[last(child)].kind == CALL || return tree
    grandchild, whole = rand(job.rng, argument_spans(tree, last(child))), span(tree, root)
    lowered = spliced(tree[whole], child .- (first(whole) - 1), tree[grandchild])
    return spliced(tree, whole, spliced(tree[child], grandchild .- (first(child) - 1), lowered))
end

"Fill one hole of a template from any of the donor's holes, which often resemble each other."
function borrow(job::Job, tree::Tree, place::Int, donor::Tree)
    (; inputs), (; rng) = job.problem, job
    part = donor[tree_spans(donor)[rand(rng, findall(<=(inputs[place]), inputs))]]
    if rand(rng, Bool)
        part = change_node(job, part, rand(rng, eachindex(part)), inputs[place])
    end
    return spliced(tree, tree_spans(tree)[place], part)
end

"Those that need no donor, in the order of `mutation_odds`."
const MUTATIONS = (change_node, insert_call, replace_subtree, hoist, rotate, duplicate_and_mutate)

"A child of `tree`: one mutation, or a subtree taken from the same place in `donor`."
function varied(job::Job, tree::Tree, donor::Tree)
    (; problem, rng), odds = job, settings(VariationOdds, job)
    spared = problem.parameters > 0 && rand(rng) < odds.spare_parameters ? problem.parameters : 0
    root = rand(rng, 1:(length(tree) - spared))
    tree[root].kind == PARAMETER && return change_node(job, tree, root, 0)
    place = findfirst(range -> root in range, tree_spans(tree))::Int
    inputs, kind = problem.inputs[place], weighted_choice(rng, odds.mutation_odds)
    length(problem.inputs) > 1 && rand(rng) < odds.borrow_hole && return borrow(job, tree, place, donor)
    kind <= length(MUTATIONS) && return MUTATIONS[kind](job, tree, root, inputs)::Tree
    donated = donor[span(donor, rand(rng, tree_spans(donor)[place]))]
    kind == length(MUTATIONS) + 1 && return combined(job, tree, root, inputs, donated)
    return spliced(tree, span(tree, root), donated)
end
