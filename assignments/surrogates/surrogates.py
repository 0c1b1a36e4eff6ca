# %% [markdown] tags=["introduction"]
# # Surrogate losses and gradient descent
#
# This assignment builds each piece of the usual recipe for training a classifier, and asks what is
# lost on the way. It ends with logistic regression, whose excess risk falls like $1/n$. There are
# nine exercises to code, and two written questions that are marked by hand. No exercise's code
# needs another's.

# %% [markdown]
# A small change to a classifier's parameters usually changes none of its predictions on the sample.
# So the 0-1 loss is flat almost everywhere, and gives an optimiser no slope to follow. In practice
# we predict a real **score** $z = f_\theta(x)$, and classify by its sign. We choose $\theta$ by
# gradient descent on a **surrogate**: a convex loss that stands in for the 0-1 loss.
#
# **Notation.** The risk is $R(\theta) = \mathbb E\, \ell(Y, f_\theta(X))$, and the empirical risk
# is $\hat R(\theta) = \frac1n \sum_{i=1}^n \ell(y_i, f_\theta(x_i))$. Norms are Euclidean, and
# $\log$ is the natural logarithm.
#
# **Conventions.**
#
# - Labels are $-1$ and $+1$, never 0. A data matrix has one row for each point, and at least one
#   row and one column.
# - Array arguments are NumPy arrays, of floats unless they hold labels. You may return an array or
#   a list. Arguments always meet the stated conditions, so you need not check them.
# - Do not round: results are compared to six significant digits, unless the exercise says
#   otherwise.
# - Plain loops are fast enough, unless the exercise says otherwise.

# %%
import numpy as np

# %% [markdown]
# ## 1. Four surrogates
#
# A score is right when the **margin** $u = y z$ is positive. A surrogate is a convex function of
# the margin, $\ell(y, z) = \varphi(y z)$.
#
# | `name` | $\varphi(u)$ | Used by |
# |---|---|---|
# | `"hinge"` | $\max(1 - u, 0)$ | support vector machines |
# | `"square"` | $(1 - u)^2$ | least squares |
# | `"logistic"` | $\log(1 + e^{-u})$ | logistic regression |
# | `"exponential"` | $e^{-u}$ | boosting |
#
# **Fact.** For each of these, $\varphi(u) / \varphi(0)$ is at least 1 when $u \le 0$, and is never
# negative. So it lies above the 0-1 loss $1\{u \le 0\}$, and a small surrogate risk forces a small
# error rate.
#
# `y` and `z` have shape `(n,)`. Return the $n$ losses, not their mean. Scores go up to 1000 in size
# (30 for the exponential loss), and $e^{1000}$ overflows: your logistic loss must still be right
# there. An error below $10^{-12}$ is always accepted.
#
# **Example.** With `y = np.array([1, -1, 1])` and `z = np.array([2.0, 0.5, 0.0])` the margins are
# 2, $-0.5$ and 0. The hinge losses are `[0, 1.5, 1]`, and the square losses are `[1, 2.25, 1]`.
# The square loss alone punishes a score for being too right.


