"""Right answers, written differently from the model."""

import numpy as np


def _costs(row, loss):
    return [sum(row[y] * loss[y][z] for y in range(len(row))) for z in range(len(loss[0]))]


def empirical_risk__loops(y, z, kind):
    loss = {
        "zero_one": lambda a, b: 0 if a == b else 1,
        "square": lambda a, b: (a - b) * (a - b),
        "absolute": lambda a, b: max(a - b, b - a),
        "hamming": lambda a, b: sum(int(u != v) for u, v in zip(a, b, strict=True)),
    }[kind]
    return sum(map(loss, y, z)) / len(y)


def conditional_risk__loops(joint, loss):
    return [[cost / sum(row) for cost in _costs(row, loss)] for row in joint.tolist()]


def bayes_predictor__last_tie(joint, loss):
    actions = []
    for row in joint.tolist():
        costs = _costs([p / sum(row) for p in row], loss)
        actions.append(max(z for z, cost in enumerate(costs) if cost == min(costs)))
    return actions


def bayes_predictor__einsum(joint, loss):
    return tuple(np.argmax(-np.einsum("xy,yz->zx", joint, loss), axis=0).astype(float))


def bayes_risk__loops(joint, loss):
    return sum(sum(row) * min(_costs([p / sum(row) for p in row], loss)) for row in joint.tolist())


def bayes_risk__risk_of_the_predictor(joint, loss):
    return np.sum(joint * loss[:, (joint @ loss).argmin(axis=1)].T)


def excess_risk__difference(marginal, eta, predictor):
    risk = sum(p * (1 - e if z else e) for p, e, z in zip(marginal, eta, predictor, strict=True))
    return risk - marginal @ np.minimum(eta, 1 - eta)


def regression_predictor__middle_of_the_minimisers(joint, values, kind):
    predictions = []
    for row in joint:
        if kind == "square":
            predictions.append(np.average(values, weights=row))
        else:
            risks = np.array([row @ np.abs(values - z) for z in values])
            predictions.append(values[risks == risks.min()].mean())
    return predictions


def hamming_predictor__ties_to_one(joint, tags):
    return [[bool(row[tag == 1].sum() >= row[tag == 0].sum()) for tag in tags.T] for row in joint]


def matching_risk__loops(joint, loss):
    outputs = range(len(loss))
    return sum(
        row[y] * row[z] / sum(row) * loss[y][z]
        for row in joint.tolist()
        for y in outputs
        for z in outputs
    )


def holdout_estimates__one_pair_at_a_time(joint, loss, predictor, n, reps, rng):
    marginal = joint.sum(axis=1)
    estimates = []
    for _ in range(reps):
        total = 0.0
        for _ in range(n):
            x = rng.choice(len(joint), p=marginal)
            y = rng.choice(joint.shape[1], p=joint[x] / marginal[x])
            total += loss[y, predictor[x]] / n
        estimates.append(total)
    return estimates


def holdout_estimates__counts_from_a_child_generator(joint, loss, predictor, n, reps, rng):
    counts = rng.spawn(1)[0].multinomial(n, joint.T.ravel(), size=reps)
    return counts @ loss[:, predictor].ravel() / n
