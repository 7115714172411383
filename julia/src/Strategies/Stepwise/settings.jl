"Every number that tunes this strategy. A benchmark may set any of them."
Base.@kwdef mutable struct StepwiseSettings
    # Its share of the search
    "The unexplained shares from which it takes a small part, and a large one."
    lawless_shares::NTuple{2,Float64} = (1e-3, 5e-3)
    "A leader of this size, or of this share of `maxsize`, is no short law."
    long_size::Int = 24
    long_share::Float64 = 0.6
    "With more columns than these, or more categorical ones, a law is not expected."
    many_inputs::NTuple{2,Int} = (12, 2)
    "With a large part: the factors on the work of its islands, and on that of the others."
    stepwise_shares::NTuple{2,Float64} = (8.0, 0.2)
    "The rows that its islands work on, by turns."
    working_rows::NTuple{2,Int} = (2048, 4096)

    # A walk
    "The range of the share of its price that a tree is charged."
    walk_thrifts::NTuple{2,Float64} = (0.4, 1.0)
    "The usual price of a node; of a constant's precision; and of a constant's varying by level, beside its offsets."
    usual_prices::NTuple{3,Float64} = (2.0, 1.0, 6.5)
    "The chance that a walk from the constant first takes all main effects that gain so many nats."
    main_effects_first::Float64 = 0.5
    least_main_gain::Float64 = 0.7
    "The edits in a row that may fail, and the chance that the next walk starts from the front."
    walk_patience::Int = 40
    from_front::Float64 = 0.6
    "The chances that an edit first drops some terms, and that it bends a part and adds none."
    drop_first::Float64 = 0.5
    bend::Float64 = 0.25
    fitting_steps::Int = 4

    # Screening
    "How many sites, plain columns and curves are screened together; and how many pairs are then scored in full."
    screened::NTuple{3,Int} = (20, 128, 48)
    shortlist::Int = 32
    "The deviation of the logarithm of the noise in the choice of a term."
    choice_noise::Float64 = 0.15
end
