"""Wrong answers. A student whose answer behaves like one of them reads its docstring."""

import math

import matplotlib.pyplot as plt
import numpy as np
import optimisation as model


def curvatures__halved(Phi, lam):
    """Both values are half of what they should be. The objective has no $1/2$ in front."""
    return np.array(model.curvatures(Phi, lam)) / 2


def curvatures__penalty_once(Phi, lam):
    r"""The penalty counts half as much as it should. Differentiate $\lambda \theta^2$ twice."""
    return model.curvatures(Phi, lam / 2)


def curvatures__missing_n(Phi, lam):
    """Your Hessian belongs to the sum of the squared errors, and the objective has their mean."""
    return model.curvatures(Phi * math.sqrt(len(Phi)), lam)


def curvatures__too_few_eigenvalues(Phi, lam):
    r"""When $d > n$ you miss the flat directions: $\Phi$ has only $n$ singular values."""
    singular = np.linalg.svd(Phi, compute_uv=False)
    return 2 * (singular[[-1, 0]] ** 2 / len(Phi) + lam)


def curvatures__singular_values_not_squared(Phi, lam):
    r"""You use the singular values of $\Phi$ as they are. The Hessian has their squares."""
    singular = np.sqrt(np.abs(np.linalg.eigvalsh(Phi.T @ Phi)))
    return 2 * (singular[[0, -1]] / len(Phi) + lam)


def curvatures__added_everywhere(Phi, lam):
    """You add the penalty to every entry of the Hessian, and not to its diagonal alone."""
    return np.linalg.eigvalsh(2 * (Phi.T @ Phi / len(Phi) + lam))[[0, -1]]


def quadratic_gaps__no_half(H, error, step_size, times):
    """Your gaps are twice too large. Look at the factor in front of the quadratic form."""
    return 2 * model.quadratic_gaps(H, error, step_size, times)


def quadratic_gaps__factor_not_squared(H, error, step_size, times):
    """You shrink the gap by the factor that shrinks the error. The gap is quadratic in it."""
    h, Q = np.linalg.eigh(H)
    return [np.sum(h * (error @ Q) ** 2 * (1 - step_size * h) ** t) / 2 for t in times]


def quadratic_gaps__rows_for_columns(H, error, step_size, times):
    """You rotate the error the wrong way. The eigenvectors are the columns of their matrix."""
    h, Q = np.linalg.eigh(H)
    return model.quadratic_gaps(np.diag(h), Q @ error, step_size, times)


def quadratic_gaps__one_step_late(H, error, step_size, times):
    """You take one step too many. At time 0 nothing has moved yet."""
    return model.quadratic_gaps(H, error, step_size, times + 1)


def quadratic_gaps__power_of_entries(H, error, step_size, times):
    """You raise each entry of the matrix to the power $t$. `**` is not a power of a matrix."""
    errors = [(np.eye(len(H)) - step_size * H) ** t @ error for t in times]
    return [each @ H @ each / 2 for each in errors]


def quadratic_gaps__not_rotated(H, error, step_size, times):
    """You pair the eigenvalues with the error's own coordinates. It needs the same basis."""
    return model.quadratic_gaps(np.diag(np.linalg.eigvalsh(H)), error, step_size, times)


def quadratic_gaps__sorted(H, error, step_size, times):
    """Your gaps are in increasing order of time. Keep the order of `times`."""
    return model.quadratic_gaps(H, error, step_size, np.sort(times))


def best_step__one_over_l(mu, L, epsilon):
    """The step $1/L$ is safe, but not the best. A longer one may overshoot and still gain."""
    return 1 / L, math.ceil(math.log(epsilon) / math.log(1 - mu / L))


def best_step__rounds_down(mu, L, epsilon):
    """You are one step short, so the accuracy has not been reached yet. Check how you round."""
    step_size, steps = model.best_step(mu, L, epsilon)
    return step_size, steps - 1


