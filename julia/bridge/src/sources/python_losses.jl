# Losses written in Python. The other side is pysr_like/python_loss.py; values cross as wire messages.

function python_criterion(description::Request, dialect::Dialect, setting::Setting, batching::Bool)
    adapter, domain = python_object(description["python_loss"]), dialect.language.domain
    is_elementwise = description["loss"]["argument"] == "elementwise_loss"
    scorers = PerDataset() do data
        columns = is_elementwise ? nothing : Any[plain_column(domain, column) for column in data.columns]
        table = Any[columns, plain_column(domain, data.y), data.weights]
        return with_python(() -> adapter(python_message(table)))
    end
    compare(values, data) = python_score(scorers(data), () -> python_message(plain_column(domain, values)))
    is_elementwise && return Composite(Predictor(setting), BatchLoss(compare), false)
    return BlackBox(; batching) do tree, data
        python_score(scorers(data), () -> python_candidate(dialect, setting, tree, data))
    end
end

"The adapter answers with a loss, or with the message of an exception."
function python_score(@nospecialize(scorer), @nospecialize(make_argument))
    answer = with_python(() -> pythoncall().pyconvert(Union{Float64,String}, scorer(make_argument())))
    return answer isa Float64 ? answer : error(answer::String)
end

"A Python function from a message of rows, or of nothing for `data`'s, to one of the tree's values on them."
function python_candidate(dialect::Dialect, setting::Setting, tree::Tree, @nospecialize(data::Dataset))
    return pythoncall().pyfunc() do message
        X = read_message(IOBuffer(pythoncall().pybytes(Vector{UInt8}, message)))
        columns = X === nothing ? data.columns : invokelatest(read_columns, dialect.values, X)
        return python_message(invokelatest(valid_rows, setting, tree, columns))
    end
end

function python_message(@nospecialize(value))
    stream = IOBuffer()
    write_message(stream, Message(value))
    return pythoncall().pybytes(take!(stream))
end
