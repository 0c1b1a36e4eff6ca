# %% [markdown] tags=["introduction"]
# # Density estimation and decision trees
#
# Local methods answer a question about a point $x$ by looking at the observations near it. All of
# them must decide how near is near. A small neighbourhood holds few observations, so the answer is
# noisy. A large one blurs what it was meant to measure.
#
# In the first six exercises you estimate a probability density, where this balance can be worked
# out exactly. In the last three you return to regression, and let the data choose the
# neighbourhoods: that is what a decision tree does. Two written questions are marked by hand.

# %% [markdown]
# **Notation.** In density estimation, $X_1, \dots, X_n$ are independent draws from a density $p$ on
# the line. Integrals run over the whole line. The normal density with mean 0 and *standard
# deviation* $s$ is
#
# $$\varphi_s(x) = \frac{1}{s \sqrt{2 \pi}} \exp\left(-\frac{x^2}{2 s^2}\right).$$
#
# A sum of independent normal variables is normal, which gives the **product rule**
#
# $$\int \varphi_s(x - a) \, \varphi_t(x - b) \, dx = \varphi_{\sqrt{s^2 + t^2}}(a - b).$$
#
# The *kernel estimate* $\hat p_h(x)$, with bandwidth $h > 0$, is the mean of the $n$ bumps
# $\varphi_h(x - X_i)$. Its **mean integrated squared error** (MISE) is
# $\mathbb{E} \int (\hat p_h - p)^2$.
#
# **Conventions.**
#
# - Keep each name and the order of its arguments. You may assume that the arguments are valid.
# - `sample` has shape `(n,)` and `points` has shape `(m,)`. For trees, `X` has shape `(n, d)`, `y`
#   has shape `(n,)` and `X_test` has shape `(m, d)`. They are numpy arrays, of floats or of
#   integers, in no particular order. Values may repeat, and any of $n$, $m$ and $d$ may be 1 unless
#   the exercise says otherwise.
# - Do not round: results are compared to five significant digits.
# - `rng` is a `numpy.random.Generator`. Take every random number from it, in any way you like. Do
#   not create or seed a generator of your own, and do not use `np.random.rand` and its relatives.
# - Plain loops are fast enough, and a list is as good as an array. But `scipy.stats.norm.pdf` is
#   too slow to call on one number at a time. You may use your answers to other exercises.
#
# **Data.** `data/wine.csv` holds 13 chemical measurements of each of 178 Italian wines. It is the
# Wine data set of M. Forina and colleagues, from S. Aeberhard and M. Forina's entry in the UCI
# Machine Learning Repository (doi:10.24432/C5PC7J, licence CC BY 4.0). Our copy is scikit-learn's,
# without the class labels. Wherever it is used, it is read for you.

# %%
import numpy as np

# %% [markdown]
# ## 1. The kernel density estimate
#
# A histogram counts the observations in fixed bins, so it jumps at edges that the data did not
# choose. The **kernel density estimate** puts a small smooth bump on each observation instead, and
# averages the bumps:
#
# $$\hat p_h(x) = \frac1n \sum_{i=1}^n \varphi_h(x - X_i).$$
#
# The width $h > 0$ is the *bandwidth*. Each bump is a density, so their average is one too.
#
# Write `gaussian_kde(sample, points, h)`, which returns $\hat p_h$ at each of the `points`, with
# shape `(m,)`. Write it yourself: an answer that uses `scipy.stats.gaussian_kde` earns nothing.
#
# *Example.* For the sample $0, 1, 4$ and $h = 0.5$, the estimate at $1$ is
# $(0.107982 + 0.797885 + 0.000000) / 3$. At the points $1$ and $3$ the result is about
# `[0.301956, 0.0360832]`.


