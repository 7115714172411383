# The struct and the hooks of a `TypeSpec`.

const TYPE_SOURCES = [
    "preamble", "fields", "definitions", "loss_type",
    "sample", "scalar_constants", "with_scalar_constants", "init", "mutate", "is_valid", "string", "init_invalid",
]

const HOOK_ARGUMENTS = Pair{String,Vector{String}}[
    "sample" => ["rng"], "mutate" => ["rng", "value", "temperature"], "init" => [], "init_invalid" => [],
    "scalar_constants" => ["value"], "with_scalar_constants" => ["value", "scalars"],
    "is_valid" => ["value"], "string" => ["value"],
]

"A value type, and what the bridge needs of it besides the core's `domain`."
struct ValueType
    domain::Domain
    home::Module
    text::Any
    "Valid values to try the user's functions on."
    examples::Vector{Any}
    "What an evaluation that failed gives on every row, or `nothing`."
    filler::Any
    loss_type::Type
end

"Each declared type that has passed its probes."
const VALUE_TYPES = IdDict{Type,ValueType}()

const EXAMPLE_NUMBERS = (1.0, 0.5, 2.25, -0.75, 3.0, -2.0, 17.5)

function number_type(name::String)
    T = getglobal(Base, Symbol(name))::Type
    examples = Any[T <: Real ? T(x) : T(x, 0.25 - x / 2) for x in EXAMPLE_NUMBERS]
    return ValueType(numbers(T), Main, string, examples, nothing, real(T))
end

"The sources that declare the type and its hooks, in the order in which they run."
function type_sources(spec::Request)
    sources = Source[]
    for argument in TYPE_SOURCES
        text = argument == "fields" ? struct_source(spec["name"], spec["fields"]) : spec[argument]
        text === nothing || push!(sources, Source(argument, text))
    end
    return sources
end

function struct_source(name::String, fields::Vector)
    each(f, joint) = join((f("var\"$(field[1])\"", field[2]) for field in fields), joint)
    return """
    struct $name <: SymbolicRegression.DeclaredValue; $(each((field, type) -> "$field::$type", "; ")) end
    Base.:(==)(a::$name, b::$name) = $(each((field, _) -> "a.$field == b.$field", " && "))
    Base.isequal(a::$name, b::$name) = $(each((field, _) -> "Base.isequal(a.$field, b.$field)", " && "))
    Base.hash(a::$name, h::UInt) = ($(each((field, _) -> "h = Base.hash(a.$field, h)", "; ")); h)
    $name
    """
end

"A hook whose errors, in the probes or deep in a search, name it."
struct Hook
    argument::String
    f::Any
    returns::Type
end

function (hook::Hook)(@nospecialize(arguments...))
    return expect(hook.argument, probe(hook.argument, hook.f, arguments...), hook.returns)
end

"The type that `type_sources` declared. `given` holds the value of each source, by argument."
function declared_type(home::Module, given::Dict{String,Any})
    V = given["fields"]::Type
    haskey(VALUE_TYPES, V) && return VALUE_TYPES[V]
    for (name, arguments) in HOOK_ARGUMENTS
        !haskey(given, name) || accepts(given[name], length(arguments)) ||
            throw(InputError(name, "must be a function of `($(join(arguments, ", ")))`."))
    end
    hook(name::String, returns::Type) = haskey(given, name) ? Hook(name, given[name], returns) : nothing
    sample, init, rng = hook("sample", V), hook("init", V), Xoshiro(0)
    examples = Any[]
    sample === nothing || foreach(_ -> push!(examples, sample(rng)), 1:8)
    init === nothing || push!(examples, init())
    scalars, with_scalars = scalar_hooks(hook("scalar_constants", Any), hook("with_scalar_constants", V))
    scalars === nothing || foreach(value -> check_scalars(scalars, with_scalars, value), examples)
    is_valid = scalars === nothing ? nothing : default_validity(given["scalar_constants"], scalars, examples)
    is_valid = get(given, "is_valid", is_valid)
    validity = Hook("is_valid", something(is_valid, Returns(true)), Bool)
    for (i, value) in enumerate(examples)
        validity(value) || throw(InputError(i <= 8 && sample !== nothing ? "sample" : "init", "gave an invalid value."))
    end
    invalid_value = haskey(given, "init_invalid") ? hook("init_invalid", V)() : nothing
    invalid_value !== nothing && validity(invalid_value) &&
        throw(InputError("init_invalid", "must return an invalid value."))
    mutate = Mutation(hook("mutate", V), sample, scalars, with_scalars, validity)
    domain = Domain(V, sample, mutate, is_valid, scalars, with_scalars, plain_fields, FieldReader(V, home))
    text = Hook("string", get(given, "string", default_text), AbstractString)
    for value in examples
        text(value), mutate(rng, value, 0.5), check_plain(domain, value)
    end
    loss_type = get(given, "loss_type", Float64)
    loss_type isa DataType && loss_type <: AbstractFloat && isconcretetype(loss_type) ||
        throw(InputError("loss_type", "must be a concrete float type, such as Float64."))
    filler = invalid_value === nothing ? get(examples, 1, nothing) : invalid_value
    return VALUE_TYPES[V] = ValueType(domain, home, text, examples, filler, loss_type)
