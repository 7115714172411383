# Keeps precompiled code valid when a host loads other packages, which is worth ten seconds a process.
#
# Where a value's type is unknown and few methods could apply, as in `x >= 1` deep inside Base,
# Julia compiles in the list of them. A package that lengthens the list discards that code and
# all that calls it. With these decoys, the lists are too long to be compiled in at all.

for decoy in (:Decoy1, :Decoy2, :Decoy3, :Decoy4)
    @eval struct $decoy end
    for operator in (:!=, :<, :<=, :>, :>=, :<<, :>>, :&, :|, :xor, :div, :rem)
        @eval Base.$operator(::$decoy, ::Number) = false
        @eval Base.$operator(::Number, ::$decoy) = false
    end
end
