"What the islands work out from a problem once, and share. Nothing in it may change what a job does."
struct Memo
    entries::Dict{Any,Tuple{Base.RefValue{Any},ReentrantLock}}
    lock::ReentrantLock
end

Memo() = Memo(Dict(), ReentrantLock())

"The result of `make()`, made once for each key. It must depend on the problem and the key alone."
function shared(make::F, memo::Memo, key) where {F}
    slot, guard = @lock memo.lock get!(() -> (Ref{Any}(nothing), ReentrantLock()), memo.entries, key)
    @lock guard begin
        if slot[] === nothing
            slot[] = make()
        end
        return slot[]
    end
end

"Call `f` with scratch space of type `T` that no other thread is using: an idle one, or `make()`."
function borrowing(f::F, make::M, ::Type{T}, memo::Memo, key) where {F,M,T}
    idle = shared(Vector{T}, memo, (T, key))::Vector{T}
    spare = @lock memo.lock isempty(idle) ? nothing : pop!(idle)
    scratch = spare === nothing ? make()::T : spare
    result = f(scratch)
    @lock memo.lock push!(idle, scratch)
    return result
end
