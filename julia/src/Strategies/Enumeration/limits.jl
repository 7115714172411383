"Every number that tunes this strategy. A benchmark may set any of them."
Base.@kwdef mutable struct BankLimits
    "The bank stops at the first of these. Spare capacity and garbage keep its memory under 512 MB."
    bank_bytes::Int = 160 * 2^20
    bank_entries::Int = 600_000
    bank_work::Float64 = 2e9
    highest_cost::Int = 40
    "Its work by step `s` is this times `(s + 1)(s + 2)`, so that easy fits stay quick."
    bank_growth::Float64 = 5e6
    "Probe rows: usually, and where targets take so few values that each row tells less."
    probe_rows::NTuple{2,Int} = (20, 64)
    few_targets::Int = 4
    "A join is given up after this much work."
    join_work::Float64 = 2e8
    "The chance that a replacement acts at the root, and that it drops the subtree that was there."
    replace_at_root::Float64 = 0.25
    replace_subtree::Float64 = 0.4
    "The fewest entries that a replacement scans."
    least_scan::Float64 = 400.0
end

# What is charged beyond the values themselves, in a job's units. Each was timed once.
const THROW_WORK = 30_000
const RECIPE_WORK = 1000
const NODE_WORK = 80
const ENTRY_WORK, CAPPED_ENTRY_WORK = 30, 300
loading_work(entries::Int) = 40 + entries
grouping_work(entries::Int, groups::Int) = 100 + 3entries + 8groups
splitting_work(groups::Int, entries::Int) = 60groups + 5entries
joining_work(entries::Int) = 500 + 2entries
racing_work(entries::Int) = 400 + 2entries
