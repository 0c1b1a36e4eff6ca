# %% [markdown] tags=["introduction"]
# # Nearest neighbours and local averaging
#
# The best prediction at $x$ depends only on the law of $Y$ given $X = x$. A sample seldom contains
# that very $x$, so *local averaging* makes do with the outputs seen nearby. You will build the
# classical methods, choose how far "nearby" should reach, and measure how fast they learn.
#
# There are nine exercises to code, and two written questions that are marked by hand.

# %% [markdown]
# **Notation.** The training set is $(x_1, y_1), \dots, (x_n, y_n)$, with $x_i \in \mathbb{R}^d$.
# For the square loss the Bayes predictor is $f^*(x) = \mathbb{E}[Y \mid X = x]$, and the *excess
# risk* of a predictor $\hat f$ is $\mathbb{E} (\hat f(X) - f^*(X))^2$, over a new input $X$. The
# set $N_k(x)$ holds the indices of the $k$ training inputs nearest to $x$. The
# **$k$-nearest-neighbour** (k-NN) method predicts the mean of their outputs or, in classification,
# their most frequent label.
#
# **Conventions.**
#
# - Keep each function's name and the order of its arguments. You may assume that they are valid.
# - `X_train` has shape `(n, d)`, `y_train` has shape `(n,)` and `X_test` has shape `(m, d)`. They
#   are numpy arrays, of floats or of integers, and any of $n$, $m$ and $d$ may be 1. Predictions
#   have shape `(m,)`.
# - Distances are Euclidean, on the inputs as given: do not rescale them. A test point may be equal
#   to a training point, which is then its nearest neighbour, at distance 0. A training input may
#   appear twice, and then counts twice.
# - An argument `predict` is a regression method such as k-NN:
#   `predict(X_train, y_train, X_test, k)` returns an array of predictions. Use the one that you are
#   given: the tests pass others too, and an answer that ignores it fails. Each call takes time in
#   the grader, so give it whole arrays, never one test point at a time.
# - Break ties in any way you like. Do not round: results are compared to six significant digits.
# - `rng` is a `numpy.random.Generator`. Take every random number from it, in any way you like. Do
#   not create or seed a generator of your own, and do not use `np.random.rand` and its relatives.
# - Plain loops are fast enough unless the exercise says otherwise, and a list is as good as an
#   array. The grader does not have scikit-learn.

# %%
import math

import numpy as np

# %% [markdown]
# ## 1. k-NN regression
#
# The k-NN estimate replaces the conditional expectation in $f^*$ by a plain average:
#
# $$\hat f(x) = \frac1k \sum_{i \in N_k(x)} y_i.$$
#
# Write `knn_regress(X_train, y_train, X_test, k)`, which returns $\hat f$ at each row of `X_test`,
# for any $1 \le k \le n$. Find the neighbours yourself: an answer that uses SciPy's `KDTree`,
# `cKDTree` or `NearestNDInterpolator` earns nothing. `cdist` is allowed.
#
# *Example.* Take the inputs $(0, 0)$, $(3, 0)$, $(2, 2)$, $(5, 5)$ with outputs $1, 2, 4, 9$. From
# $(0, 0)$ their distances are $0$, $3$, $2.83$ and $7.07$, so for $k = 2$ the prediction there is
# $(1 + 4) / 2 = 2.5$. At $(5, 4)$ it is $(9 + 4) / 2 = 6.5$. With $k = 1$ and
# `X_test = X_train`, the result is `y_train` whenever the inputs are distinct.


