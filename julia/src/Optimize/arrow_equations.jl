"""
Least-squares equations whose unknowns are many small blocks, no two of which share a row, and then a border that
all rows share. The blocks are eliminated one by one, so the cost is linear in their number. Each unknown may be drawn
toward zero by a penalty on its square.
"""
mutable struct ArrowEquations
    "The products of the Jacobian's columns: within each block, between it and the border, and within the border."
    const blocks::Array{Float64,3}
    const couplings::Array{Float64,3}
    const border::Matrix{Float64}
    "The Cholesky factors of the blocks, the couplings solved by those, and the factor of what is left of the border."
    const block_factors::Array{Float64,3}
    const responses::Array{Float64,3}
    const border_factor::Matrix{Float64}
    const penalties::Vector{Float64}
    "As in `NormalEquations`, with the penalties' part. No column is scaled."
    const gradient::Vector{Float64}
    const scales::Vector{Float64}
    const move::Vector{Float64}
    unexplained::Float64
end

function ArrowEquations(width::Int, count::Int, border::Int)
    parts() = (zeros(width, width, count), zeros(width, border, count), zeros(border, border))
    total = width * count + border
    return ArrowEquations(parts()..., parts()..., zeros(total), zeros(total), ones(total), zeros(total), 0.0)
end

"How many unknowns come before the border."
border_offset(equations::ArrowEquations) = length(equations.move) - size(equations.border, 1)

function factoring_work(equations::ArrowEquations)
    width, border, count = size(equations.couplings)
    return 100 + border^3 / 6 + count * (30 + (width + border + 1) * width * (4 + width) + width * border^2 / 8)
end

function clear!(equations::ArrowEquations)
    foreach(part -> fill!(part, 0.0), (equations.blocks, equations.couplings, equations.border, equations.gradient))
    equations.unexplained = 0.0
    return equations
end

"Add a row, which has the slopes `own` in one block, and the slopes `shared` at rising `places` of the border."
@inline function add_row!(
    equations::ArrowEquations, block::Int, own::Vector{Float64}, places::Vector{Int}, shared::Vector{Float64},
    residual::Float64,
)
    (; blocks, couplings, border, gradient), offset = equations, border_offset(equations)
    @inbounds for j in eachindex(own)
        gradient[(block - 1) * length(own) + j] += own[j] * residual
        for i in 1:j
            blocks[i, j, block] += own[i] * own[j]
        end
    end
    @inbounds for (j, place) in enumerate(places)
        gradient[offset + place] += shared[j] * residual
        for i in eachindex(own)
            couplings[i, place, block] += own[i] * shared[j]
        end
        for i in 1:j
            border[places[i], place] += shared[i] * shared[j]
        end
    end
    equations.unexplained += residual^2
    return nothing
end

"Copy a matrix with its diagonal damped and penalized. An unknown of no effect gets a 1, and so stays still."
function copy_damped!(damping::F, to, from, penalties::Vector{Float64}, offset::Int) where {F}
    copyto!(to, from)
    @inbounds for j in axes(to, 2)
        entry = to[j, j] * (1 + damping(offset + j)) + penalties[offset + j]
        to[j, j] = entry > 0 ? entry : 1.0
    end
    return to
end

function solve!(damping::F, equations::ArrowEquations) where {F}
    (; couplings, responses, border_factor, penalties, move), offset = equations, border_offset(equations)
    width, border, count = size(couplings)
    copy_damped!(damping, border_factor, equations.border, penalties, offset)
    copyto!(responses, couplings), copyto!(move, equations.gradient)
    @inbounds for block in 1:count
        start, factor = (block - 1) * width, view(equations.block_factors, :, :, block)
        copy_damped!(damping, factor, view(equations.blocks, :, :, block), penalties, start)
        cholesky!(factor, width) || return false
        solve_cholesky!(view(move, start .+ (1:width)), factor)
        for j in 1:border
            all(iszero, view(couplings, :, j, block)) && continue
            solve_cholesky!(view(responses, :, j, block), factor)
            for m in 1:width
                move[offset + j] -= couplings[m, j, block] * move[start + m]
                for i in 1:j
                    border_factor[i, j] -= couplings[m, i, block] * responses[m, j, block]
                end
            end
        end
    end
    cholesky!(border_factor, border) || return false
    solve_cholesky!(view(move, offset .+ (1:border)), border_factor)
    @inbounds for block in 1:count, j in 1:border, m in 1:width
        move[(block - 1) * width + m] -= responses[m, j, block] * move[offset + j]
    end
    return true
end

"After `solve!`, half the logarithm of the determinant for the first `count` unknowns."
function half_log_determinant(equations::ArrowEquations, count::Int)
    (; block_factors, border_factor), total = equations, 0.0
    for block in axes(block_factors, 3), j in axes(block_factors, 1)
        total += log(block_factors[j, j, block])
    end
    return total + sum(j -> log(border_factor[j, j]), 1:(count - border_offset(equations)); init=0.0)
end

"""
After `solve!`, a row for each unknown, whose products are the entries of the inverse. The columns are the border's
directions and then a block's own, so this does not hold between two blocks.
"""
function inverse_root(equations::ArrowEquations)
    (; responses), offset, shared = equations, border_offset(equations), inverse_triangle(equations.border_factor)
    width, border, count = size(responses)
    root = zeros(offset + border, border + width)
    root[(offset + 1):end, 1:border] = shared
    @inbounds for block in 1:count
        start = (block - 1) * width
        for j in 1:width
            root[start + j, border + j] = 1.0
            back_substitute!(view(root, start .+ (1:j), border + j), view(equations.block_factors, :, :, block))
        end
        for i in 1:border, m in 1:width
            iszero(responses[m, i, block]) && continue
            for j in i:border
                root[start + m, j] -= responses[m, i, block] * shared[i, j]
            end
        end
    end
    return root
end