def best_step__counts_for_the_gap(mu, L, epsilon):
    """You count the steps that shrink the squared distance. The target is on the distance."""
    return model.best_step(mu, L, math.sqrt(epsilon))


def best_step__rate_of_another_step(mu, L, epsilon):
    """Your step is right, but you count with the rate that belongs to the step $1/L$."""
    return 2 / (mu + L), best_step__one_over_l(mu, L, epsilon)[1]


def worst_gap__theorem(L, distance, t):
    """This is the theorem's upper bound. No quadratic reaches it: maximise the exact gap."""
    return L * distance**2 / (2 * t)


def worst_gap__limit(L, distance, t):
    """This is the approximation for large $t$. Keep the exact power, without an exponential."""
    return L * distance**2 / (4 * math.e * t)


def worst_gap__factor_not_squared(L, distance, t):
    """You maximise the gap after half as many steps. The gap is quadratic in the error."""
    return model.worst_gap(L, distance, t / 2)


def worst_gap__approximate_curvature(L, distance, t):
    """Your curvature is the worst one only for large $t$. Maximise the exact power."""
    return L * distance**2 / (4 * t) * (1 - 1 / (2 * t)) ** (2 * t)


def _momentum(gradient, start, L, steps, weight, look_ahead=True):
    thetas, etas = [start], [start]
    for t in range(steps):
        thetas.append(etas[-1] - gradient(etas[-1] if look_ahead else thetas[-1]) / L)
        etas.append(thetas[-1] + weight(t) * (thetas[-1] - thetas[-2]))
    return thetas, etas


def nesterov__no_momentum(gradient, start, L, steps):
    """Your path is that of plain gradient descent. Is the previous point overwritten too early?"""
    return _momentum(gradient, start, L, steps, lambda t: 0)[0]


def nesterov__counts_from_one(gradient, start, L, steps):
    """Your momentum is one step ahead of its schedule. The first update has $t = 0$."""
    return _momentum(gradient, start, L, steps, lambda t: (t + 1) / (t + 4))[0]


def nesterov__gradient_at_theta(gradient, start, L, steps):
    r"""You take the gradient at $\theta_t$. The method takes it at the point that runs ahead."""
    return _momentum(gradient, start, L, steps, lambda t: t / (t + 3), look_ahead=False)[0]


def nesterov__returns_eta(gradient, start, L, steps):
    r"""You return the points $\eta_t$. The theorem is about the other sequence."""
    return _momentum(gradient, start, L, steps, lambda t: t / (t + 3))[1]


def nesterov__momentum_from_eta(gradient, start, L, steps):
    r"""Your momentum is the move from $\eta_t$. It should be the move from $\theta_t$."""
    path = [start]
    ahead = start
    for t in range(steps):
        path.append(ahead - gradient(ahead) / L)
        ahead = path[-1] + t / (t + 3) * (path[-1] - ahead)
    return path


def nesterov__steps_from_theta(gradient, start, L, steps):
    r"""You take the gradient at $\eta_t$, but step from $\theta_t$. The step starts ahead too."""
    path = [start]
    ahead = start
    for t in range(steps):
        path.append(path[-1] - gradient(ahead) / L)
        ahead = path[-1] + t / (t + 3) * (path[-1] - path[-2])
    return path


def _redraw(change, *arguments):
    """Draw the right plot, and replace the heights of its first two lines, which are the gaps."""
    model.plot_convergence(*arguments)
    for line in plt.gca().lines[:2]:
        line.set_ydata(change(line.get_ydata()))


def plot_convergence__objective(Phi, y, lam, steps):
    """You plot the objective, which levels off at its minimum. The bounds are on the gap."""
    n, d = Phi.shape
    best = np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(d), Phi.T @ y)
    least = np.mean((y - Phi @ best) ** 2) + lam * best @ best
    _redraw(lambda gaps: gaps + least, Phi, y, lam, steps)


