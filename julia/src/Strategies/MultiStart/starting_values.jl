# A constant is drawn so that its term matters: beside what it is added to, or within the bend of its function.

parent_of(tree::Tree, i::Int) = findfirst(j -> j > i && i in span(tree, j), eachindex(tree))

const SCALING_CODES = (code"*", code"/", code"neg", code"square", code"cube", code"sqrt", code"inv", code"abs")

"The root of the largest product of powers that has the leaf `i` in a base."
function term_root(fitter::Fitter, i::Int)
    (; tree, instructions, language) = fitter.tape
    while (parent = parent_of(tree, i)) !== nothing
        (; code) = instructions[parent]
        code in SCALING_CODES || (code == code"^" && !is_exponent(language, tree, i)) || break
        i = parent
    end
    return i
end

log_uniform(rng::Xoshiro, low::Real, high::Real) = low * (high / low)^rand(rng)

is_sum(tape::Tape, i::Union{Nothing,Int}) = i !== nothing && tape.instructions[i].code in (code"+", code"-")

"The nearest node above `root` that is no sum, or `nothing`."
function beyond_sums(tape::Tape, root::Int)
    outer = parent_of(tape.tree, root)
    return is_sum(tape, outer) ? beyond_sums(tape, outer) : outer
end

is_wave(tape::Tape, i::Union{Nothing,Int}) = i !== nothing && tape.instructions[i].code in (code"sin", code"cos")

"A size for the term at `root` on one row, of which the tape holds the values."
function wanted_size(rng::Xoshiro, fitter::Fitter, root::Int, row::Int)
    (; tape), (; tree, instructions, values, rows) = fitter, fitter.tape
    parent, outer = parent_of(tree, root), beyond_sums(tape, root)
    outer === nothing && return abs(fitter.sample.data.y[row]) * log_uniform(rng, 0.3, 3)
    (; code) = instructions[outer]
    is_argument = !(code in SCALING_CODES) && !(code == code"^" && root < first(span(tree, outer - 1)))
    if is_sum(tape, parent) && !(is_argument && rand(rng) < 0.7)
        other = root == parent - 1 ? instructions[root].sibling : parent - 1
        return abs(values[other][row]) * (rand(rng, Bool) ? 1.0 : log_uniform(rng, 0.02, 50))
    end
    code == code"^" && return log_uniform(rng, 0.2, 4)
    # Far from its origin, what bends a function is the term's range and not its size.
    low, high = extrema(i -> values[root][i], 1:rows)
    reach = high > low && (is_wave(tape, outer) || rand(rng) < 0.3) ? abs(values[root][row]) / (high - low) : 1.0
    return reach * (is_wave(tape, outer) ? log_uniform(rng, 0.5, high > low ? 3rows : π) : log_uniform(rng, 0.05, 20))
end

"The chance that a constant is drawn below zero. Formulas are mostly written so that none is."
const NEGATIVE_SHARE = 0.25

"Draw constant `j` of a loaded formula anew, given the others."
function redraw!(rng::Xoshiro, fitter::Fitter, point::Vector{Float64}, j::Int)
    (; tape), row = fitter, rand(rng, 1:(fitter.tape.rows))
    root = term_root(fitter, rand(rng, [tape.free[j]; [i for (i, k) in tape.copies if k == j]]))
    function size_at(value::Float64)
        forward!(tape, setindex!(point, value, j))
        return abs(tape.values[root][row])
    end
    doubled, size = size_at(2.0), size_at(1.0)
    value = (wanted_size(rng, fitter, root, row) / size)^(1 / log2(doubled / size))
    point[j] = (0 < value < Inf ? value : log_uniform(rng, 1e-3, 1e3)) * (rand(rng) < NEGATIVE_SHARE ? -1 : 1)
    fitter.is_current = false
    return point
end

"Draw these constants anew, those of the smallest terms first, since the larger terms hold them."
function redraw!(rng::Xoshiro, fitter::Fitter, point::Vector{Float64}, chosen::Vector{Int})
    (; tree, free) = fitter.tape
    sizes = Float64[length(span(tree, term_root(fitter, free[j]))) + rand(rng) for j in chosen]
    foreach(j -> redraw!(rng, fitter, point, j), chosen[sortperm(sizes)])
    return point
end
