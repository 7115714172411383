# The work that is charged beyond the fitter's own, in a tape's units. Each was timed once, and only
# their ratios matter.

const EDIT_WORK = 3000
const BALANCING_WORK = 3000
const FEATURE_WORK = 1500
const SHORTENING_STEP_WORK = 4000

normalizing_work(nodes::Int) = 150nodes
writing_work(nodes::Int) = 1000 + 120nodes
pruning_work(constants::Int) = 60constants
screening_work(features::Int, rows::Int, columns::Int) = 500 + features * (4 + rows * (0.12 + 0.02columns))
orthogonalizing_work(rows::Int, columns::Int) = 500 + columns^2 * (8 + 0.15rows)
solving_work(rows::Int, columns::Int) = 3000 + 4rows * columns
pairing_work(features::Int, rows::Int) = features * (80 + 0.2rows)
wave_work(features::Int, rows::Int) = features * (rows + 150)
