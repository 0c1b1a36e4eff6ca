"""Wrong answers that students give. Each docstring is what the student reads."""

import numpy as np
import surrogates as model


def surrogate_loss__overflow(name, y, z):
    """Your logistic loss overflows on a very wrong score: exp is infinite before log sees it."""
    return np.log(1 + np.exp(-y * z)) if name == "logistic" else model.surrogate_loss(name, y, z)


def surrogate_loss__base_two(name, y, z):
    """Your logistic loss is in bits. Here the logarithm is the natural one."""
    return model.surrogate_loss(name, y, z) / (np.log(2) if name == "logistic" else 1)


def surrogate_loss__negative_hinge(name, y, z):
    """Your hinge loss goes negative. A large margin earns no reward."""
    return 1 - y * z if name == "hinge" else model.surrogate_loss(name, y, z)


def surrogate_loss__mean(name, y, z):
    """You return the empirical risk. This exercise asks for one loss for each point."""
    return np.mean(model.surrogate_loss(name, y, z))


def surrogate_loss__squared_hinge(name, y, z):
    """Your square loss is 0 for margins above 1. It also punishes a score for being too right."""
    if name == "square":
        return model.surrogate_loss("hinge", y, z) ** 2
    return model.surrogate_loss(name, y, z)


def surrogate_loss__logistic_mirrored(name, y, z):
    """Your logistic loss grows with the margin. It should be large for a wrong score."""
    return model.surrogate_loss(name, -y if name == "logistic" else y, z)


def optimal_score__exponential_as_logistic(name, eta):
    """Your exponential and logistic scores are equal. Solve $C'(z) = 0$ for each one separately."""
    return model.optimal_score("logistic" if name == "exponential" else name, eta)


def optimal_score__labels_zero_one(name, eta):
    """Your scores for the hinge and square losses suit labels 0 and 1. Here they are -1 and 1."""
    score = model.optimal_score(name, eta)
    return (score + 1) / 2 if name in ("hinge", "square") else score


def optimal_score__hinge_as_square(name, eta):
    r"""Your hinge score varies smoothly with $\eta$. Where is a piecewise linear function least?"""
    return model.optimal_score("square" if name == "hinge" else name, eta)


def optimal_score__hinge_label_zero(name, eta):
    r"""Your hinge score is 0 where $\eta < 1/2$. The other label is -1 here, and not 0."""
    return max(model.optimal_score(name, eta), 0 if name == "hinge" else -np.inf)


def optimal_score__no_logarithm(name, eta):
    """For the exponential loss you return $e^z$, and not the score $z$ itself."""
    score = model.optimal_score(name, eta)
    return np.exp(score) if name == "exponential" else score


def relu_network__relu_on_output(weights, biases, X):
    """Your scores are never negative, so the network could never predict the label -1."""
    return np.maximum(model.relu_network(weights, biases, X), 0)


def relu_network__column(weights, biases, X):
    """You return a column. Multiplied by a vector of labels, it would broadcast to a square."""
    return model.relu_network(weights, biases, X)[:, None]


def relu_network__bias_after_relu(weights, biases, X):
    """You add the bias after the ReLU, so it cannot move the point where a unit switches on."""
    for W, b in zip(weights[:-1], biases[:-1], strict=True):
        X = np.maximum(X @ W.T, 0) + b
    return X @ weights[-1][0] + biases[-1]


def relu_network__no_last_bias(weights, biases, X):
    """You leave out the last layer's bias."""
    return model.relu_network(weights, biases, X) - biases[-1]


def relu_network__no_relu(weights, biases, X):
    """Your hidden layers have no ReLU, so the whole network is a linear predictor."""
    for W, b in zip(weights, biases, strict=True):
        X = X @ W.T + b
    return X[:, 0]


def risk_terms__empirical_best(empirical, risks, chosen, bayes_risk):
    """Your comparison parameter depends on the sample. The best in the class does not."""
    best = np.argmin(empirical)
    return -np.diff([risks[chosen], empirical[chosen], empirical[best], risks[best], bayes_risk])


def risk_terms__absolute(empirical, risks, chosen, bayes_risk):
    """You drop the signs, so the terms no longer add up to the excess risk."""
    return np.abs(model.risk_terms(empirical, risks, chosen, bayes_risk))


def risk_terms__assumes_erm(empirical, risks, chosen, bayes_risk):
    """You assume that the algorithm found the empirical minimiser. It may not have."""
    return model.risk_terms(empirical, risks, np.argmin(empirical), bayes_risk)


def risk_terms__optimisation_from_erm(empirical, risks, chosen, bayes_risk):
    r"""Your optimisation term starts at the least empirical risk, and not at that of $\theta'$."""
    first, _, third, fourth = model.risk_terms(empirical, risks, chosen, bayes_risk)
    return first, empirical[chosen] - empirical.min(), third, fourth


def risk_terms__concentration_reversed(empirical, risks, chosen, bayes_risk):
    """Your third term has the wrong sign, so the terms do not add up to the excess risk."""
    return np.multiply(model.risk_terms(empirical, risks, chosen, bayes_risk), [1, 1, -1, 1])


def gradient_descent__in_place(gradient, start, step_size, steps):
    """Every row of your path is the last point: you store one array and keep changing it."""
    theta, path = start, [start]
    for _ in range(steps):
        theta -= step_size * gradient(theta)
        path.append(theta)
    return np.array(path)


def gradient_descent__uphill(gradient, start, step_size, steps):
    """Your path climbs. The gradient points the way in which F grows fastest."""
    return model.gradient_descent(gradient, start, -step_size, steps)