# %%
def surrogate_loss(name, y, z):
    """The named loss of each score z[i] against the label y[i]; shape (n,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. Optimal scores
#
# Does minimising the wrong loss find the right classifier? At an input where
# $\mathbb P(Y = 1 \mid X = x) = \eta$, the score $z$ has conditional risk
#
# $$C(z) = \eta\, \varphi(z) + (1 - \eta)\, \varphi(-z).$$
#
# **Theorem (calibration).** If $\varphi$ is convex and differentiable at 0 with $\varphi'(0) < 0$,
# then for $\eta \ne 1/2$ every minimiser of $C$ has the sign of $2 \eta - 1$, which is the Bayes
# classifier's label.
#
# Find the minimiser by hand for each loss of exercise 1, and return it. `eta` is one number with
# $0 < \eta < 1$. Where several scores are optimal, return any of them. An error below $10^{-6}$ is
# always accepted. You will see that three of the losses let you recover $\eta$ from the score, and
# that one does not. An answer that uses `scipy.optimize` earns nothing.
#
# **Example.** At $\eta = 3/4$ the square loss has $C(z) = \frac34 (1 - z)^2 + \frac14 (1 + z)^2$,
# and $C'(z) = 2z - 1$. So `optimal_score("square", 0.75)` is 0.5. The hinge, logistic and
# exponential losses give 1, 1.0986 and 0.5493.


# %%
def optimal_score(name, eta):
    """A score z that minimises eta phi(z) + (1 - eta) phi(-z), for the named loss."""
    # `optimal_score` earns nothing if it uses `scipy.optimize`.
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="calibration_proof"
# ## Written question: Why the sign is right
#
# 1. Prove the calibration theorem of exercise 2, for $\eta > 1/2$. (The other case is symmetric.)
#    Start from $C'(0)$, and recall that a convex function lies above each of its tangents.
# 2. For the hinge loss and $1/2 < \eta < 1$, show that $z = 1$ is the only minimiser of $C$. What
#    does this mean for someone who wants to read a probability off the score?
#

# %% [markdown]
# ### Your answer: Why the sign is right
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 3. From linear predictors to deep networks
#
# The score can come from any parametrised function. With $\sigma(s) = \max(s, 0)$, the **ReLU**,
# applied to each entry, a network with $L$ layers starts from $h_0 = x$ and computes
#
# $$h_l = \sigma(W_l h_{l-1} + b_l) \ \text{ for } l = 1, \dots, L - 1, \qquad
# f(x) = W_L h_{L-1} + b_L.$$
#
# One layer is a linear predictor with an intercept. Two layers give
# $\sum_j c_j \sigma(a_j^\top x + b_j)$ plus a constant.
#
# **Fact.** For a convex loss, $\hat R$ is convex in the parameters when $L = 1$. For $L \ge 2$ it
# is still convex in the function $f$, but in general not in the parameters.
#
# `weights` is the list $[W_1, \dots, W_L]$ and `biases` is the list $[b_1, \dots, b_L]$, with
# $L \ge 1$. Each $W_l$ has shape `(outputs, inputs)` and each $b_l$ has shape `(outputs,)`. Widths
# may differ, and the last layer has one output. `X` has shape `(n, d)`. Return the scores, with
# shape `(n,)`.
#
# **Example.** Take $W_1 = \begin{pmatrix} 1 \\ -1 \end{pmatrix}$, $b_1 = (0, 0)$,
# $W_2 = \begin{pmatrix} 1 & 1 \end{pmatrix}$ and $b_2 = (-1)$. Then
# $f(x) = \sigma(x) + \sigma(-x) - 1 = |x| - 1$, and `X = np.array([[-3.0], [0.5]])` gives
# `[2.0, -0.5]`.


# %%
def relu_network(weights, biases, X):
    """The network's score for each row of X; shape (n,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 4. Where the excess risk comes from
#
# Fix a class $\Theta$ of parameters. Let $\hat\theta \in \Theta$ be what the algorithm returned,
# which need not minimise $\hat R$. Let $\theta'$ minimise the **true** risk $R$ over the class, and
# let $R^*$ be the Bayes risk. By adding and subtracting $\hat R(\hat\theta)$, $\hat R(\theta')$ and
# $R(\theta')$, we can write the excess risk $R(\hat\theta) - R^*$ as the sum of four terms.
#
# | Term | Value | Why it is small |
# |---|---|---|
# | generalisation | $R(\hat\theta) - \hat R(\hat\theta)$ | little overfitting |
# | optimisation | $\hat R(\hat\theta) - \hat R(\theta')$ | a good optimiser |
# | concentration | $\hat R(\theta') - R(\theta')$ | the law of large numbers |
# | approximation | $R(\theta') - R^*$ | a rich class |
#
# The law of large numbers applies to the third term, because $\theta'$ is fixed before the sample
# is drawn. It says nothing about the first, because $\hat\theta$ depends on the sample. The usual
# remedy is to bound the gap between $\hat R$ and $R$ at every parameter at once.
#
# **Theorem.** The first and third terms add up to at most
# $2 \sup_{\theta \in \Theta} |\hat R(\theta) - R(\theta)|$. The second is at most 0 if $\hat\theta$
# minimises $\hat R$ over the class.
#
# This supremum is the *uniform deviation* of the class. It is of use only if the class is limited,
# say to a finite set or to a ball $\|\theta\| \le D$. Our surrogates are unbounded, so for linear
# scores with $\theta$ anywhere in $\mathbb R^d$, it is as a rule infinite.
#
# Take a class of $M \ge 1$ parameters. `empirical` and `risks`, of shape `(M,)`, hold their values
# of $\hat R$ and of $R$; exactly one has the smallest $R$. `chosen` is the index of $\hat\theta$.
# Return the four terms in the order of the table, with their signs.
#
# **Example.** With `empirical = np.array([0.1, 0.35, 0.5])`, `risks = np.array([0.4, 0.3, 0.5])`,
# `chosen = 0` and `bayes_risk = 0.2`, the index of $\theta'$ is 1. The terms are
# `(0.3, -0.25, 0.05, 0.1)`, and they add up to $0.4 - 0.2$.


