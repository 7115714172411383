"The rows of `data` after `offset`. Unchecked: whoever makes one knows its length."
struct Slice{T}
    data::Vector{T}
    offset::Int
end

@inline Base.getindex(slice::Slice, i::Int) = @inbounds slice.data[slice.offset + i]
@inline Base.setindex!(slice::Slice, value, i::Int) = @inbounds slice.data[slice.offset + i] = value

"One call of an operator: its arguments begin at `operands[first]`, and never overlap `result`."
mutable struct Frame{T}
    const operands::Vector{Slice{T}}
    first::Int
    result::Slice{T}
    rows::Int
end

Frame{T}(operands::Int) where {T} = Frame{T}(Vector{Slice{T}}(undef, operands), 1, Slice(T[], 0), 0)

# Arguments that are not finite turn the result to NaN, so one check at the root covers every node.
@inline tainted(result, arguments::Tuple) = result
@inline function tainted(result::T, arguments::Tuple{T,Vararg{T}}) where {T<:AbstractFloat}
    return tainted(muladd(zero(T), arguments[1], result), Base.tail(arguments))
end

@inline apply(f::F, arguments::Tuple) where {F} = tainted(f(arguments...), arguments)
@inline apply(f::Union{typeof(+),typeof(-),typeof(*)}, arguments::Tuple) = f(arguments...)

@inline row_ranges(_, rows::Int) = (1:rows,)

# Doing some rows twice in vectors is quicker than doing the last few one at a time.
@inline function row_ranges(::Union{Vectorised,Shortcut}, rows::Int)
    whole = rows < 32 ? rows : rows & ~31
    return (1:whole, (whole < rows ? rows - 31 : rows + 1):rows)
end

@inline function run!(kernel::Kernel{N}, frame::Frame{T}) where {N,T}
    inputs = ntuple(k -> @inbounds(frame.operands[frame.first + k - 1]), Val(N))
    result = frame.result
    if T <: Hardware
        for range in row_ranges(kernel.f, frame.rows)
            @simd ivdep for i in range
                result[i] = @inline apply(kernel.f, map(input -> input[i], inputs))
            end
        end
    else
        for i in 1:(frame.rows)
            result[i] = apply(kernel.f, map(input -> input[i], inputs))
        end
    end
    return nothing
end

@inline function run!(kernel::Kernel{1,<:Shortcut}, frame::Frame{T}) where {T<:Hardware}
    (; f, twin, reach, limit), input, result = kernel.f, frame.operands[frame.first], frame.result
    furthest = UInt64(0)
    for range in row_ranges(kernel.f, frame.rows)
        @simd ivdep for i in range
            furthest = max(furthest, reach(Float64(input[i])))
            result[i] = twin(Float64(input[i]))
        end
    end
    furthest <= reach(limit) && return nothing
    @simd ivdep for i in 1:(frame.rows)
        if reach(Float64(input[i])) > reach(limit)
            result[i] = @inline apply(f, (input[i],))
        end
    end
    return nothing
end

# A jump table over the built-ins: no dynamic dispatch, and all of them precompile together.
@eval function run_builtin!(code::Int, frame::Frame{<:Hardware})
    $((:(code == $(op.code) && return @noinline run!($(op.kernel), frame)) for op in BUILTIN_OPERATORS)...)
    return nothing
end

"Run an operator over a frame. False when it throws."
@inline function run!(language::Language, operator::Operator, frame::Frame{T}) where {T}
    T <: Hardware && operator.code != 0 || return run_guarded!(language, operator, frame)
    run_builtin!(operator.code, frame)
    return true
end

function run_guarded!(language::Language, operator::Operator, @nospecialize frame::Frame)
    # Untyped: a closure over a value of unknown type is built at run time, and compiled for each.
    untyped = Ref{Frame}(frame)
    succeeded = guarded(language, operator.name) do
        run!(operator.kernel, untyped[])
        language.domain.is_valid === nothing || all_valid(language.domain.is_valid, untyped[])::Bool
    end
    return succeeded === true
end

function all_valid(is_valid::F, frame::Frame) where {F}
    for i in 1:(frame.rows)
        is_valid(frame.result[i])::Bool || return false
    end
    return true
end