# %%
def gaussian_kde(sample, points, h):
    """The Gaussian kernel density estimate with bandwidth h, at each of the points."""
    # `gaussian_kde` earns nothing if it uses `scipy.stats.gaussian_kde`.
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. The nearest-neighbour density estimate
#
# A kernel estimate's one bandwidth may be too wide where the data are dense, and too narrow in the
# tails. The idea of $k$ nearest neighbours is to fix the number of observations, and let the width
# adapt.
#
# Let $r$ be the distance from $x$ to its $k$-th nearest observation. The interval $[x - r, x + r]$
# then has a probability of about $k / n$. The **$k$-nearest-neighbour density estimate** at $x$ is
# the height that a *constant* density would need, to give the interval exactly that probability.
#
# Turn this into a formula, and write `knn_density(sample, points, k)` for any $1 \le k \le n$. It
# returns the estimate at each of the `points`, with shape `(m,)`. An observation at $x$ itself is a
# neighbour at distance 0, and a repeated one counts each time. Use $k / n$ even if ties put more
# than $k$ observations in the interval. In the tests $r$ is never 0.
#
# Far from the data this estimate falls only like $1 / |x|$. Its integral is therefore infinite, and
# you should not try to normalise it.
#
# *Example.* For the sample $0, 1, 4, 9, 11$ and $k = 3$, the interval around $2$ is $[0, 4]$ and
# the one around $9$ is $[4, 14]$. At those two points the result is `[0.15, 0.06]`.


# %%
def knn_density(sample, points, k):
    """The k-nearest-neighbour density estimate, at each of the points."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. Bias and variance, exactly
#
# We judge the kernel estimate by its MISE. At each $x$ the mean squared error is a squared bias
# plus a variance, so
#
# $$\mathrm{MISE} = \mathbb{E} \int (\hat p_h(x) - p(x))^2 \, dx
# = \int (\mathbb{E} \hat p_h(x) - p(x))^2 \, dx + \int \mathrm{Var} \, \hat p_h(x) \, dx.$$
#
# When $p$ is itself normal, both integrals have closed forms. All you need is the product rule.
#
# Let $p = \varphi_\sigma$. First find $\mathbb{E} \hat p_h(x)$, and integrate the squared bias.
# Then use the fact that $\hat p_h(x)$ is a mean of $n$ independent terms, and integrate its
# variance.
#
# Write `mise_terms(n, h, sigma)`, which returns the pair `(squared_bias, variance)` of the two
# integrals. They must be exact for every $n \ge 1$, and not approximations for a small $h$. In the
# tests, $h / \sigma$ lies between $0.05$ and $20$.
#
# *Example.* For $n = 5$, $h = 4$ and $\sigma = 3$, the mean of the estimate is $\varphi_5$, and the
# result is about `(0.0136145, 0.00282095)`.


# %%
def mise_terms(n, h, sigma):
    """The integrated squared bias and variance of the estimate, for n draws from N(0, sigma^2)."""

    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 4. The best bandwidth, and the rate
#
# In general, the bias of the kernel estimate depends on how sharply $p$ bends. Smoothing lowers
# peaks and fills valleys, but it leaves a straight slope alone.
#
# **Theorem.** Let $p$ be twice continuously differentiable, with a finite *roughness*
# $R = \int p''(x)^2 \, dx$. Then for every $n \ge 1$ and $h > 0$,
#
# $$\mathrm{MISE} \le \frac{R \, h^4}{4} + \frac{1}{2 \sqrt{\pi} \, n h}.$$
#
# Find the $h$ that minimises this bound. You should see that the bound is then a constant times
# $n^{-4/5}$. That is slower than the $1/n$ of a correct parametric model, and it is the price of
# assuming smoothness alone.
#
# Write `kde_errors(draw, density, roughness, grid, n, reps)`, which measures the error at that
# bandwidth and returns an array of shape `(reps,)`. For each entry:
#
# 1. Call `draw(n)`, which returns an array of $n$ new observations from $p$. The tests do not tell
#    you what $p$ is, so there is no other way to get a sample.
# 2. Compute $\hat p_h$ on the `grid`, with the $h$ that you found, for $R$ = `roughness`.
# 3. Record $\Delta \sum_g (\hat p_h(g) - p(g))^2$, which stands in for the integral. The sum is
#    over all the points $g$ of the grid, the two ends included, and $\Delta$ is their spacing.
#
# `grid` is an increasing, evenly spaced array of 2 to 40 floats, and `density(grid)` returns the
# array of the values of $p$ there. Each call of `draw` or `density` takes time in the grader, so do
# not call them for one number at a time. The tests compare the *distribution* of your values with
# the right one, for $n$ up to 256 and up to 100 replicates. They also check exact values, with a
# `draw` that always returns the same sample.
#
# *Example.* For $n = 3$ and $R = 0.2$ the bandwidth is about $0.859902$. If `draw` returns
# $0, 1, 3$, the estimate on the grid $0, 0.5, 1$ is about $0.233643$, $0.263447$, $0.243635$. If
# `density` returns $0.2$ at all three, the value to record is about `0.00353071`.


# %%
def kde_errors(draw, density, roughness, grid, n, reps):
    """`reps` independent integrated squared errors, at the bandwidth that minimises the bound."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. The curse of dimensionality