# %%
def knn_regress(X_train, y_train, X_test, k):
    """The mean output of the k nearest training points, for each test point."""
    # `knn_regress` earns nothing if it uses `scipy.spatial.KDTree`, `scipy.spatial.cKDTree`,
    # `scipy.interpolate.NearestNDInterpolator`.
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. k-NN classification
#
# For the 0-1 loss, the Bayes predictor is the most likely label given $x$. The k-NN classifier
# takes the most *frequent* label among the neighbours, each of which has one vote:
#
# $$\hat f(x) \in \arg\max_c \; \#\{i \in N_k(x) : y_i = c\}.$$
#
# Write `knn_classify(X_train, y_train, X_test, k)`, which returns one label for each test point,
# for any $1 \le k \le n$. Labels are non-negative integers. There may be any number of classes, and
# some numbers may be unused: the labels might be 1, 4 and 7. If several labels share the most
# votes, return any one of those. Find the neighbours yourself: an answer that uses SciPy's
# `KDTree`, `cKDTree` or `NearestNDInterpolator` earns nothing. `cdist` is allowed.
#
# *Example.* Take the inputs $0, 1, 2, 6, 7$ on the line, with labels $2, 0, 0, 1, 1$. For $k = 3$
# the neighbours of $0.1$ vote $2, 0, 0$, so the prediction is $0$. For $k = 1$ it is $2$.


# %%
def knn_classify(X_train, y_train, X_test, k):
    """The most frequent label among the k nearest training points, for each test point."""
    # `knn_classify` earns nothing if it uses `scipy.spatial.KDTree`, `scipy.spatial.cKDTree`,
    # `scipy.interpolate.NearestNDInterpolator`.
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. The partition estimate
#
# Neighbourhoods can also be fixed in advance. Cut each axis of $[0, 1]^d$ into $B$ intervals,
#
# $$\left[0, \tfrac1B\right), \; \left[\tfrac1B, \tfrac2B\right), \; \dots, \;
# \left[\tfrac{B - 1}B, 1\right],$$
#
# which makes $B^d$ cells. Each interval holds its left end, and the last one holds 1 as well. The
# **partition estimate** at $x$ is the mean output of the training points in the cell of $x$. If
# that cell has none, it is the mean of *all* the training outputs. A regression tree works in the
# same way, with cells chosen from the data.
#
# Write `partition_regress(X_train, y_train, X_test, bins)`, where `bins` is $B \ge 1$. All inputs
# lie in $[0, 1]^d$, and there are at most 1,000 cells. Write the method yourself: an answer that
# uses one of SciPy's `binned_statistic` functions earns nothing.
#
# *Example.* Take the inputs $0.1, 0.2, 0.8$ with outputs $1, 2, 6$, and $B = 4$. The prediction at
# $0$ is $1.5$. At $0.25$ the cell is empty, so it is $3$. At $1$ it is $6$.


# %%
def partition_regress(X_train, y_train, X_test, bins):
    """The mean output in each test point's cell, or the overall mean if the cell is empty."""

    # `partition_regress` earns nothing if it uses `scipy.stats.binned_statistic`,
    # `scipy.stats.binned_statistic_2d`, `scipy.stats.binned_statistic_dd`.
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 4. The Nadaraya-Watson estimate
#
# In k-NN a training point counts fully or not at all, and $\hat f$ jumps. With a Gaussian kernel of
# *bandwidth* $h > 0$, its weight fades with distance:
#
# $$\hat f(x) = \frac{\sum_i w_i(x) \, y_i}{\sum_i w_i(x)}, \qquad
# w_i(x) = \exp\left(-\frac{\|x - x_i\|^2}{2 h^2}\right).$$
#
# Write `nadaraya_watson(X_train, y_train, X_test, h)`.
#
# The ratio is always defined, but a computer rounds $e^{-750}$ to 0. When $x$ is 40 bandwidths or
# more from every training point, the formula as written gives $0 / 0$. Your function must return
# the true ratio there too, even when the same call has other test points close to the data.
#
# *Example.* Take the inputs $0, 2$ with outputs $0, 4$, and $h = 2$. At $0$ the weights are $1$ and
# $e^{-1/2}$, which gives about `1.510163`. At $1$ the prediction is $2$, and at $1000$ it is $4$.


