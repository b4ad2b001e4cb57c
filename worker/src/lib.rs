//! Takes leases, runs solvers on its threads and sends outcomes.