# %%
def risk_terms(empirical, risks, chosen, bayes_risk):
    """The generalisation, optimisation, concentration and approximation terms, in that order."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. Gradient descent
#
# The gradient $\nabla F$ points in the direction in which a function $F$ rises fastest. To minimise
# $F$, start at $\theta_0$ and repeatedly step the other way, with a step size $\gamma > 0$:
#
# $$\theta_{t+1} = \theta_t - \gamma \nabla F(\theta_t).$$
#
# The step must be short enough that the gradient does not change much along it. The gradient is
# called *$\beta$-Lipschitz* if $\|\nabla F(a) - \nabla F(b)\| \le \beta \|a - b\|$ for all $a$ and
# $b$.
#
# **Theorem.** If $F$ is convex with a minimiser $\theta^*$, its gradient is $\beta$-Lipschitz and
# $\gamma = 1/\beta$, then for $t \ge 1$,
#
# $$F(\theta_t) - F(\theta^*) \le \frac{\beta \|\theta_0 - \theta^*\|^2}{2t}.$$
#
# So with $F = \hat R$, taking more steps brings the empirical risk as close to its minimum as we
# like.
#
# `start` has shape `(p,)`, and `gradient(theta)` returns $\nabla F(\theta)$ in the same shape. Make
# exactly `steps` updates, where `steps` may be 0, and do not stop early. Return the whole path
# $\theta_0, \dots, \theta_{\text{steps}}$, with shape `(steps + 1, p)`.
#
# **Example.** For $F(\theta) = \theta^2$ and $\gamma = 1/4$, each step halves $\theta$:
# `gradient_descent(lambda theta: 2 * theta, np.array([8.0]), 0.25, 3)` is
# `[[8.0], [4.0], [2.0], [1.0]]`.


# %%
def gradient_descent(gradient, start, step_size, steps):
    """Every point that gradient descent visits, from start on; shape (steps + 1, p)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 6. The same predictors, other parameters
#
# Write $\ell'(y, z)$ for the derivative of the loss in the score $z$. For the linear predictor
# $f(x) = w^\top x$, the chain rule gives
#
# $$\nabla_w \hat R = \frac1n \sum_{i=1}^n \ell'(y_i, w^\top x_i)\, x_i.$$
#
# Now put $w_j = u_j^2 - v_j^2$, and run gradient descent on $u$ and $v$.
#
# **Fact.** Every $w$ has this form, so the class of predictors is unchanged. But $\hat R$ is in
# general not convex in $(u, v)$, and the algorithm behaves differently. When many $w$ fit the data,
# descent from a small start now tends to find a *sparse* one, in which most weights are near 0.
#
# **Compared with the notes.** Chizat's first lecture (section 5) takes $w_j = \theta_j^2$, and says
# that the class is unchanged. A square cannot be negative, so that form loses every predictor with
# a negative weight. This is why we use a difference of two squares.
#
# `u` and `v` have shape `(d,)`, `X` has shape `(n, d)` and `y` has shape `(n,)`.
# `derivative(y, z)` is $\ell'$: give it two numbers, or two arrays of one shape. Return the pair
# $(\nabla_u \hat R, \nabla_v \hat R)$, each of shape `(d,)`.
#
# **Example.** The square loss has $\ell'(y, z) = 2 (z - y)$. Take the single point $x = (3)$ with
# $y = 1$, and $u = (2)$, $v = (1)$. Then $w = 3$, the score is 9 and $\nabla_w \hat R = 48$. The
# answer is `([192.0], [-96.0])`.


