# How targets scatter about their law. The rows under any one model of that are a plain problem again.

@enum Possibility::UInt8 NEVER PERHAPS ALWAYS

"Whether the scatter may be relative, and may have outliers; and whether the weights are true inverse variances."
Base.@kwdef struct NoisePrior
    relative::Possibility = NEVER
    robust::Possibility = NEVER
    is_absolute::Bool = false
end

is_open(prior::NoisePrior) = prior.relative != NEVER || prior.robust != NEVER

"The loss that suits the scatter, and the rows of the table that it does not explain."
struct Noise
    loss::Union{SquaredError,LogError,RelativeError}
    outliers::Vector{Int}
end

const NORMAL_NOISE = Noise(SquaredError(), Int[])

is_normal(noise::Noise) = noise.loss isa SquaredError && isempty(noise.outliers)
Base.:(==)(a::Noise, b::Noise) = a.loss === b.loss && a.outliers == b.outliers

function to_plain(noise::Noise)
    kind = noise.loss isa SquaredError ? "squared" : noise.loss isa LogError ? "log" : "relative"
    return Dict{String,Any}("loss" => kind, "floor" => noise_floor(noise.loss), "outliers" => copy(noise.outliers))
end

function noise_from_plain(data::AbstractDict)
    kind = data["loss"]::String
    loss = kind == "squared" ? SquaredError() : kind == "log" ? LogError() : RelativeError(data["floor"])
    return Noise(loss, collect(Int, data["outliers"]))
end

"The table with no weight on these rows."
function with_rows_masked(@nospecialize(data::Dataset), rows::Vector{Int})
    isempty(rows) && return data
    total, given = row_count(data)::Int, data.weights::Union{Nothing,Vector{Float64}}
    weights = given === nothing ? ones(total) : copy(given)
    weights[filter(<=(total), rows)] .= 0.0
    return with_weights(data, weights)
end

"The rows weighted so that their squared error is like the loss, for predictions near the targets."
as_least_squares(::Loss, @nospecialize data::Dataset) = data
function as_least_squares(loss::RelativeLoss, data::Dataset{<:Hardware})
    weights = Float64[weight_of(data, row) / (abs2(Float64(y)) + noise_floor(loss)^2) for (row, y) in enumerate(data.y)]
    return with_weights(data, weights ./= maximum(weights))
end

function as_least_squares(::Poisson, data::Dataset{<:Hardware})
    least = Float64(mean_target(data)) / 4 + floatmin(Float64)
    return with_weights(data, Float64[weight_of(data, row) * least / (y + least) for (row, y) in enumerate(data.y)])
end
