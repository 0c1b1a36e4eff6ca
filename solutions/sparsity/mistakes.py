"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import matplotlib.pyplot as plt
import numpy as np
import sparsity as model


def estimated_risk__half_the_optimism(Phi, y, support, sigma):
    """You add half of the optimism. Fitting noise lowers one error, and also raises the other."""
    return model.estimated_risk(Phi, y, support, sigma / math.sqrt(2))


def estimated_risk__training_error(Phi, y, support, sigma):
    """This is the training error, which always prefers more features. Add the optimism."""
    return model.estimated_risk(Phi, y, support, 0)


def estimated_risk__all_features_charged(Phi, y, support, sigma):
    """You charge for every column of the design. Only those in the support fit any noise."""
    return model.estimated_risk(Phi, y, support, 0) + 2 * sigma**2 * Phi.shape[1] / len(y)


def estimated_risk__excess(Phi, y, support, sigma):
    """You estimate the excess risk. The error on fresh outputs includes their own noise."""
    return model.estimated_risk(Phi, y, support, sigma) - sigma**2


def estimated_risk__cuts_the_full_fit(Phi, y, support, sigma):
    """You fit all the columns and keep some of the coefficients. Fit the support alone."""
    fitted = Phi[:, support] @ (np.linalg.pinv(Phi) @ y)[support]
    return np.mean((y - fitted) ** 2) + 2 * sigma**2 * len(support) / len(y)


def estimated_risk__sigma_not_squared(Phi, y, support, sigma):
    r"""You treat $\sigma$ as the variance of the noise. It is the standard deviation."""
    return model.estimated_risk(Phi, y, support, math.sqrt(sigma))


def _fit(Phi, y, support):
    theta = np.zeros(Phi.shape[1])
    theta[support] = np.linalg.pinv(Phi[:, support]) @ y
    return theta


def best_subset__no_half(Phi, y, lam):
    """You keep features at half their price. The squared error is divided by $2n$."""
    return model.best_subset(Phi, y, lam / 2)


def best_subset__sum(Phi, y, lam):
    """Your features are $n$ times too cheap. The penalty is added to a mean, not to a sum."""
    return model.best_subset(Phi, y, lam / len(y))


def best_subset__greedy(Phi, y, lam):
    """You stop at a subset that no single new feature improves. The best one may be elsewhere."""

    def value(support):
        return np.mean((y - Phi @ _fit(Phi, y, support)) ** 2) / 2 + lam * len(support)

    support = []
    while True:
        larger = [[*support, j] for j in range(Phi.shape[1]) if j not in support]
        best = min([support, *larger], key=value)
        if best == support:
            return _fit(Phi, y, support)
        support = best


def best_subset__thresholds_one_fit(Phi, y, lam):
    """You drop the small coefficients of one full fit. That is right only in orthogonal designs."""
    return model.thresholds(np.linalg.pinv(Phi) @ y, lam)[0]


def _best_of(thetas, Phi, y, lam):
    return min(thetas, key=lambda t: np.mean((y - Phi @ t) ** 2) / 2 + lam * np.count_nonzero(t))


def _masks(Phi):
    return np.array(list(np.ndindex((2,) * Phi.shape[1])), dtype=bool)


def best_subset__no_refit(Phi, y, lam):
    """You set entries of one full fit to 0. The other coefficients change when a feature goes."""
    return _best_of(_masks(Phi) * (np.linalg.pinv(Phi) @ y), Phi, y, lam)


def best_subset__never_all(Phi, y, lam):
    """You never try the support that holds every feature. Check where your loop stops."""
    return _best_of((_fit(Phi, y, mask) for mask in _masks(Phi)[:-1]), Phi, y, lam)


def best_subset__never_empty(Phi, y, lam):
    """You never try the empty support, which wins when the price is high."""
    return _best_of((_fit(Phi, y, mask) for mask in _masks(Phi)[1:]), Phi, y, lam)


def thresholds__same_level(z, lam):
    r"""Your hard threshold is at $\lambda$. Compare the costs of keeping and of dropping."""
    return z * (np.abs(z) > lam), model.thresholds(z, lam)[1]


def thresholds__no_half(z, lam):
    """Your hard threshold is too low. The squared error has a factor $1/2$."""
    return model.thresholds(z, lam / 2)[0], model.thresholds(z, lam)[1]


def thresholds__loses_sign(z, lam):
    """Your soft thresholding is never negative. A negative value should keep its sign."""
    hard, soft = model.thresholds(z, lam)
    return hard, np.abs(soft)