# %%
def squares_gradient(derivative, u, v, X, y):
    """The gradients in u and in v of the empirical risk of the score (u**2 - v**2) . x."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. Without labels: k-means
#
# Empirical risk minimisation needs a loss, but no labels. Three classical methods differ only in
# the loss $\ell(x, h)$ that they average over the points $x_i$.
#
# | Method | Hypothesis $h$ | Loss |
# |---|---|---|
# | k-means | centres $c_1, \dots, c_k$ | $\min_j \lVert x - c_j \rVert^2$ |
# | PCA | a subspace of dimension $k$ | squared distance from $x$ to the subspace |
# | maximum likelihood | a density $p$ | $-\log p(x)$ |
#
# Over Gaussian densities, the last is minimised by the sample's mean and its covariance (divided by
# $n$, not $n - 1$). For k-means there is no formula, so **Lloyd's algorithm** repeats one step:
# assign each point to its nearest centre, then move each centre to the mean of its points.
#
# **Theorem.** Neither half of the step can raise the sum of the squared distances from the points
# to their centres. The first half gives each point its closest centre, and the second uses that the
# mean is the point with the least total squared distance to a group. So a step never raises the
# empirical risk. The algorithm may still stall at centres that are not the best.
#
# `X` has shape `(n, d)` and `centres` has shape `(k, d)`. Make **one** step, and return the new
# centres in the same order and shape. A centre that gets no point stays where it is. In the tests,
# each point has exactly one nearest centre.
#
# **Example.** On the line, take the points 0, 2, 9 and 13 and the centres 0, 3 and 50. The first
# centre gets the point 0, the second gets 2, 9 and 13, and the third gets none. The answer is
# `[[0.0], [8.0], [50.0]]`.


# %%
def kmeans_step(X, centres):
    """The centres after one step of Lloyd's algorithm; shape (k, d)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. Without labels: PCA
#
# *Principal component analysis* (PCA) looks for the subspace that lies closest to the points. Write
# $\operatorname{tr}$ for the trace of a matrix. If $P$ is the orthogonal projection on a subspace,
# then by Pythagoras' theorem the empirical risk of that subspace is
#
# $$\hat R(P) = \frac1n \sum_{i=1}^n \|x_i - P x_i\|^2
# = \operatorname{tr} S - \operatorname{tr}(P S), \qquad S = \frac1n \sum_{i=1}^n x_i x_i^\top.$$
#
# **Theorem.** Among subspaces of dimension $k$, this is least for the span of $k$ orthonormal
# eigenvectors of $S$ with the largest eigenvalues. The least risk is the sum of the other
# eigenvalues. So this problem is not convex, and yet it can be solved exactly.
#
# `X` has shape `(n, d)`, and $1 \le k \le \min(n, d)$. Return the matrix $P$ of the best subspace,
# with shape `(d, d)`. A subspace passes through 0, so **do not centre** the data. In the tests the
# best subspace is unique, and an error below $10^{-7}$ in an entry is always accepted.
#
# **Example.** The points $(3, 4)$ and $(6, 8)$ lie on the line spanned by the unit vector
# $e = (0.6, 0.8)$. For $k = 1$ the answer is $e e^\top$, which is `[[0.36, 0.48], [0.48, 0.64]]`.