def plot_convergence__no_half(Phi, y, lam, steps):
    """Both gaps are twice too large. Look at the factor in front of the quadratic form."""
    _redraw(lambda gaps: 2 * gaps, Phi, y, lam, steps)


def plot_convergence__linear_steps(Phi, y, lam, steps):
    """Your horizontal axis is linear. A power of $t$ is straight only if both are logarithmic."""
    model.plot_convergence(Phi, y, lam, steps)
    plt.xscale("linear")


def plot_convergence__swapped_labels(Phi, y, lam, steps):
    """Your curves are right, but the legend gives each method's gap the other's name."""
    model.plot_convergence(Phi, y, lam, steps)
    plt.legend(["Nesterov", "GD", "GD bound", "Nesterov bound"])


def _path(gradient, start, steps, step_size, project):
    path = [start]
    for _ in range(steps):
        path.append(project(path[-1] - step_size * gradient(path[-1])))
    return np.array(path)


def _ball(radius):
    return lambda v: v * radius / max(radius, np.linalg.norm(v))


def averaged_sgd__shifted(gradient, start, steps, step_size, radius):
    r"""You average $\theta_1$ to $\theta_T$. The mean includes the start, and not the end."""
    return _path(gradient, start, steps, step_size, _ball(radius))[1:].mean(axis=0)


def averaged_sgd__one_too_many(gradient, start, steps, step_size, radius):
    r"""You average $T + 1$ points. The last one, $\theta_T$, is no part of the mean."""
    return _path(gradient, start, steps, step_size, _ball(radius)).mean(axis=0)


def averaged_sgd__last_point(gradient, start, steps, step_size, radius):
    """You return the last point, which is as noisy as the last steps. Return the average."""
    return _path(gradient, start, steps, step_size, _ball(radius))[-1]


def averaged_sgd__no_projection(gradient, start, steps, step_size, radius):
    """Your points leave the ball. Each step goes on from the projected point."""
    return _path(gradient, start, steps, step_size, lambda v: v)[:-1].mean(axis=0)


def averaged_sgd__clips(gradient, start, steps, step_size, radius):
    """You clip each coordinate, which projects on a cube. The constraint is on the norm."""
    return _path(gradient, start, steps, step_size, lambda v: v.clip(-radius, radius))[:-1].mean(0)


def averaged_sgd__always_on_sphere(gradient, start, steps, step_size, radius):
    """You move every point to the sphere. A point inside the ball is its own projection."""

    def project(v):
        return v * radius / (np.linalg.norm(v) or 1)

    return _path(gradient, start, steps, step_size, project)[:-1].mean(axis=0)


def averaged_sgd__projects_the_average(gradient, start, steps, step_size, radius):
    """You project only the average. Each step goes on from the projected point."""
    return _ball(radius)(averaged_sgd__no_projection(gradient, start, steps, step_size, radius))


def averaged_sgd__steps_from_outside(gradient, start, steps, step_size, radius):
    """You project the points that you average, but go on from the unprojected ones."""
    project = _ball(radius)
    path = _path(lambda v: gradient(project(v)), start, steps, step_size, lambda v: v)
    return np.mean([project(v) for v in path[:-1]], axis=0)


def averaged_sgd__unit_ball(gradient, start, steps, step_size, radius):
    """You scale a point that has left the ball to norm 1, whatever the radius is."""

    def project(v):
        return v / np.linalg.norm(v) if np.linalg.norm(v) > radius else v

    return _path(gradient, start, steps, step_size, project)[:-1].mean(axis=0)


def _pass(X, y, step_size, radius, threshold):
    rows = iter(X * y[:, None])

    def gradient(theta):
        row = next(rows)
        return -row if row @ theta <= threshold else 0 * row

    return model.averaged_sgd(gradient, np.zeros(X.shape[1]), len(y), step_size, radius)


def hinge_pass__perceptron(X, y, step_size, radius):
    """You move only on a misclassified example. The hinge loss also charges for a small margin."""
    return _pass(X, y, step_size, radius, 0)


