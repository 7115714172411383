"A fault in what the user supplied. `argument` names the option or hook to correct."
struct InputError <: Exception
    argument::String
    message::String
end

Base.showerror(io::IO, error::InputError) = print(io, error.argument, ": ", error.message)
