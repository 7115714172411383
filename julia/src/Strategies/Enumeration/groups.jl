"Positions in the bank."
const Entries = Vector{Int32}

"Entries split by their value on one row: the first entry of each group, and each entry's group."
struct Groups
    firsts::Entries
    group_of::Vector{Int32}
    "Open addressing, from a key to its group."
    table::Vector{Int32}
end

Groups() = Groups([], [], [])

"Split `entries` by their `keys`, and return the work that it took."
function group!(groups::Groups, keys::Vector{UInt32}, entries::Entries)
    (; firsts, group_of, table) = groups
    fill!(resize!(table, nextpow(2, 2length(entries) + 1)), 0)
    resize!(firsts, length(entries)), resize!(group_of, length(entries))
    mask, count = length(table) - 1, 0
    @inbounds for (i, entry) in enumerate(entries)
        slot = keys[entry] & mask + 1
        while table[slot] != 0 && keys[firsts[table[slot]]] != keys[entry]
            slot = slot & mask + 1
        end
        if table[slot] == 0
            table[slot] = count += 1
            firsts[count] = entry
        end
        group_of[i] = table[slot]
    end
    resize!(firsts, count)
    return grouping_work(length(entries), count)
end

function members(groups::Groups, entries::Entries)
    result = [Entries() for _ in groups.firsts]
    foreach((entry, group) -> push!(result[group], entry), entries, groups.group_of)
    return result
end
