"""The kernels that update the weights of a residual model in place.

`rows` and `step_sizes` have the shape (positions, templates): each feature's row of `weights`,
and the relative size of its step.
"""

from seqcore.decode.lattice import get_table_index
from seqcore.runtime.arrays import Indices, Offsets, Scores, Weights
from seqcore.runtime.jit import inline, kernel

_MIN_APPLIED_GRADIENT = 0.001  # skipping smaller gradients keeps the table sparse
_MIN_SQUARED_NORM = 0.01  # below this, the features cannot separate two paths
# These two are in log-odds.
_TIE_BREAKING_MARGIN = 0.2
_MAX_CHANGE_PER_LABEL = 30.0


@kernel
def add_gradient(weights: Weights, rows: Indices, step_sizes: Scores, gradients: Scores) -> None:
    """Apply weights[rows[t, k], j] += step_sizes[t, k] · gradients[t, j]."""
    for t in range(len(rows)):
        for j in range(gradients.shape[1]):
            if abs(gradients[t, j]) > _MIN_APPLIED_GRADIENT:
                for k in range(rows.shape[1]):
                    weights[rows[t, k], j] += step_sizes[t, k] * gradients[t, j]


@kernel
def apply_passive_aggressive_updates(
    weights: Weights,
    rows: Indices,
    step_sizes: Scores,
    base_scores: tuple[Scores, Scores, Scores, Scores, Offsets],
    gold: Indices,
    predicted: Indices,
    temperature: float,
) -> None:
    """For each run of incorrect `predicted` labels, make the smallest update that lets `gold` win.

    `base_scores` has the emission, transition, start and end scores without `weights`, and the
    sentence offsets. `temperature` converts log-odds to scores.
    """
    emissions, transitions, start, end, offsets = base_scores
    for sentence_index in range(len(offsets) - 1):
        first = offsets[sentence_index]
        stop = offsets[sentence_index + 1]
        run_stop = first
        while run_stop < stop:
            run_start = run_stop
            while run_stop < stop and predicted[run_stop] != gold[run_stop]:
                run_stop += 1
            if run_start == run_stop:
                run_stop += 1
                continue

            # loss = score(predicted) − score(gold), over the run and the transitions at its ends
            margin = _compute_margin(weights, rows, gold, predicted, run_start, run_stop)
            loss = -margin
            if run_stop == stop:
                loss += end[predicted[stop - 1]] - end[gold[stop - 1]]
            for t in range(run_start, min(run_stop + 1, stop)):
                loss += emissions[t, predicted[t]] - emissions[t, gold[t]]
                if t == first:
                    loss += start[predicted[t]] - start[gold[t]]
                else:
                    table = transitions[get_table_index(transitions, t)]
                    loss += table[predicted[t - 1], predicted[t]] - table[gold[t - 1], gold[t]]

            # τ = loss / ‖Φ(gold) − Φ(predicted)‖². Features can recur and cancel, so a trial
            # update with τ = 1 measures the squared norm.
            _update_run(weights, rows, step_sizes, gold, predicted, run_start, run_stop, 1.0)
            trial_margin = _compute_margin(weights, rows, gold, predicted, run_start, run_stop)
            squared_norm = trial_margin - margin
            max_change = _MAX_CHANGE_PER_LABEL * temperature * (run_stop - run_start)
            change = min(max(loss, 0.0) + _TIE_BREAKING_MARGIN * temperature, max_change)
            tau = change / squared_norm if squared_norm > _MIN_SQUARED_NORM else 0.0
            _update_run(weights, rows, step_sizes, gold, predicted, run_start, run_stop, tau - 1.0)


@inline
def _compute_margin(
    weights: Weights, rows: Indices, gold: Indices, predicted: Indices, start: int, stop: int
) -> float:
    """Return w · (Φ(gold) − Φ(predicted)) over the positions from `start` to `stop`."""
    margin = 0.0
    for t in range(start, stop):
        for row in rows[t]:
            margin += weights[row, gold[t]] - weights[row, predicted[t]]
    return margin


@inline
def _update_run(
    weights: Weights,
    rows: Indices,
    step_sizes: Scores,
    gold: Indices,
    predicted: Indices,
    start: int,
    stop: int,
    tau: float,
) -> None:
    """Apply w += τ · step size · (Φ(gold) − Φ(predicted)) from `start` to `stop`."""
    for t in range(start, stop):
        for k in range(rows.shape[1]):
            weights[rows[t, k], gold[t]] += tau * step_sizes[t, k]
            weights[rows[t, k], predicted[t]] -= tau * step_sizes[t, k]