# %%
def nadaraya_watson(X_train, y_train, X_test, h):
    """The average of the outputs with Gaussian weights of bandwidth h, for each test point."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. Training and test error against k
#
# Fit $\hat f$ to the training set. Its *training error* is the mean of $(y - \hat f(x))^2$ over
# that same set, and its *test error* is the mean over points that it has not seen. A small $k$
# **overfits**: at $k = 1$ each training point is its own neighbour, so the training error is 0
# however noisy the outputs are. A large $k$ **underfits**: at $k = n$ the prediction is constant.
#
# Write `error_curves(predict, X_train, y_train, X_test, y_test, ks)`. Return the pair
# `(training_errors, test_errors)`, each with one entry for each $k$ in the list `ks`, in its order.
#
# *Example.* Train k-NN on the inputs $0, 1, 3$ with outputs $0, 2, 4$, and test on the one point
# $x = 2.5$, $y = 1$. For `ks = [1, 2]` the result is `([0, 1], [9, 4])`.


# %%
def error_curves(predict, X_train, y_train, X_test, y_test, ks):
    """The mean squared errors on the training set and on the test set, for each k."""

    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 6. Choosing k by cross-validation
#
# The error on the training set always prefers $k = 1$, and a test set that is used to choose $k$ is
# no longer unseen. **$K$-fold cross-validation** holds out each part of the data in turn. With
# folds $F_0, \dots, F_{K-1}$, and $\hat f_{k, -j}$ trained on every point *outside* $F_j$,
#
# $$\mathrm{CV}(k) = \frac1K \sum_{j=0}^{K-1} \frac{1}{|F_j|} \sum_{i \in F_j}
# \left(y_i - \hat f_{k, -j}(x_i)\right)^2.$$
#
# Write `choose_k(predict, X, y, ks, folds)`, where `folds` is $K$ and $2 \le K \le n$. Do not
# shuffle: deal the rows like cards, so that row $i$, counted from 0, is in fold $i \bmod K$. Folds
# may differ in size, and each counts equally. Return the pair `(best_k, scores)`: a member of the
# list `ks` with the smallest score, and $\mathrm{CV}(k)$ for each $k$ in `ks`, in its order.
#
# *Example.* Take the inputs $0, 1, 3, 7$ with outputs $0, 2, 4, 10$, and $K = 2$. The folds are
# rows $\{0, 2\}$ and $\{1, 3\}$. For 1-NN their errors are $(4 + 4) / 2$ and $(4 + 36) / 2$, so
# $\mathrm{CV}(1) = 12$. For `ks = [2, 1]` the result is `(1, [26, 12])`.


# %%
def choose_k(predict, X, y, ks, folds):
    """The k with the smallest cross-validation error, and that error for every k."""

    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. A fixed k is not enough
#
# Take two classes, with $\eta(x) = \mathbb{P}(Y = 1 \mid X = x)$. The Bayes risk is
# $R^* = \mathbb{E} \min(\eta(X), 1 - \eta(X))$. A learner is **consistent** for a distribution if
# its expected risk tends to $R^*$ as $n \to \infty$. It is **universally consistent** if it is
# consistent for every distribution. Is k-NN?
#
# Keep $k$ fixed and let $n$ grow. The $k$ neighbours of $x$ come ever closer to $x$, so $\eta$ is
# nearly the same at all of them. In the limit, their labels and the label $Y$ that we want to
# predict are $k + 1$ *independent* draws, each equal to 1 with probability $\eta(x)$.
#
# **Theorem (Cover and Hart).** The risk of 1-NN tends to $\mathbb{E} [2 \eta(X) (1 - \eta(X))]$,
# which lies between $R^*$ and $2 R^* (1 - R^*)$.
#
# The limit exceeds $R^*$ unless $\eta(X)$ is always $0$, $1/2$ or $1$. So on most problems 1-NN is
# **inconsistent**, and no amount of data repairs it. The cure is to let $k$ grow.
#
# **Theorem (Stone).** Let $k \to \infty$ and $k / n \to 0$, and break ties in distance at random.
# Then the k-NN classifier is universally consistent, for inputs in $\mathbb{R}^d$.
#
# The first condition averages away the noise in the labels, and the second keeps the neighbours
# close. To see what a fixed $k$ loses, work out the limit of the risk for any odd $k$: it is the
# probability that the majority of the $k$ labels differs from $Y$.
#
# Write `limit_risk(probabilities, eta, k)`, which returns that one number, for odd $k \le 51$. The
# first two arguments are 1-D numpy arrays: $X$ falls in region $j$ with probability
# `probabilities[j]`, and there $\eta$ equals `eta[j]`, which may be anything in $[0, 1]$.
#
# *Example.* With one region and $\eta = 0.2$, the Bayes risk is $0.2$ and the limit for $k = 1$ is
# $0.32$. For $k = 3$ the vote says 1 with probability $0.104$, and the limit is $0.2624$.


# %%
def limit_risk(probabilities, eta, k):
    """The limit of the k-NN classifier's risk as n grows, for a fixed odd k."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. The rate, and the curse of dimensionality
