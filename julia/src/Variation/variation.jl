# Random trees, and random changes to them. `inputs` is how many variables the tree may use.

function random_leaf(job::Job, inputs::Int)
    sample = job.problem.language.domain.sample
    wants_constant = sample !== nothing && (inputs == 0 || rand(job.rng) < 0.35)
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

simplest_trees(job::Job) = [optimize_constants(job, random_candidate(job, 1))]

replace_subtree(job::Job, tree::Tree, root::Int, inputs::Int) =
    spliced(tree, span(tree, root), grow!(Node[], job, inputs, rand(job.rng, 1:5)))

function change_node(job::Job, tree::Tree, root::Int, inputs::Int)
    (; operators) = job.problem.language
    node = tree[root]
    if node.kind == CALL
        node = call(rand(job.rng, findall(op -> op.arity == node.arity, operators)), node.arity)
    elseif node.kind == PARAMETER || (node.kind == CONSTANT && rand(job.rng) < 0.7)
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
    rand(rng, Bool) && (part = change_node(job, part, rand(rng, eachindex(part)), inputs[place]))
    return spliced(tree, tree_spans(tree)[place], part)
end

"A child of `tree`: one mutation, or a subtree taken from the same place in `donor`."
function varied(job::Job, tree::Tree, donor::Tree)
    # Parameters may far outnumber the other nodes, and are mostly fitted anyway.
    spared = job.problem.parameters > 0 && rand(job.rng) < 0.8 ? job.problem.parameters : 0
    root = rand(job.rng, 1:(length(tree) - spared))
    tree[root].kind == PARAMETER && return change_node(job, tree, root, 0)
    place = findfirst(range -> root in range, tree_spans(tree))::Int
    inputs, draw = job.problem.inputs[place], rand(job.rng)
    length(job.problem.inputs) > 1 && rand(job.rng) < 0.15 && return borrow(job, tree, place, donor)
    draw < 0.22 && return change_node(job, tree, root, inputs)
    draw < 0.42 && return insert_call(job, tree, root, inputs)
    draw < 0.54 && return replace_subtree(job, tree, root, inputs)
    draw < 0.66 && return hoist(job, tree, root, inputs)
    draw < 0.74 && return rotate(job, tree, root, inputs)
    draw < 0.80 && return duplicate_and_mutate(job, tree, root, inputs)
    graft = donor[span(donor, rand(job.rng, tree_spans(donor)[place]))]
    return draw < 0.87 ? combined(job, tree, root, inputs, graft) : spliced(tree, span(tree, root), graft)
end
