# The keys are those of the checkpoint format, whatever the fields are called.

function to_plain(::Language, island::SparseIsland)
    (; restart, population) = island
    saved_restart = Dict{String,Any}(
        "number" => restart.number, "tier" => restart.level, "relative" => Int(restart.weighting),
        "allowance" => restart.allowance, "palette" => restart.mask % Int64, "record" => restart.record,
        "patience" => restart.patience, "promising" => restart.promising,
    )
    return Dict{String,Any}(
        "kind" => "explorer",
        "curator" => island.edits_front,
        "life" => saved_restart,
        "pool" => Any[Any[to_plain(c.formula), c.size, c.loss, c.proposed] for c in population],
        "tried" => sort!([key % Int64 for key in island.tried]),
        "debt" => island.debt,
    )
end

function island_from_plain(::Val{:explorer}, ::Problem, data::AbstractDict)
    saved = data["life"]
    restart = Restart(
        saved["number"], saved["tier"], Weighting(Int(saved["relative"])), saved["allowance"], saved["palette"] % UInt,
        saved["record"], saved["patience"], saved["promising"],
    )
    population = Candidate[Candidate(sum_from_plain(c[1]), Int(c[2]), Float64(c[3]), c[4]::Bool) for c in data["pool"]]
    tried = Set{UInt}(key % UInt for key in data["tried"])
    return SparseIsland(data["curator"], restart, population, tried, data["debt"])
end