#
# For k-NN to approach the Bayes predictor, $k$ must grow with $n$, but how fast? We answer this for
# regression. Let $X$ be uniform on $[0, 1]^d$, and let $Y = f^*(X)$ plus independent Gaussian noise
# of variance $\sigma^2$. Assume that $f^*$ is *$L$-Lipschitz*, which means that
# $|f^*(x) - f^*(x')| \le L \|x - x'\|$ for all $x$ and $x'$.
#
# The estimate has two sources of error. The first is noise: an average of $k$ outputs still has the
# *variance* $\sigma^2 / k$. The second is *bias*: the neighbours are not at $x$, so $f^*$ is a
# little different there. They fill a share of about $k / n$ of the cube, and a ball of that volume
# has a radius of order $(k / n)^{1/d}$. Over that distance, $f^*$ changes by at most $L$ times as
# much.
#
# **Theorem.** If $f^*$ is $L$-Lipschitz, the expected excess risk of k-NN regression is at most
#
# $$\frac{\sigma^2}{k} + C_d \, L^2 \left(\frac{k}{n}\right)^{2/d},$$
#
# where $C_d$ depends only on $d$. The first term falls with $k$ and the second rises. Taking
# $k = n^{2 / (2 + d)}$ makes both of order $n^{-2 / (2 + d)}$, which is the *rate* of k-NN.
#
# Could a cleverer learner do better? Judge each learner by its worst case: its largest expected
# excess risk over all $L$-Lipschitz targets. The smallest worst case that any learner achieves is
# the **minimax risk** of this family of problems,
#
# $$\inf_{\text{learners}} \; \sup_{f^*} \; \mathbb{E} (\hat f(X) - f^*(X))^2.$$
#
# For $\sigma > 0$ and $L > 0$, it is known to be of order $n^{-2 / (2 + d)}$ too, so no learner has
# a faster rate on the whole family. At this rate, halving the error takes $2^{1 + d/2}$ times the
# data. That factor grows exponentially with $d$, which is the **curse of dimensionality**.
#
# **Compared with the notes.** Bach's first lecture (section 4.3) writes consistency and the minimax
# risk in terms of the risk. We use the *excess* risk, because with noisy outputs even the Bayes
# predictor has a risk above 0.
#
# Write `excess_risks(predict, target, sigma, n, d, m, reps, rng)`. It returns an array of shape
# `(reps,)`, with one value for each of `reps` independent replicates of this experiment:
#
# 1. Draw $n$ training inputs, uniform on $[0, 1]^d$. Their outputs are $f^*(x_i)$ plus independent
#    Gaussian noise of mean 0 and *standard deviation* `sigma`.
# 2. Draw $m$ new test inputs, uniform on $[0, 1]^d$.
# 3. Call `predict` once, with $k$ the integer *nearest* to $n^{2 / (2 + d)}$.
# 4. Record the mean of $(\hat f(x) - f^*(x))^2$ over the test inputs. No noise is added here.
#
# `target(X)` gives $f^*$ at each row of a 2-D array. As with `predict`, give it whole arrays, never
# one row at a time. The tests compare the *distribution* of your values with the right one, for
# $d = 1, 2, 4$, several $n$ and values of `sigma` that you are not told. They also count your calls
# of `predict`, and look at the data and the $k$ that you pass to it.
#
# *Example.* For $n = 64$ and $d = 1$, $k = 16$. If $f^* = 0$ and $\sigma = 2$, only the variance is
# left, and the values average about $4 / 16 = 0.25$.