#
# In $\mathbb{R}^d$ the bump of the kernel estimate becomes a product,
# $\varphi_h(x_1) \cdots \varphi_h(x_d)$. For a density with two square-integrable derivatives, the
# integrated squared bias is of order $h^4$ in every dimension. The integrated variance, which is
# the rest of the MISE, changes. On the line it is of order $1 / (n h)$: work out where that $1/h$
# comes from.
#
# The bandwidth that balances the two terms is of order $n^a$, and the MISE is then of order $n^b$.
# Set `exponents` to the pair `(a, b)` for $d = 6$. Give fractions, or three significant digits.
#
# *Example.* For $d = 1$, the answer would be `(-1 / 5, -4 / 5)`.

# %%
exponents = ...  # Replace the dots with your answer.

# %% [markdown] question="nadaraya_watson_rate"
# ## The rate of the Nadaraya-Watson estimate
#
# In regression, as for a density, a bandwidth must balance bias against variance. Let $X$ be
# uniform on $[0, 1]^d$ and $Y = f^*(X) + \varepsilon$, where the noise is independent of $X$, with
# mean 0 and variance $\sigma^2$. Suppose that $|f^*| \le B$, and that
# $|f^*(x) - f^*(z)| \le L \|x - z\|_\infty$ for all $x$ and $z$. We see $n$ independent pairs
# $(X_i, Y_i)$.
#
# Fix $x \in [0, 1]^d$ and $0 < h \le 1/2$. The *window* holds the $X_i$ with
# $\|X_i - x\|_\infty \le h$, and $N$ is their number. The Nadaraya-Watson estimate $\hat f(x)$ with
# a box kernel is the mean of their outputs, or 0 if $N = 0$.
#
# 1. Condition on the inputs. Show that if $N \ge 1$, the mean squared error of $\hat f(x)$ is at
#    most $L^2 h^2 + \sigma^2 / N$.
# 2. Deduce that $\mathbb{E} (\hat f(x) - f^*(x))^2 \le L^2 h^2 + (2 \sigma^2 + B^2) / (n h^d)$. You
#    may use that a binomial variable $N$ with parameters $n$ and $q$ has
#    $\mathbb{E} [1 / (N + 1)] \le 1 / (n q)$.
# 3. Choose $h$, and give the rate in $n$. By what factor must $n$ grow to divide the bound by 4?
#