def hinge_pass__always_moves(X, y, step_size, radius):
    """You move on every example. Where the loss is flat, its gradient is zero."""
    return _pass(X, y, step_size, radius, math.inf)


def hinge_pass__full_gradient(X, y, step_size, radius):
    """Each of your steps uses all the examples. That minimises the empirical risk instead."""
    signed = X * y[:, None]

    def gradient(theta):
        return -(signed.T @ (signed @ theta < 1)) / len(y)

    return model.averaged_sgd(gradient, np.zeros(X.shape[1]), len(y), step_size, radius)


def _hinge_path(X, y, step_size, radius):
    rows = iter(X * y[:, None])

    def gradient(theta):
        row = next(rows)
        return -row * (row @ theta < 1)

    return _path(gradient, np.zeros(X.shape[1]), len(y), step_size, _ball(radius))


def hinge_pass__shifted(X, y, step_size, radius):
    r"""You average $\theta_1$ to $\theta_n$. The mean includes the start, and not the end."""
    return _hinge_path(X, y, step_size, radius)[1:].mean(axis=0)


def hinge_pass__last_point(X, y, step_size, radius):
    """You return the last point, which is as noisy as the last steps. Return the average."""
    return _hinge_path(X, y, step_size, radius)[-1]


def hinge_pass__no_projection(X, y, step_size, radius):
    """Your points leave the ball. Each step goes on from the projected point."""
    return model.hinge_pass(X, y, step_size, 1e100)


def hinge_pass__uphill(X, y, step_size, radius):
    """Your steps raise the loss. Check the sign of your subgradient."""
    return model.hinge_pass(X, y, -step_size, radius)


def hinge_pass__counts_only_moves(X, y, step_size, radius):
    """You add a point to the total only when its example is inside the margin. All count."""
    points = _hinge_path(X, y, step_size, radius)[:-1]
    return (y * np.sum(X * points, axis=1) < 1) @ points / len(y)


def _risks(sample, excess_risk, n, radius, reps, step_size):
    return [excess_risk(model.hinge_pass(*sample(n), step_size, radius)) for _ in range(reps)]


def sgd_excess_risks__constant_step(sample, excess_risk, n, radius, bound, reps):
    """Your excess risk falls too slowly at large $n$. Check how your step size depends on $n$."""
    return _risks(sample, excess_risk, n, radius, reps, radius / (3 * bound))


def sgd_excess_risks__one_over_n(sample, excess_risk, n, radius, bound, reps):
    """Your step size is too small to reach the minimiser. Balance both terms of the bound."""
    return _risks(sample, excess_risk, n, radius, reps, radius / (bound * n))


def sgd_excess_risks__no_constants(sample, excess_risk, n, radius, bound, reps):
    """Your step size is not the minimiser of the bound. Check how it depends on $D$ and $B$."""
    return _risks(sample, excess_risk, n, radius, reps, 1 / math.sqrt(n))


def sgd_excess_risks__one_sample(sample, excess_risk, n, radius, bound, reps):
    """All your replicates use the same examples. Each needs a sample of its own."""
    return np.repeat(model.sgd_excess_risks(sample, excess_risk, n, radius, bound, 1), reps)


def sgd_excess_risks__theorem(sample, excess_risk, n, radius, bound, reps):
    """You return the theorem's bound. Run the experiment, on examples from `sample`."""
    return np.full(reps, radius * bound / math.sqrt(n))


def sgd_excess_risks__root_two(sample, excess_risk, n, radius, bound, reps):
    r"""Your step size is too small by $\sqrt 2$. Both terms of the bound have a factor $1/2$."""
    return _risks(sample, excess_risk, n, radius, reps, radius / (bound * math.sqrt(2 * n)))


def sgd_excess_risks__bound_for_step(sample, excess_risk, n, radius, bound, reps):
    """Your step size is the least value of the bound, and not the step that reaches it."""
    return _risks(sample, excess_risk, n, radius, reps, radius * bound / math.sqrt(n))