# %%
def excess_risks(predict, target, sigma, n, d, m, reps, rng):
    """`reps` independent estimates of the excess risk, with k chosen as in the theorem."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="bias_variance"
# ## Written question: The bias and the variance of k-NN
#
# Fix the training inputs and a test point $x$, so that only the noise is random. The outputs are
# $y_i = f^*(x_i) + \varepsilon_i$, where the $\varepsilon_i$ are independent, with mean 0 and
# variance $\sigma^2$, and $f^*$ is $L$-Lipschitz: $|f^*(u) - f^*(v)| \le L \|u - v\|$ for all $u$
# and $v$. Let $\rho$ be the distance from $x$ to the farthest of its $k$ nearest neighbours. Prove
# that k-NN regression satisfies
#
# $$\mathbb{E} (\hat f(x) - f^*(x))^2 \le \frac{\sigma^2}{k} + L^2 \rho^2.$$
#

# %% [markdown]
# ### Your answer: The bias and the variance of k-NN
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 9. Your own learner
#
# A target $f^*$ is *Lipschitz* if its slope is bounded. In one dimension, the best rate at which
# the excess risk can fall on such targets is $n^{-2/3}$. Reach it, by any method you like.
#
# Write `my_learner(x_train, y_train, x_test)`, which returns a prediction for each test input. Here
# all three arguments are *1-D* arrays, in no particular order. Nobody tells you how much to smooth:
# choose from the data or from $n$. If you call another of your answers, a bug in it costs you here
# as well.
#
# That rate is a promise about the *worst* Lipschitz target, so doing well on one target proves
# little. The tests therefore use constants, wide zigzags, and fine zigzags whose period shrinks as
# $n$ grows. The functions `random_zigzag` and `random_climb` below draw the zigzags. Inputs are
# uniform on $[0, 1]$, the noise is Gaussian with $\sigma = 0.02$, and every run has a new target.
#
# | Targets | What they expose | From $n = 100$ to $10^4$, the error must fall |
# |---|---|---|
# | Constants | Variance: too little smoothing | at a log-log slope of $-0.6$, so 15.8 times |
# | `random_zigzag(rng, 1)` | Bias: too much smoothing | at a slope of $-0.45$, so 7.9 times |
# | `random_climb(rng, 3.5 * n ** (-1 / 3))` | Bias, as the target gets harder | 7.9 times |
# | `random_climb(rng, 2 * n ** (-1 / 3))` | The same, at a finer scale | 7.9 times |
#
# The tests measure that fall as follows.
#
# - A *run* trains your learner on one sample. Its error is the mean of $(\hat f(x) - f^*(x))^2$
#   over 32 new inputs.
# - A *round* compares one run at $n = 10^4$ with the average of 12 runs at $n = 100$. It succeeds
#   if the error falls at least as the table asks, and ends at or below $n^{-2/3} = 0.00215$.
# - Your worst row decides: in each, a round must succeed with probability $1/2$ or more.
#
# The rate $n^{-2/3}$ gives a fall of 21.5 times, so the table leaves some room. Two sizes cannot
# prove a rate, so a rule with another exponent passes if it smooths about as much at both.
#
# The grader plays rounds until it is sure: usually 32 to 50 in all for a right learner. They share
# 80 seconds of processor time, so aim for under a second a call at $n = 10^4$. That needs numpy's
# speed, and cross-validating a plain k-NN on so many points is far too slow. To cross-validate,
# choose $c$ in $k = c \, n^{2/3}$ on a few hundred of the points, or sort the inputs and use
# cumulative sums.
#
# One public test is the grader's test on other data, with the same time limit. The other asks for
# an error below 0.04 on one sample of 1,000 points, with $\sigma = 1/4$.
#
# *Example.* On a constant target, k-NN has the error $\sigma^2 / k$. With $k = \sqrt n$ that falls
# only 10 times, so variance is to blame. With $k = n / 5$ it falls 100 times, but the neighbours
# always span a fifth of the interval, so on a zigzag the bias never falls.

# %% [markdown] tags=["introduction"]
# The table's last two rows are a correction: the single row that they replace let $k = n^{0.8}$
# pass.


# %%
def random_zigzag(rng, period=1.0):
    """Draw a target for exercise 9: a function with slopes 1 and -1 in turn."""
    phase, height = rng.random(), rng.normal()
    return lambda x: height + period * np.abs((x / period + phase) % 1 - 0.5)


def random_climb(rng, period):
    """Draw a target that zigzags uphill from 0.3 to 0.7, and is flat outside that interval."""
    zigzag = random_zigzag(rng, period)

    def target(x):
        middle = np.clip(x, 0.3, 0.7)
        return zigzag(middle) + middle / 3

    return target


# %%
def my_learner(x_train, y_train, x_test):
    """Predictions at x_test whose excess risk shrinks like n^(-2/3)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# Your functions draw this figure, which with plain loops may take a few minutes. It is not graded.