# %% [markdown]
# ### Your answer: The rate of the Nadaraya-Watson estimate
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 6. Choosing the bandwidth from the data
#
# The best bandwidth depends on the very density that we are trying to find. To choose one from the
# data alone, expand the integrated squared error:
#
# $$\int (\hat p_h - p)^2 = \int \hat p_h^2 - 2 \int \hat p_h \, p + \int p^2.$$
#
# The last term does not depend on $h$, and we can compute the first. The middle integral is the
# mean of $\hat p_h$ at a *new* observation. Each $X_i$ can play that part for the estimate
# $\hat p_{h, -i}$ that is built from the other $n - 1$. This gives the **cross-validation score**
#
# $$\mathrm{CV}(h) = \int \hat p_h(x)^2 \, dx - \frac2n \sum_{i=1}^n \hat p_{h, -i}(X_i).$$
#
# Its expectation is exactly $\mathrm{MISE} - \int p^2$, so we choose the $h$ with the lowest score.
#
# Find a closed form for the integral, and write `cv_score(sample, h)` for $2 \le n \le 200$. Leave
# out one observation at a time: if another has the same value, that one stays in.
#
# *Example.* For the sample $0, 1$ and $h = 1$, the integral is about $0.250895$, and each of the
# two estimates $\hat p_{h, -i}(X_i)$ is $\varphi_1(1)$, or $0.241971$. The score is about
# `-0.233046`. For the sample $0, 1, 4$ and $h = 0.5$ it is about `0.162214`.


# %%
def cv_score(sample, h):
    """The leave-one-out estimate of the MISE less the integral of p^2, at bandwidth h."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. The best split
#
# In regression with $d$ features, a window that is narrow in all $d$ directions is nearly always
# empty. Yet the output often depends on only a few features. A **decision tree** looks at the
# outputs to decide which are worth cutting.
#
# A *split* is a feature $j$ and a threshold $t$. It sends the rows with $x_j \le t$ to the left,
# and the rest to the right. Each side then predicts its own mean output, so the *cost* of the split
# is the sum of the squared errors that remain:
#
# $$\sum_{i \text{ left}} (y_i - \bar y_{\text{left}})^2
# + \sum_{i \text{ right}} (y_i - \bar y_{\text{right}})^2.$$
#
# The thresholds to try for a feature are the midpoints between its consecutive *distinct* values,
# so neither side is ever empty. For outputs that are 0 or 1, this cost ranks the splits just as the
# *Gini impurity* of classification trees does.
#
# Write `best_split(X, y)`, which returns the pair `(j, t)` of a split with the least cost. Features
# are numbered from 0. Break ties as you like. Return a split even if it is no better than not
# splitting, and return `None` only if there is none: that is, if all the rows of `X` are equal. The
# tests have up to 120 rows and 12 features, so you can afford to try every split in turn.
#
# *Example.* Take the rows $(1, 5)$, $(2, 3)$, $(4, 8)$, $(7, 4)$ with outputs $1, 9, 2, 6$. The
# thresholds $1.5$, $3$ and $5.5$ of feature 0 cost $24.7$, $40$ and $38$. The thresholds $3.5$,
# $4.5$ and $6.5$ of feature 1 cost $14$, $5$ and $32.7$. The result is `(1, 4.5)`.


# %%
def best_split(X, y):
    """The (feature, threshold) of a split with the least cost, or None if there is no split."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. Growing a tree
#
# Finding the best tree of a given size is hard, so trees are grown greedily. Start with all the
# training rows in one *node*, at depth 0. Take a best split of the node's rows, and treat each side
# in the same way, as a node that is one deeper. A node that is not split is a *leaf*.
#
# To predict at $x$, follow the splits down to a leaf, and return the mean output of its training
# rows. So a tree is a local average, over boxes that were chosen from the data.
#
# Complete the class `RegressionTree(max_depth)`, where `max_depth` is at least 0.
#
# - `fit(X, y)` grows the tree, and forgets any earlier one. A node is a leaf if its depth is
#   `max_depth`, or if it has no split. Do not stop because a split gains nothing: the next one may
#   gain a lot. You may stop when all the outputs in a node are equal. By custom `fit` returns
#   `self`, but the tests do not rely on that.
# - `predict(X_test)` returns the predictions, with shape `(m,)`. A point that lies exactly on a
#   threshold goes to the left.
#
# Store the tree as you like, and add any helpers that you need. Splits often tie in small nodes,
# and the tests accept every way of choosing among them. The sizes are as in exercise 7.
#
# *Example.* Fit the data of exercise 7. At depth 0 every prediction is $4.5$. At depth 1 the
# predictions at $(0, 4.5)$ and $(0, 6)$ are `[7.5, 1.5]`. At depth 2 each row has a leaf of its
# own, so the predictions at the training rows are `[1, 9, 2, 6]`.