# %%
def pca_projection(X, k):
    """The projection on the k-dimensional subspace closest to the rows of X; shape (d, d)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. Logistic regression and its rate
#
# **Logistic regression** takes a linear score, the logistic loss and a penalty. It minimises
#
# $$F(\theta) = \frac1n \sum_{i=1}^n \log\big(1 + e^{-y_i \theta^\top x_i}\big)
# + \lambda \|\theta\|^2.$$
#
# Minimising the first term alone is maximum likelihood, for the model
# $\mathbb P(Y = y \mid X = x) = 1 / (1 + e^{-y \theta^\top x})$. With $\lambda > 0$ there is
# exactly one minimiser, even if a hyperplane separates the classes.
#
# **Theorem.** Suppose that the model is true, that $X$ is a standard Gaussian in dimension $d$, and
# that $\lambda$ is of order $1/n$. As $n \to \infty$, $2n$ times the minimiser's excess logistic
# risk tends in law to a chi-square with $d$ degrees of freedom.
#
# That law has mean $d$, so the excess risk is about $d / (2n)$. Compare this with the usual bound,
# which is twice the *uniform deviation* $\sup_\theta |\hat R(\theta) - R(\theta)|$. Over all of
# $\mathbb R^d$ it says nothing, since the uniform deviation is infinite. If we restrict $\theta$ to
# a ball $\|\theta\| \le D$ that holds the true parameter, the uniform deviation is finite, and of
# order $n^{-1/2}$. The true rate is much faster, because the risk is flat at its minimum and curves
# upwards like a parabola. An error of order $n^{-1/2}$ in $\theta$ therefore costs only its square,
# $1/n$. The ball serves only this comparison: your function minimises $F$ over all of
# $\mathbb R^d$.
#
# `X` has shape `(n, d)`, `y` has shape `(n,)` and `lam` is $\lambda > 0$. There is no intercept.
# Return a $\theta$ of shape `(d,)` with $F(\theta) \le \min F + 10^{-6}$. Any method passes, and
# here is one. The gradient of $F$ is $\beta$-Lipschitz for
#
# $$\beta = \frac{\text{largest eigenvalue of } X^\top X}{4n} + 2 \lambda,$$
#
# so gradient descent converges with step size $1/\beta$. Start from 0, and replace $\theta$ by
# $\theta - \nabla F(\theta) / \beta$ until $\|\nabla F(\theta)\| \le 10^{-5}$. That is close
# enough, since $F(\theta) - \min F \le \|\nabla F(\theta)\|^2 / (4 \lambda)$.
#
# **What is tested.**
#
# - In every test, $\lambda \ge 1/1024$. Some data sets are separable, have $d > n$, have one class
#   only, or have features of very different sizes. Allow up to 10,000 steps.
# - The rate test draws $X \sim N(0, I_3)$ and labels from the model with $\|\theta\| = 1$, and sets
#   $\lambda = 1/(2n)$. At each of $n = 32$, 128 and 512, your median excess risk must be at most
#   $2/n$. Its slope against $n$, on logarithmic axes, must lie between $-1.3$ and $-0.7$.
# - A small error that never shrinks would go unnoticed at those sizes. So the rate test makes one
#   more fit, at $n = 2048$, which must have $F(\theta) \le \min F + 0.05 / n$.
# - That test must make its 301 fits within 20 seconds. Compute gradients with NumPy rather than
#   plain loops, and stop once you have converged.
#
# **Example.** Let $x_i = (1)$ for four points with labels $1, 1, 1, -1$. As $\lambda \to 0$ the
# minimiser tends to $\log 3 \approx 1.0986$, at which the model gives the label 1 the probability
# $3/4$. With $\lambda = 0.1$ it is `[0.5636]`.


# %%
def fit_logistic(X, y, lam):
    """The minimiser of the mean logistic loss plus lam * |theta|^2; shape (d,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure uses exercises 1, 2, 5, 6 and 9. It is not graded.
#
# - On the left, each conditional risk should be lowest at your optimal score.
# - In the middle, there are 20 points in dimension 60. Their coordinates are independent fair
#   signs, and each label is the point's first coordinate. So the true weights are
#   $e_1 = (1, 0, \dots, 0)$, but many others fit the 20 points exactly. Gradient descent on the
#   square loss runs twice: on $w$ from 0, and on $(u, v)$ from $u_j = v_j = 0.01$.
# - On the right, the excess risk of your logistic regression approaches $d / (2n)$.


# %%
def figure():
    """Draw the optimal scores, the effect of the parametrisation and the rate."""
    import matplotlib.pyplot as plt

    rng = np.random.default_rng(0)

    z, ones = np.linspace(-1, 2.5, 141), np.ones(141, dtype=int)
    curves = {}
    for name in ("hinge", "square", "logistic", "exponential"):
        right, wrong = (np.asarray(surrogate_loss(name, y, z)) for y in (ones, -ones))
        curves[name] = 0.75 * right + 0.25 * wrong, optimal_score(name, 0.75)

    X = rng.choice([-1.0, 1.0], (20, 60))
    y = X[:, 0]

    def in_w(w):
        return 2 * (X @ w - y) @ X / len(y)

    def in_u_and_v(theta):
        u, v = np.split(np.asarray(theta), 2)
        return np.concatenate(squares_gradient(lambda y, z: 2 * (z - y), u, v, X, y))

    plain = gradient_descent(in_w, np.zeros(60), 0.05, 300)[-1]
    u, v = np.split(np.asarray(gradient_descent(in_u_and_v, np.full(120, 0.01), 0.05, 300)[-1]), 2)

    # The true risk is a Gaussian integral in two dimensions, along the truth and across it.
    nodes, masses = np.polynomial.hermite_e.hermegauss(40)
    masses, along = masses / masses.sum(), nodes[:, None]

    def risk(theta):
        scores = theta[0] * along + np.linalg.norm(theta[1:]) * nodes
        return masses @ (np.logaddexp(0, scores) - scores / (1 + np.exp(-along))) @ masses

    def excess_risk(n, d):
        X = rng.standard_normal((n, d))
        y = np.where(rng.logistic(size=n) < X[:, 0], 1, -1)
        return risk(np.asarray(fit_logistic(X, y, 1 / (2 * n)))) - risk(np.array([1.0, 0.0]))

    sizes = np.array([64, 128, 256, 512, 1024])
    means = {d: [np.mean([excess_risk(n, d) for _ in range(60)]) for n in sizes] for d in (3, 12)}

    fig, (scores, weights, rate) = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
    for name, (curve, best) in curves.items():
        (line,) = scores.plot(z, curve, label=name)
        scores.plot(best, np.interp(best, z, curve), "o", color=line.get_color())
    scores.set(title=r"Your optimal scores at $\eta = 3/4$", ylim=(0.1, 2))
    scores.set(xlabel="score $z$", ylabel="conditional risk")

    index = np.arange(1, 61)
    weights.plot(index, index == 1, "ko", fillstyle="none", markersize=7, label="truth")
    weights.plot(index, plain, "x", label="your descent on $w$")
    weights.plot(index, u**2 - v**2, ".", label="your descent on $(u, v)$")
    weights.set(title="One class, two parametrisations", xlabel="$j$", ylabel="$w_j$")

    for d, values in means.items():
        (line,) = rate.loglog(sizes, values, "o", label=f"your fits, $d = {d}$")
        rate.loglog(sizes, d / (2 * sizes), "--", color=line.get_color(), label=f"${d} / (2n)$")
    rate.set(title="Logistic regression", xlabel="$n$", ylabel="mean excess risk")

    scores.legend(loc="lower center", ncols=2)
    weights.legend()
    rate.legend()
    return fig


if __name__ == "__main__":
    try:
        figure()
    except NotImplementedError:
        print("Finish exercises 1, 2, 5, 6 and 9 to see the figure.")
    else:
        import matplotlib.pyplot as plt

        plt.show()


# %% [markdown] question="reading_weights"
# ## Written question: One class, two answers
#
# In the middle panel, both runs fit the 20 points almost exactly, and yet they find very different
# weights.
#
# 1. Show that descent on $w$, started at 0, never leaves the span of the 20 points $x_i$. Deduce
#    that if it converges to an exact fit, that fit is the orthogonal projection of $e_1$ on this
#    span.
# 2. Read $w_1$ off your figure for that run. Why should you expect about $20/60$?
# 3. Write out one step of descent on $u_j$. Use it to explain, without a full proof, why a small
#    start lets one weight grow while the others stay near 0.
#

# %% [markdown]
# ### Your answer: One class, two answers
#
# *Replace this line with your answer.*
