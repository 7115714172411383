"Every number that tunes this strategy. A benchmark may set any of them."
Base.@kwdef mutable struct LevelSettings
    "The rows on which an island compares its forms."
    screening_rows::Int = 320
    "The nats that a constant must gain by varying, for its form to be priced so."
    least_effect_gain::Float64 = 3.0
    "The chance of searching a view and not editing; and the odds of all rows, of one level, and of aligned levels."
    search_view::Float64 = 0.12
    view_odds::NTuple{3,Float64} = (0.15, 0.4, 0.45)
    "The steps of a view's search, and how many of its new forms are tried."
    view_steps::UnitRange{Int} = 1:4
    forms_of_a_view::Int = 8
    "The chance that the search of aligned levels edits their curve."
    edit_aligned::Float64 = 0.5
    "The odds of: another spelling; other constants; one more that varies; one fewer; a new one that varies."
    level_move_odds::NTuple{5,Float64} = (0.3, 0.2, 0.15, 0.1, 0.25)
    "The range of a tournament's size."
    level_tournament::UnitRange{Int} = 1:12
    "A form within so many nats of the best has its varying constants chosen again on all the ranking rows."
    rechoosing_nats::Float64 = 4.0
end
