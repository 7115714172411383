"""
Some rows of a linearized problem: near the point, the loss is a constant plus the sum over all
blocks of `(residuals - Σ columns[j] * step[j])^2`. `values` are the predictions.
"""
struct Block
    rows::Int
    values::Slice{Float64}
    root_weights::Slice{Float64}
    residuals::Slice{Float64}
    columns::Vector{Slice{Float64}}
end

"Least-squares equations for a step in some constants, with columns scaled to unit length."
mutable struct NormalEquations
    gram::Matrix{Float64}
    factor::Matrix{Float64}
    const gradient::Vector{Float64}
    "One over the length of each column of the Jacobian, or 0 for a constant that is held or has no effect."
    const scales::Vector{Float64}
    "The solution, in the scaled constants."
    const move::Vector{Float64}
    "The sum of the squared residuals."
    unexplained::Float64
end

NormalEquations() = NormalEquations(zeros(0, 0), zeros(0, 0), [], [], [], 0.0)

"Begin the sums for `k` constants."
function clear!(equations::NormalEquations, k::Int)
    if size(equations.gram, 1) < k + 4
        equations.gram, equations.factor = zeros(2k + 4, 2k + 4), zeros(2k + 4, 2k + 4)
    end
    foreach(list -> resize!(list, k), (equations.gradient, equations.scales, equations.move))
    @inbounds for j in 1:k, i in 1:(j + 4)
        equations.gram[i, j] = 0.0
    end
    equations.unexplained = 0.0
    return equations
end

function add_block!(equations::NormalEquations, block::Block)
    (; gram), (; columns, residuals, rows) = equations, block
    @inbounds for j in eachindex(columns)
        # The residuals stand in for the columns past the diagonal, which gives the gradient too.
        for start in 0:4:j
            products = inner_products(columns[j], ntuple(m -> start + m <= j ? columns[start + m] : residuals, 4), rows)
            for m in 1:4
                gram[start + m, j] += products[m]
            end
        end
    end
    equations.unexplained += inner_product(residuals, residuals, rows)
    return nothing
end

forming_work(k::Int, rows::Int) = (k + 4) * k * (5 + k / 8 + 0.025rows)
factoring_work(equations::NormalEquations) = 40 + 5length(equations.move)^2

"End the sums, and scale them. Constants for which `is_held(j)` stay still. False if the sums are not finite."
function equilibrate!(is_held::F, equations::NormalEquations) where {F}
    (; gram, gradient, scales) = equations
    @inbounds for j in eachindex(scales)
        isfinite(gram[j, j]) || return false
        scales[j] = gram[j, j] > floatmin(Float64) && !is_held(j) ? 1 / sqrt(gram[j, j]) : 0.0
        gradient[j] = gram[j + 1, j] * scales[j]
        for i in 1:(j - 1)
            gram[i, j] = gram[i, j] * scales[i] * scales[j]
        end
        gram[j, j] = 1.0
    end
    return true
end

"Find `move`, with `damping(j)` added to each diagonal entry. False if that leaves them singular."
function solve!(damping::F, equations::NormalEquations) where {F}
    (; gram, factor, gradient) = equations
    @inbounds for j in eachindex(gradient)
        for i in 1:j
            factor[i, j] = gram[i, j]
        end
        factor[j, j] += damping(j)
    end
    cholesky!(factor, length(gradient)) || return false
    solve_cholesky!(copyto!(equations.move, gradient), factor)
    return true
end