#
# - Top left: three methods fit $f^*(x) = 1/2 - |x - 1/2|$ from 100 points with $\sigma = 0.1$.
#   Local averages tend to be too low at the peak, where $f^*$ is lower on both sides. They tend to
#   be too high at the two ends, where all the neighbours lie on one side.
# - Top middle: the two parts of k-NN's excess risk on that problem. As $k$ grows, the variance
#   falls and the squared bias rises. Their sum is least near where they cross.
# - Top right: the training and test errors of k-NN on that problem, for two sizes of sample.
# - Bottom left: with $\eta = 0.2$ everywhere, the limit for a fixed $k$ is above the Bayes risk,
#   though it comes close when $k$ is large. The simulated points scatter around that limit.
# - Bottom middle: the rate describes the worst case, and one fixed smooth target is learnt faster.
#   So each $n$ gets its own hard target, a wave whose height and period are $n^{-1 / (2 + d)}$.
#   With the theorem's $k$, the squared bias and the variance then fall together.
# - Bottom right: on those targets, the rate slows as $d$ grows.


# %%
def tent(X):
    return 0.5 - np.abs(X[:, 0] - 0.5)


def tent_sample(n, rng):
    X = rng.random((n, 1))
    return X, rng.normal(tent(X), 0.1)


def plot_fits(axes, rng):
    (X, y), grid = tent_sample(100, rng), np.linspace(0, 1, 300)[:, None]
    k, _ = choose_k(knn_regress, X, y, [1, 2, 4, 8, 12, 16, 24, 32, 64], 5)
    axes.plot(X, y, ".", color="silver")
    axes.plot([0, 0.5, 1], [0, 0.5, 0], "k--", label="target")
    axes.plot(grid, knn_regress(X, y, grid, k), label=f"k-NN, cross-validated k = {k}")
    axes.plot(grid, partition_regress(X, y, grid, 7), label="partition, B = 7")
    axes.plot(grid, nadaraya_watson(X, y, grid, 0.05), label="Nadaraya-Watson, h = 0.05")
    axes.set(title="Three local averages", xlabel="x", ylabel="y")


def plot_errors(axes, rng):
    ks = [1, 2, 3, 5, 8, 12, 18, 27, 40, 60]
    for n, colour in ((100, "C0"), (400, "C1")):
        samples = [(*tent_sample(n, rng), *tent_sample(400, rng)) for _ in range(10)]
        training, test = np.mean([error_curves(knn_regress, *each, ks) for each in samples], axis=0)
        axes.semilogx(ks, test, "o-", color=colour, label=f"test, n = {n}")
        axes.semilogx(ks, training, ":", color=colour, label=f"training, n = {n}")
    axes.axhline(0.01, color="grey", linestyle="--", label="Bayes risk")
    axes.set(title="Over- and underfitting", xlabel="k", ylabel="mean squared error")


def plot_limits(axes, rng):
    def error(k):
        X, y = rng.random((300, 1)), rng.binomial(1, 0.2, 300)
        return np.mean(knn_classify(X[:200], y[:200], X[200:], k) != y[200:])

    ks = [1, 3, 5, 7, 9, 13, 17, 21]
    axes.plot(ks, [limit_risk(np.ones(1), np.array([0.2]), k) for k in ks], label="limit")
    axes.plot(ks, [np.mean([error(k) for _ in range(100)]) for k in ks], "ko", label="simulated")
    axes.axhline(0.2, color="grey", linestyle="--", label="Bayes risk")
    axes.set(title="A fixed k is inconsistent", xlabel="k", ylabel="error rate", xticks=ks)


