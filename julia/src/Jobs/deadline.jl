"When to cut a step short: at a `time()`, or once another thread sets `stop`."
struct Deadline
    time::Float64
    stop::Threads.Atomic{Bool}
end

Deadline(time::Real=Inf) = Deadline(time, Threads.Atomic{Bool}(false))

const NO_DEADLINE = Deadline()

has_passed(deadline::Deadline) = deadline.stop[] || (deadline.time < Inf && time() >= deadline.time)

"What is found in the last moment may take this long to be put in its final form."
const FINISHING_SECONDS = 0.25

with_time_to_finish(deadline::Deadline) = Deadline(deadline.time + FINISHING_SECONDS, deadline.stop)
