# Random trees, and random changes to them. `inputs` is how many variables the tree may use.

function random_leaf(job::Job, inputs::Int)
    sample = job.problem.language.domain.sample
    wants_constant = sample !== nothing && (inputs == 0 || rand(job.rng) < 0.35)
    return wants_constant ? constant(sample(job.rng)) : variable(rand(job.rng, 1:inputs))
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

simplest_trees(job::Job) = [polished(job, random_candidate(job, 1))]

replace_subtree(job::Job, tree::Tree, root::Int, inputs::Int) =
    spliced(tree, span(tree, root), grow!(Node[], job, inputs, rand(job.rng, 1:5)))

function change_node(job::Job, tree::Tree, root::Int, inputs::Int)
    (; domain, operators) = job.problem.language
    node = tree[root]
    if node.kind == CALL
        node = call(rand(job.rng, findall(op -> op.arity == node.arity, operators)), node.arity)
    elseif node.kind == PARAMETER || (node.kind == CONSTANT && rand(job.rng) < 0.7)
        node = with_value(node, domain.mutate(job.rng, node.value, rand(job.rng)))
    else
        node = random_leaf(job, inputs)
    end
    return spliced(tree, root:root, [node])
end

"Put a new call above the subtree, with leaves for its other arguments."
function insert_call(job::Job, tree::Tree, root::Int, inputs::Int)
    isempty(job.problem.language.operators) && return tree
    node, part = random_call(job), Node[]
    kept = rand(job.rng, 1:(node.arity))
    for argument in 1:(node.arity)
        argument == kept ? append!(part, tree[span(tree, root)]) : push!(part, random_leaf(job, inputs))
    end
    return spliced(tree, span(tree, root), push!(part, node))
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

"A child of `tree`: one mutation, or a subtree taken from the same place in `donor`."
function varied(job::Job, tree::Tree, donor::Tree)
    root = rand(job.rng, eachindex(tree))
    tree[root].kind == PARAMETER && return change_node(job, tree, root, 0)
    place = findfirst(range -> root in range, tree_spans(tree))::Int
    inputs, draw = job.problem.inputs[place], rand(job.rng)
    draw < 0.25 && return change_node(job, tree, root, inputs)
    draw < 0.45 && return insert_call(job, tree, root, inputs)
    draw < 0.6 && return replace_subtree(job, tree, root, inputs)
    draw < 0.7 && return hoist(job, tree, root, inputs)
    draw < 0.8 && return rotate(job, tree, root, inputs)
    return spliced(tree, span(tree, root), donor[span(donor, rand(job.rng, tree_spans(donor)[place]))])
end