def thresholds__soft_after_hard(z, lam):
    """Your soft thresholding is 0 wherever the hard one is. Each starts from $z$ itself."""
    hard, _ = model.thresholds(z, lam)
    return hard, model.thresholds(hard, lam)[1]


def thresholds__drops_negatives(z, lam):
    """Your hard thresholding drops every negative value. It is the size that counts."""
    hard, soft = model.thresholds(z, lam)
    return np.maximum(hard, 0), soft


def null_selection__one_tail(n, d, sigma, lam):
    """Both results are half of what they should be. A large negative value is kept too."""
    return np.array(model.null_selection(n, d, sigma, lam)) / 2


def null_selection__typical_size(n, d, sigma, lam):
    """You give each kept feature the average cost. Those that are kept are the largest ones."""
    kept, _ = model.null_selection(n, d, sigma, lam)
    return kept, kept * sigma**2 / n


def null_selection__low_threshold(n, d, sigma, lam):
    """Your threshold belongs to half the penalty. Check it against exercise 3."""
    return model.null_selection(n, d, sigma, lam / 2)


def null_selection__one_tail_in_risk(n, d, sigma, lam):
    """Your risk has the term with the density for one tail only. Both tails give one."""
    kept, risk = model.null_selection(n, d, sigma, lam)
    return kept, (risk + kept * sigma**2 / n) / 2


def null_selection__threshold_at_penalty(n, d, sigma, lam):
    r"""You keep a feature whose size is above $\lambda$. Find the hard threshold again."""
    return model.null_selection(n, d, sigma, lam**2 / 2)


def _gap(Phi, y, lam, theta, scale):
    n, r = len(y), y - Phi @ theta
    u = r * scale(r @ Phi / n)
    return r @ r / (2 * n) + lam * np.abs(theta).sum() - (u @ y - u @ u / 2) / n


def duality_gap__unscaled(Phi, y, lam, theta):
    """You use the residual even where it breaks the constraint. It then gives no lower bound."""
    return _gap(Phi, y, lam, theta, lambda pull: 1)


def duality_gap__scales_up(Phi, y, lam, theta):
    """You stretch a residual that already meets the constraint. The factor is at most 1."""
    return _gap(Phi, y, lam, theta, lambda pull: lam / (np.abs(pull).max() or lam))


def duality_gap__signed_maximum(Phi, y, lam, theta):
    """You overlook large negative correlations. The constraint is on their absolute values."""
    return _gap(Phi, y, lam, theta, lambda pull: lam / max(lam, pull.max()))


def duality_gap__missing_n(Phi, y, lam, theta):
    r"""You hold the correlations under $\lambda$. The constraint allows $n$ times as much."""
    return _gap(Phi, y, lam, theta, lambda pull: lam / max(lam, len(y) * np.abs(pull).max()))


def lasso__no_half(Phi, y, lam):
    """You solve the problem with half the penalty. The squared error is divided by $2n$."""
    return model.lasso(Phi, y, lam / 2)


def lasso__penalty_doubled(Phi, y, lam):
    """You solve the problem with twice the penalty. The $1/2$ cancels when you differentiate."""
    return model.lasso(Phi, y, 2 * lam)


def lasso__orthogonal_formula(Phi, y, lam):
    """You threshold the least-squares solution. That is the lasso only in an orthogonal design."""
    return model.thresholds(np.linalg.pinv(Phi) @ y, lam)[1]


def lasso__hundred_sweeps(Phi, y, lam):
    """You stop before you have converged. Let the duality gap decide when to stop."""
    theta, squares = np.zeros(Phi.shape[1]), np.sum(Phi**2, axis=0)
    for j in np.tile(np.flatnonzero(squares), 100):
        pull = Phi[:, j] @ (y - Phi @ theta) + squares[j] * theta[j]
        theta[j] = math.copysign(max(abs(pull) - len(y) * lam, 0), pull) / squares[j]
    return theta


def _draw(Phi, y, lams, change=np.asarray):
    plt.semilogx(lams, [change(model.lasso(Phi, y, lam)) for lam in lams])
    plt.gca().set(xlabel="penalty", ylabel="coefficient")


def plot_path__even_grid(Phi, y, count):
    """Your penalties have equal differences. On a logarithmic scale they need equal ratios."""
    _draw(Phi, y, np.abs(y @ Phi).max() / len(y) * np.linspace(0.01, 1, count))


def plot_path__missing_n(Phi, y, count):
    """Your penalties are $n$ times too large, so the lasso is 0 well before the last one."""
    _draw(Phi, y, np.abs(y @ Phi).max() * np.geomspace(0.01, 1, count))