def hard_wave(n, d):
    h = n ** (-1 / (2 + d))
    return lambda X: h * np.sin(2 * np.pi * X[:, 0] / h)


def plot_rates(axes, rng):
    def risk(n, d):
        return np.mean(excess_risks(knn_regress, hard_wave(n, d), 1.0, n, d, 20, 40, rng))

    sizes = [32, 128, 512, 2048]
    for d, slope, colour in ((4, "-1/3", "C2"), (2, "-1/2", "C1"), (1, "-2/3", "C0")):
        risks, rate = np.array([risk(n, d) for n in sizes]), np.power(sizes, -2 / (2 + d))
        axes.loglog(sizes, risks, "o", color=colour, label=f"d = {d}; line of slope {slope}")
        axes.loglog(sizes, rate * np.mean(risks / rate), color=colour)
    axes.set(title="The curse of dimensionality", xlabel="n", ylabel="excess risk")
    axes.set_ylim(bottom=0.003)


def plot_two_terms(axes, rng):
    def parts(k):
        # Given the inputs, the fit to the target's values has the bias, and that to the noise has
        # the variance.
        X, X_test = rng.random((100, 1)), rng.random((40, 1))
        bias = knn_regress(X, tent(X), X_test, k) - tent(X_test)
        noise = knn_regress(X, rng.normal(0, 0.1, 100), X_test, k)
        return np.mean(np.square(bias)), np.mean(np.square(noise))

    ks = [1, 2, 3, 5, 8, 12, 18, 27, 40, 60]
    bias, variance = np.transpose([np.mean([parts(k) for _ in range(40)], axis=0) for k in ks])
    axes.loglog(ks, bias, "o-", color="C3", label="squared bias")
    axes.loglog(ks, variance, "o-", color="C4", label="variance")
    axes.loglog(ks, bias + variance, "k-", label="excess risk")
    axes.set(title="Bias against variance, n = 100", xlabel="k", ylabel="mean squared error")


def plot_balance(axes, rng):
    def risk(target, sigma, n):
        return np.mean(excess_risks(knn_regress, target, sigma, n, 1, 20, 40, rng))

    # With no noise only the bias is left, and with a target of 0 only the variance.
    sizes = np.array([32, 128, 512, 2048])
    bias = [risk(hard_wave(n, 1), 0.0, n) for n in sizes.tolist()]
    variance = [risk(lambda X: np.zeros(len(X)), 1.0, n) for n in sizes.tolist()]
    axes.loglog(sizes, bias, "o-", color="C3", label="squared bias")
    axes.loglog(sizes, variance, "o-", color="C4", label="variance")
    axes.loglog(sizes, sizes ** (-2 / 3), "k--", label="$n^{-2/3}$")
    axes.set(title="The balance, d = 1", xlabel="n", ylabel="mean squared error")


def figure():
    """Draw fits, bias and variance, error curves, limits and rates, and return the figure."""
    import matplotlib.pyplot as plt

    rng = np.random.default_rng(0)
    drawing, panels = plt.subplots(2, 3, figsize=(14, 8), layout="constrained")
    plots = plot_fits, plot_two_terms, plot_errors, plot_limits, plot_balance, plot_rates
    for plot, axes in zip(plots, panels.flat, strict=True):
        plot(axes, rng)
        axes.legend()
    return drawing


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    try:
        figure()
        plt.show()
    except NotImplementedError:
        plt.close()
        print("Finish the exercises to see the figure.")


# %% [markdown] question="reading_curves"
# ## Written question: Reading the error curves
#
# 1. In the top right panel, look at $k = 1$. Why is the training error 0? Why is the test error
#    about *twice* the Bayes risk, for both sizes of sample?
# 2. In the same panel, roughly which $k$ is best for each $n$? Use bias and variance to explain why
#    the best $k$, and the best test error, move as they do when $n$ grows.
# 3. From the slopes in the bottom right panel, how many times more data does it take to divide the
#    excess risk by 10 when $d = 1$? And when $d = 4$?
#

# %% [markdown]
# ### Your answer: Reading the error curves
#
# *Replace this line with your answer.*