# %%
class RegressionTree:
    """A regression tree for the square loss, grown greedily."""

    def __init__(self, max_depth):
        self.max_depth = max_depth

    def fit(self, X, y):
        """Grow the tree on the rows of X and their outputs y."""
        raise NotImplementedError  # Replace this line with your answer.

    def predict(self, X_test):
        """The mean output in the leaf of each row of X_test."""
        raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. Bagging
#
# A deep decision tree is unstable: change a few rows, and an early split may change, with all that
# lies below it. We would like to average the trees of many training sets, but we have only one.
# **Bagging** imitates the others. A *bootstrap sample*, or bag, is $n$ rows drawn from the $n$
# training rows, uniformly, independently and *with replacement*. Some rows appear several times,
# and for large $n$ a share of about $1/e$ do not appear at all. A *random forest* is bagging of
# trees that may use only a random subset of the features at each split.
#
# Write `bagging(learner, X, y, X_test, bags, rng)`. Draw `bags` independent bootstrap samples, and
# call `learner(X_bag, y_bag, X_test)` once for each. It returns an array of $m$ predictions. Return
# the mean of those arrays, with shape `(m,)`. Use the learner that you are given: the tests pass
# some that are not trees, and that report on the rows which they receive.
#
# *Example.* Let $y = (0, 6)$, and let the learner always predict the mean of its outputs. One bag
# gives $0$, $3$ or $6$, with probabilities $1/4$, $1/2$ and $1/4$. With many bags the result is
# close to $3$.