def plot_path__sizes(Phi, y, count):
    """You plot the sizes of the coefficients. The path keeps their signs."""
    _draw(Phi, y, np.abs(y @ Phi).max() / len(y) * np.geomspace(0.01, 1, count), np.abs)


def plot_path__signed_maximum(Phi, y, count):
    """Your largest penalty overlooks negative correlations. It is their size that counts."""
    _draw(Phi, y, abs((y @ Phi).max()) / len(y) * np.geomspace(0.01, 1, count))


def safe_penalty__halved(Phi, sigma, delta):
    r"""You return the level that the correlations stay under. That level is only $\lambda / 2$."""
    return model.safe_penalty(Phi, sigma, delta) / 2


def safe_penalty__one_tail(Phi, sigma, delta):
    """You bound one tail of each correlation. A large negative one breaks the condition too."""
    return model.safe_penalty(Phi, sigma, 2 * delta)


def safe_penalty__no_union_bound(Phi, sigma, delta):
    r"""You allow each feature to fail with probability $\delta$. All $d$ have to share it."""
    return model.safe_penalty(Phi, sigma, Phi.shape[1] * delta)


def safe_penalty__assumes_standardised(Phi, sigma, delta):
    """You assume that each column has squared norm $n$. A longer column picks up more noise."""
    return model.safe_penalty(np.ones_like(Phi), sigma, delta)


def safe_penalty__longest_row(Phi, sigma, delta):
    """You use the longest row of the design. A correlation with the noise belongs to a column."""
    lengths = [np.linalg.norm(Phi, axis=axis).max() for axis in (0, 1)]
    return model.safe_penalty(Phi, sigma, delta) * lengths[1] / lengths[0]


def safe_penalty__average_column(Phi, sigma, delta):
    """You use the average length of the columns. The bound must hold for the longest."""
    lengths = np.linalg.norm(Phi, axis=0)
    return model.safe_penalty(Phi, sigma, delta) * lengths.mean() / lengths.max()


def sparse_learner__constant_penalty(Phi, y, sigma):
    """Your error falls too slowly as $n$ grows. If you use a penalty, it has to shrink with $n$."""
    return model.lasso(Phi, y, 0.7 * sigma)


def sparse_learner__cautious_penalty(Phi, y, sigma):
    """Your error falls at about the right rate, but is too large. Is the shrinkage too strong?"""
    return model.lasso(Phi, y, model.safe_penalty(Phi, sigma, 0.05))


def sparse_learner__three_features(Phi, y, sigma):
    """You keep a fixed number of features. Let the data and the noise level decide how many."""
    support = []
    for _ in range(3):
        residual = y - Phi @ _fit(Phi, y, support)
        support.append(int(np.argmax(np.abs(residual @ Phi))))
    return _fit(Phi, y, support)


def _forward(Phi, y, threshold, most):
    support = []
    while len(support) < most:
        scores = np.abs((y - Phi @ _fit(Phi, y, support)) @ Phi) / np.linalg.norm(Phi, axis=0)
        if scores.max() < threshold:
            break
        support.append(int(np.argmax(scores)))
    return _fit(Phi, y, support)


def sparse_learner__at_most_ten(Phi, y, sigma):
    """You miss entries when there are many. Does your method limit how many it can select?"""
    return _forward(Phi, y, sigma * math.sqrt(3 * math.log(Phi.shape[1])), 10)


def sparse_learner__three_sigma(Phi, y, sigma):
    """You fit noise when $d$ is large. Among thousands of features, some look useful by chance."""
    return _forward(Phi, y, 3 * sigma, len(y) // 2)


def sparse_learner__no_log_d(Phi, y, sigma):
    """You fit noise when $d$ is large. The largest of $d$ chance correlations grows with $d$."""
    chosen = model.lasso(Phi, y, 2 * sigma / math.sqrt(len(y)))
    return _fit(Phi, y, np.flatnonzero(chosen))


def sparse_learner__small_penalty(Phi, y, sigma):
    """Your penalty lets noise in when $d$ is large. It has to beat all $d$ chance correlations."""
    return model.lasso(Phi, y, sigma / math.sqrt(len(y)))


def sparse_learner__large_coefficients_only(Phi, y, sigma):
    r"""You miss small coefficients. With many observations, one far below $\sigma$ stands out."""
    return _fit(Phi, y, np.flatnonzero(np.abs(model.sparse_learner(Phi, y, sigma)) > 2 * sigma))


def sparse_learner__least_squares(Phi, y, sigma):
    """Your error is like that of least squares on all the features. Use that most are useless."""
    return np.linalg.lstsq(Phi, y, rcond=None)[0]