def gradient_descent__no_start(gradient, start, step_size, steps):
    """Your path is one row short: it leaves out the point where it began."""
    return model.gradient_descent(gradient, start, step_size, steps)[1:]


def gradient_descent__stops_early(gradient, start, step_size, steps):
    """Your path stops moving once the gradient is small. Here every update must be made."""
    path = [start]
    for _ in range(steps):
        slope = gradient(path[-1])
        path.append(path[-1] - step_size * slope * (np.linalg.norm(slope) > 1e-8))
    return np.array(path)


def gradient_descent__gradient_once(gradient, start, step_size, steps):
    """Every step uses the gradient at the start. It changes as the point moves."""
    slope = gradient(start)
    return model.gradient_descent(lambda _: slope, start, step_size, steps)


def gradient_descent__gradient_at_zero(gradient, start, step_size, steps):
    """Every step uses the gradient at 0. Do you read a row of the path before it is filled?"""
    return model.gradient_descent(lambda theta: gradient(0 * theta), start, step_size, steps)


def squares_gradient__sum(derivative, u, v, X, y):
    """Your gradient grows with the number of points. The empirical risk is a mean."""
    return len(y) * np.array(model.squares_gradient(derivative, u, v, X, y))


def squares_gradient__sign_of_v(derivative, u, v, X, y):
    """Your gradient in v points the wrong way. What happens to w as v grows?"""
    in_u, in_v = model.squares_gradient(derivative, u, v, X, y)
    return in_u, -in_v


def squares_gradient__no_chain_rule(derivative, u, v, X, y):
    """You stop at the gradient in w. How fast does w change with u, and with v?"""
    in_w = derivative(y, X @ (u**2 - v**2)) @ X / len(y)
    return in_w, -in_w


def squares_gradient__arguments_swapped(derivative, u, v, X, y):
    """You give `derivative` the score first. Its first argument is the label."""
    return model.squares_gradient(lambda y, z: derivative(z, y), u, v, X, y)


def kmeans_step__empty_to_origin(X, centres):
    """A centre that gets no point jumps to the origin. It should not move."""
    owner = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    members = owner == np.arange(len(centres))[:, None]
    return members @ X / np.maximum(members.sum(axis=1, keepdims=True), 1)


def kmeans_step__empty_is_nan(X, centres):
    """A centre that gets no point becomes NaN, the mean of nothing. It should not move."""
    owner = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    return [X[owner == j].mean(axis=0) for j in range(len(centres))]


def kmeans_step__manhattan(X, centres):
    """You add up absolute differences to find the nearest centre. The loss is Euclidean."""
    owner = np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)
    return [X[owner == j].mean(axis=0) if j in owner else c for j, c in enumerate(centres)]


def kmeans_step__moves_in_turn(X, centres):
    """You assign the points again after each centre moves. One step assigns them all once."""
    moved = centres.copy()
    for j in range(len(moved)):
        moved[j] = model.kmeans_step(X, moved)[j]
    return moved


def kmeans_step__mean_of_all_entries(X, centres):
    """You average all the coordinates of a group together. Each has a mean of its own."""
    owner = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    moved = centres.copy()
    for j in np.unique(owner):
        moved[j] = X[owner == j].mean()
    return moved


def pca_projection__centred(X, k):
    """You centre the data, as np.cov does. These subspaces pass through 0, not through the mean."""
    return model.pca_projection(X - X.mean(axis=0), k)


def pca_projection__smallest(X, k):
    """You keep the directions in which the data vary least. Check the order of the eigenvalues."""
    basis = np.linalg.eigh(X.T @ X)[1][:, :k]
    return basis @ basis.T


def pca_projection__rows(X, k):
    """You take rows of the matrix of eigenvectors. Check how eigh lays them out."""
    basis = np.linalg.eigh(X.T @ X)[1][-k:]
    return basis.T @ basis


def pca_projection__columns_of_svd(X, k):
    """You take columns of the last factor of the SVD. numpy gives the directions as its rows."""
    basis = np.linalg.svd(X)[2][:, :k]
    return basis @ basis.T


def fit_logistic__half_penalty(X, y, lam):
    """Your penalty is half as strong as the one in F. Differentiate it again."""
    return model.fit_logistic(X, y, lam / 2)


def fit_logistic__summed_loss(X, y, lam):
    """You weigh the penalty against the sum of the losses. F uses their mean."""
    return model.fit_logistic(X, y, lam / len(y))


def fit_logistic__ten_steps(X, y, lam):
    """You stop after ten steps, short of the minimum. Go on until the gradient is small."""
    beta = np.linalg.norm(X, 2) ** 2 / (4 * len(y)) + 2 * lam
    theta = np.zeros(X.shape[1])
    for _ in range(10):
        slopes = -y * np.exp(-np.logaddexp(0, y * (X @ theta)))
        theta -= (slopes @ X / len(y) + 2 * lam * theta) / beta
    return theta


def fit_logistic__labels_zero_one(X, y, lam):
    """Your gradient is the formula for labels 0 and 1. Here the labels are -1 and 1."""
    beta = np.linalg.norm(X, 2) ** 2 / (4 * len(y)) + 2 * lam
    theta = np.zeros(X.shape[1])
    for _ in range(20000):
        gradient = (np.exp(-np.logaddexp(0, -X @ theta)) - y) @ X / len(y) + 2 * lam * theta
        if np.linalg.norm(gradient) <= 1e-5:
            break
        theta -= gradient / beta
    return theta