# %%
def bagging(learner, X, y, X_test, bags, rng):
    """The mean of the learner's predictions at X_test, over `bags` bootstrap samples."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure is drawn by your functions. It is not graded. With plain loops in `best_split`, it may
# take a minute.
#
# - Top left: the density of the wines' flavanoid content. A small bandwidth invents peaks, and a
#   large one hides them. The nearest-neighbour estimate is jagged, and its tails are too heavy.
# - Top right: for a standard normal density, the bias grows with $h$ and the variance falls. The
#   bound is close to their sum near the best bandwidth.
# - Bottom left: your simulated errors follow the exact MISE, which closes in on the bound and its
#   slope of $-4/5$. With a fixed bandwidth, the error stops falling.
# - Bottom right: trees predict a wine's alcohol content from its other 12 measurements. The test
#   errors come from three-fold cross-validation.


# %%
ROUGHNESS = 3 / (8 * np.sqrt(np.pi))  # of the standard normal density


def standard_normal(x):
    return np.exp(-np.square(x) / 2) / np.sqrt(2 * np.pi)


def bound(n, h):
    return ROUGHNESS * h**4 / 4 + 1 / (2 * np.sqrt(np.pi) * n * h)


def read_wine():
    return np.loadtxt("data/wine.csv", delimiter=",", skiprows=1)


def plot_densities(axes, rng):
    sample, grid = read_wine()[:, 6], np.linspace(-0.5, 5.5, 400)
    best = min(np.geomspace(0.04, 1, 15), key=lambda h: cv_score(sample, h))
    axes.plot(sample, np.zeros(len(sample)), "|", color="grey")
    axes.plot(grid, gaussian_kde(sample, grid, 0.03), color="silver", label="h = 0.03")
    axes.plot(grid, gaussian_kde(sample, grid, best), lw=2.5, label=f"h = {best:.2f}, by CV")
    axes.plot(grid, gaussian_kde(sample, grid, 1.0), label="h = 1")
    axes.plot(grid, knn_density(sample, grid, 30), label="30 neighbours")
    axes.set(title="Four estimates from 178 wines", xlabel="flavanoids", ylabel="density")


def plot_balance(axes, rng):
    widths = np.geomspace(0.05, 2, 60)
    squared_bias, variance = np.array([mise_terms(1000, h, 1.0) for h in widths]).T
    axes.loglog(widths, squared_bias, label="squared bias")
    axes.loglog(widths, variance, label="variance")
    axes.loglog(widths, squared_bias + variance, lw=2.5, label="MISE")
    axes.loglog(widths, bound(1000, widths), "k--", label="bound")
    axes.set(title="Bias and variance, n = 1000", xlabel="h", ylabel="error", ylim=(1e-5, 0.2))


def plot_rate(axes, rng):
    def simulated(n):
        return np.mean(kde_errors(rng.standard_normal, standard_normal, ROUGHNESS, grid, n, 50))

    sizes, grid = 4 ** np.arange(1, 7), np.linspace(-4, 4, 40)
    widths = np.geomspace(0.1, 1, 400)
    best = {n: widths[np.argmin(bound(n, widths))] for n in sizes.tolist()}
    axes.loglog(sizes, [simulated(n) for n in best], "o", label="simulated")
    axes.loglog(sizes, [sum(mise_terms(n, h, 1.0)) for n, h in best.items()], "C0", label="exact")
    axes.loglog(sizes, [sum(mise_terms(n, 0.8, 1.0)) for n in best], "C1", label="h fixed at 0.8")
    axes.loglog(sizes, [bound(n, h) for n, h in best.items()], "k--", label="bound, $n^{-4/5}$")
    axes.set(title="The rate", xlabel="n", ylabel="MISE")


def plot_trees(axes, rng):
    wine = read_wine()
    X, y, folds = wine[:, 1:], wine[:, 0], np.arange(len(wine)) % 3

    def errors(depth, held):
        def learner(X_train, y_train, X_test):
            tree = RegressionTree(depth)
            tree.fit(np.asarray(X_train), np.asarray(y_train))
            return np.asarray(tree.predict(np.asarray(X_test)))

        losses = (learner(X[~held], y[~held], X) - y) ** 2
        bagged = bagging(learner, X[~held], y[~held], X[held], 10, rng)
        return losses[~held].mean(), losses[held].mean(), np.mean((bagged - y[held]) ** 2)

    depths = [0, 1, 2, 3, 5, 8]
    curves = np.mean([[errors(depth, folds == k) for depth in depths] for k in range(3)], axis=0)
    names = "one tree, training error", "one tree, test error", "10 bagged trees, test error"
    for name, curve in zip(names, curves.T, strict=True):
        axes.plot(depths, curve, "o-", label=name)
    axes.set(title="Predicting alcohol content", xlabel="depth", ylabel="mean squared error")


def figure():
    """Draw density estimates, their error and its rate, and trees, and return the figure."""
    import matplotlib.pyplot as plt

    rng = np.random.default_rng(0)
    drawing, panels = plt.subplots(2, 2, figsize=(11, 8), layout="constrained")
    plots = plot_densities, plot_balance, plot_rate, plot_trees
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

# %% [markdown] question="why_bagging_helps"
# ## What bagging can and cannot do
#
# Fix a test point, and let $T_1, \dots, T_B$ be the predictions there of the trees of $B$ bags.
# They are random through both the training set and the bags. All have the same mean and the same
# variance $v$, and any two have the same correlation $\rho$.
#
# 1. Find the variance of their average. What happens to it as $B$ grows, and what to the bias?
# 2. Use this to explain the three curves in the bottom right of your figure. At which depths does
#    bagging help most, and why?
#

# %% [markdown]
# ### Your answer: What bagging can and cannot do
#
# *Replace this line with your answer.*