end

struct FieldReader
    type::Type
    home::Module
end
(reader::FieldReader)(@nospecialize(fields)) = invokelatest(read_fields, reader.type, fields, reader.home)

function check_plain(domain::Domain, @nospecialize(value))
    fields = probe("fields", plain_fields, value)
    again = probe("fields", domain.from_plain, fields)
    for i in 1:nfields(value)
        field = getfield(value, i)
        field isa AbstractArray || typeof(field) === typeof(getfield(again, i)) ||
            throw(InputError("fields", "a `$(typeof(field))` would be saved as another type. Use unlike types."))
    end
end

scalar_hooks(::Nothing, ::Nothing) = (nothing, nothing)
function scalar_hooks(read::Hook, write::Hook)
    function own_scalars(@nospecialize(value))
        scalars = read(value)
        scalars isa Tuple && (scalars = collect(scalars))
        scalars isa AbstractVector || throw(InputError(read.argument, "must return an `AbstractVector`."))
        F = eltype(scalars)
        F <: AbstractFloat && isconcretetype(F) || isempty(scalars) ||
            throw(InputError(read.argument, "must return a vector of a concrete `AbstractFloat` type, not of `$F`."))
        return scalars
    end
    # The user's hook may keep the vector that it is given, so it gets its own, of its own float type.
    function with_scalars(@nospecialize(value), @nospecialize(scalars))
        return write(value, Vector{eltype(own_scalars(value))}(scalars))
    end
    return (@nospecialize(value)) -> Vector{Float64}(own_scalars(value))::Vector{Float64}, with_scalars
end

function check_scalars(scalars, with_scalars, @nospecialize(value))
    isequal(scalars(with_scalars(value, scalars(value))), scalars(value)) ||
        scalars(with_scalars(value, scalars(value))) ≈ scalars(value) ||
        throw(InputError("with_scalar_constants", "must preserve the numbers that `scalar_constants` gave."))
end

"A value is valid when its scalars are finite."
function default_validity(@nospecialize(own_scalars), scalars, examples::Vector{Any})
    # This runs on every row of every node, so it builds no vector if the scalars are just the fields.
    are_fields = !isempty(examples) && all(value -> isequal(plain_fields(value), scalars(value)), examples)
    return are_fields ? finite_fields : FiniteScalars(own_scalars)
end

finite_fields(value) = all(isfinite, ntuple(i -> getfield(value, i), Val(nfields(value))))

struct FiniteScalars{F}
    scalars::F
end
(check::FiniteScalars)(value) = all(isfinite, check.scalars(value))

"The user's `mutate`, else a move of one scalar, else a new draw. An invalid result is not taken."
struct Mutation
    own::Any
    sample::Any
    scalars::Any
    with_scalars::Any
    is_valid::Hook
end

function (mutation::Mutation)(rng, @nospecialize(value), temperature)
    (; own, sample, scalars, with_scalars, is_valid) = mutation
    moved = own === nothing && scalars !== nothing ? scalars(value)::Vector{Float64} : Float64[]
    changed = if own !== nothing
        own(rng, value, temperature)
    elseif isempty(moved)
        sample === nothing ? value : sample(rng)
    else
        i = rand(rng, eachindex(moved))
        moved[i] += temperature * randn(rng) * (iszero(moved[i]) ? 1.0 : abs(moved[i]))
        with_scalars(value, moved)
    end
    return is_valid(changed) ? changed : value
end

function default_text(@nospecialize(value))
    texts = String[sprint(show, getfield(value, i); context=:compact => true) for i in 1:nfields(value)]
    return length(texts) == 1 ? texts[1] : "$(nameof(typeof(value)))($(join(texts, ", ")))"
end
