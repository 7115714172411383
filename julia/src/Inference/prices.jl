"""
The prior over equations: what each part must gain in log-likelihood. See Guimerà et al., A Bayesian machine
scientist (2020). A benchmark may set any of them.
"""
Base.@kwdef mutable struct Prices
    # Sums: in the whole formula, in a bracket, and in a function
    "Each term but the first, and a constant term."
    term_prices::NTuple{3,Float64} = (1.0, 1.0, 2.2)
    offset_prices::NTuple{3,Float64} = (1.8, 1.6, 1.2)

    # Factors
    "A column's first use and each later one, beside the choice of which."
    column_prices::NTuple{2,Float64} = (1.0, 1.6)
    bracket_price::Float64 = 0.8
    "An exponential, a logarithm, a wave, and any other function."
    function_prices::NTuple{4,Float64} = (2.3, 3.2, 3.5, 4.0)
    "For each function that a function stands within, and for each kind of function beyond the first."
    nesting_price::Float64 = 2.5
    mixing_price::Float64 = 1.3
    "The powers -1; 2; ±1/2; -2; 3; other whole ones and halves; and one that is fitted."
    power_prices::NTuple{7,Float64} = (0.7, 0.7, 1.9, 2.0, 2.1, 3.0, 2.8)
    "For each factor of e by which a power passes 4."
    steepness_price::Float64 = 3.0
    "A bracket to any power but 1 and -1, and a function to any but 1."
    raised_prices::NTuple{2,Float64} = (1.1, 1.0)

    # Forms whose constants mean something, and forms that hide it
    "A hyperbolic saturation, an exponential approach and a logistic curve, over the number of columns in use."
    saturation_discounts::NTuple{3,Float64} = (2.0, 2.0, 4.0)
    "For a saturation whose height stands outside its bracket, where it can be read."
    height_discount::Float64 = 1.7
    "A fraction within a denominator: `a / (1 + k / x)` hides the saturation `a * x / (k + x)`."
    compound_fraction_price::Float64 = 2.0
    "A wave of an inverse, whose period shrinks without end."
    chirp_price::Float64 = 3.0

    # Forms that hold only in one unit, or from one origin
    "A function of one column with no scale; and two unlike terms in the same columns with no scale between them."
    unit_prices::NTuple{2,Float64} = (1.7, 2.0)
    "In an equation of one column, a term with no coefficient or with a set power, which may match a line by chance."
    lone_column_price::Float64 = 3.0
    "A multiple of one column and no more, which holds from only one origin."
    proportion_price::Float64 = 2.0
    "A column that is far from its origin, other than in a line; and a wave in one, with no phase."
    far_origin_price::Float64 = 2.5
    missing_phase_price::Float64 = 20.0

    # Constants
    "A round number, and a fitted one, beside the cost of its precision."
    round_price::Float64 = 2.7
    fitted_price::Float64 = 1.5
    "The share of that cost which is waived, since the constants of laws keep to sizes that show in the data."
    precision_discount::Float64 = 0.25
    "A constant that the data do not need, which makes its form a simpler one in disguise."
    idle_price::Float64 = 3.0
    "A constant that varies by level, beside the choice of the column, its spread and its offsets."
    varying_price::Float64 = 1.0
    "For a lone constant, over the rows: a few rows that show no trend are little sign that there is none."
    flatness_price::Float64 = 12.0
    "For a line, over the rows: a few rows that bend a little are little sign of a curve."
    line_discount::Float64 = 14.0

    # Behaviour
    "For a row on which the fit rests alone, beside the choice of which."
    spike_price::Float64 = 3.0
    "A pole that the data show, and any other. The latter must also beat its rivals by `POLE_PENALTY`."
    pole_prices::NTuple{2,Float64} = (3.0, 10.0)
    "A formula is doubted beyond its rows from the first unexplained share on, and in full from the second."
    doubted_shares::NTuple{2,Float64} = (0.003, 0.03)
    "How far out it is tried, as shares of a distance between rows; and how far it may go, in ranges of the targets."
    outer_shares::NTuple{2,Float64} = (0.2, 0.8)
    outer_reaches::NTuple{2,Float64} = (1.0, 20.0)
    "If it goes further or has no value there, it pays a price and a share of its loss."
    outer_price::Float64 = 5.0
    outer_penalty::Float64 = 0.1

    # Tables with no law
    "For being a sum of main effects; and what each then saves, for a number and for a category."
    regression_price::Float64 = 5.0
    main_effect_savings::NTuple{2,Float64} = (5.5, 7.0)
    "A term of a sum that has no constant, as far as the sum is doubted."
    coincidence_price::Float64 = 5.5
    "Beyond this price, a form is let off a share of the rest."
    longest_law_price::Float64 = 50.0
    long_form_discount::Float64 = 0.4

    # Spelling
    "Each node, so that the shorter of two spellings wins; and each unit that the user's complexities add."
    node_price::Float64 = 0.13
    complexity_price::Float64 = 1.5
end

prices(problem::Problem) = tuned(Prices, problem)
