"""
Memory that is never touched, and so takes none. Julia makes a full collection, which costs as much
as a small fit, whenever its heap has grown by a fixed share; this makes that share larger.
"""
const BALLAST = Ref(UInt8[])

add_ballast() = BALLAST[] = Vector{UInt8}(undef, min(2^28, Sys.total_memory() ÷ 16))

heap_bytes() = Base.gc_live_bytes() - length(BALLAST[])

"Set by a request that lets go of much memory, so that Python need not wait for the collection."
const SHRINK_AFTER_REPLY = Ref(false)

"Hand back to the system whatever memory is no longer in use."
function shrink()
    SHRINK_AFTER_REPLY[] = false
    GC.gc()
    Sys.islinux() && ccall(:malloc_trim, Cint, (Csize_t,), 0)
    return nothing
end
