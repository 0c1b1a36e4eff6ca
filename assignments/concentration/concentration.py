# %% [markdown] tags=["introduction"]
# # Concentration inequalities
#
# A learner sees averages over a sample, but it cares about expectations. How far apart can the two
# be? You will compute the standard bounds on that distance, turn them into error bars and sample
# sizes, and then simulate, to see how far each bound is from the truth.
#
# There are ten exercises to code, and two written questions that are marked by hand.

# %% [markdown]
# A *concentration inequality* bounds the probability that an average differs from its expectation
# by $t$ or more, which is called a *tail* probability.
#
# **Notation.** $Z_1, \dots, Z_n$ are independent, $\bar Z = \frac1n \sum_i Z_i$ is their mean, and
# $\mu = \mathbb{E} \bar Z$. A deviation $t > 0$ is always of the *mean*, never of the sum. $\log$
# is the natural logarithm, and $0 < \delta < 1$.
#
# **Conventions.**
#
# - Keep each function's name and the order of its arguments. You may assume that they are valid.
#   They are single numbers unless the exercise says otherwise.
# - Do not round: results are compared to six significant digits, however small they are.
# - A bound on a probability may exceed 1. You may cap it at 1 or leave it; both are right.
# - `rng` is a `numpy.random.Generator`. Take every random number from it, in any way you like. Do
#   not create or seed a generator of your own, and do not use `np.random.rand` and its relatives.
# - Plain loops are fast enough, and a list is as good as an array.

# %%
import math

import numpy as np

# %% [markdown]
# ## 1. Markov and Chebyshev
#
# **Markov's inequality.** If $Y \ge 0$ and $u > 0$, then
# $\mathbb{P}(Y \ge u) \le \mathbb{E} Y / u$.
#
# Many tail bounds come from applying Markov's inequality to a well-chosen $Y$. The simplest choice
# is $Y = (\bar Z - \mu)^2$, with $u = t^2$. The expectation of this $Y$ is the variance of the
# mean, so we get **Chebyshev's inequality**:
#
# $$\mathbb{P}(|\bar Z - \mu| \ge t) \le \frac{\operatorname{Var}(\bar Z)}{t^2}.$$
#
# Write `chebyshev_tail(n, t, variance)`, which returns this bound when *each* $Z_i$ has the given
# variance.
#
# *Example.* A fair coin has variance $1/4$. The share of heads in 100 flips misses $1/2$ by $0.1$
# or more with probability at most `chebyshev_tail(100, 0.1, 0.25)`, which is `0.25`.


# %%
def chebyshev_tail(n, t, variance):
    """Chebyshev's bound on P(|mean - mu| >= t), for n variables that each have this variance."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. Chernoff's method
#
# Fix a number $s \ge 0$, and apply Markov's inequality, $\mathbb{P}(Y \ge u) \le \mathbb{E} Y / u$,
# to $Y = e^{s n (\bar Z - \mu)}$. Whenever $\bar Z - \mu \ge t$, we have $Y \ge e^{snt}$, so the
# probability of that event is at most $e^{-snt}\, \mathbb{E} Y$.
#
# Suppose that the $Z_i$ are copies of one variable $Z$. Then $Y$ is the product of the $n$
# independent factors $e^{s (Z_i - \mu)}$, and its expectation is the product of theirs. So, for
# *every* $s \ge 0$,
#
# $$\mathbb{P}(\bar Z - \mu \ge t) \le \left(e^{-st}\, \mathbb{E}\, e^{s (Z - \mu)}\right)^n.$$
#
# We are free to pick the $s$ that makes the right-hand side smallest, and doing so is **Chernoff's
# method**. The bound is *one-sided*: it covers only a mean that is too large. With a good $s$ it
# falls exponentially in $n$, whereas Chebyshev's bound falls like $1/n$.
#
# Write `chernoff_tail(n, t, values, probabilities, s_grid)`. The last three arguments are 1-D numpy
# arrays, and $Z$ equals `values[j]` with probability `probabilities[j]`. Return the best bound that
# any $s$ in `s_grid` gives. Do not search between the grid's points.
#
# *Example.* A fair sign is $-1$ or $1$ with equal probability, and has
# $\mathbb{E}\, e^{sZ} = \cosh s$. With $n = 10$ and $t = 0.5$, the grid $s = 0, 0.5, 1$ gives the
# bounds $1$, $0.2728$ and $0.5157$, so the result is about `0.272844`.


# %%
def chernoff_tail(n, t, values, probabilities, s_grid):
    """The best of Chernoff's bounds on P(mean - mu >= t), over the s in s_grid."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. Hoeffding's inequality
#
# A learner does not know the law of its data. Often it does know a range in which each variable
# must lie, and that is enough to bound the tails.
#
# **Hoeffding's lemma.** If $Z$ lies in $[a, b]$, then for every real $s$,
#
# $$\mathbb{E}\, e^{s (Z - \mathbb{E} Z)} \le e^{s^2 (b - a)^2 / 8}.$$
#
# Chernoff's method applies Markov's inequality to such an exponential. With the lemma, it gives the
# next result.
#
# **Hoeffding's inequality.** If every $Z_i$ lies in $[a, b]$, then
#
# $$\mathbb{P}(|\bar Z - \mu| \ge t) \le 2 \exp\left(-\frac{2 n t^2}{(b - a)^2}\right).$$
#
# Write `hoeffding_tail(n, t, a=0.0, b=1.0)`, which returns this two-sided bound.
#
# *Example.* `hoeffding_tail(100, 0.1)` is $2 e^{-2}$, about `0.270671`. For 100 flips of a fair
# coin, that is no better than Chebyshev's inequality. With 1,000 flips it is $4 \cdot 10^{-9}$,
# while Chebyshev's bound is $0.025$.


# %%
def hoeffding_tail(n, t, a=0.0, b=1.0):
    """Hoeffding's bound on P(|mean - mu| >= t), for n variables in [a, b]."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="hoeffding_proof"
# ## Written question: From the lemma to the inequality
#
# Let $Z_1, \dots, Z_n$ be independent variables in $[a, b]$, where $a < b$. They need not have the
# same law. Prove Hoeffding's inequality, as exercise 3 states it. You may use Markov's inequality
# and Hoeffding's lemma without proof. Say where you use independence, and where the factor 2 in
# front comes from.
#

# %% [markdown]
# ### Your answer: From the lemma to the inequality
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 4. An error bar, with unequal ranges
#
# Hoeffding's inequality does not need the variables to share one range, since its proof treats each
# of them separately. If $Z_i \in [a_i, b_i]$, then
#
# $$\mathbb{P}(|\bar Z - \mu| \ge t) \le
# 2 \exp\left(-\frac{2 n^2 t^2}{\sum_{i=1}^n (b_i - a_i)^2}\right).$$
#
# In practice one fixes the probability $\delta$ and asks for $t$. The *radius* is the $t$ at which
# the bound equals $\delta$: with probability at least $1 - \delta$, $\mu$ lies within it of
# $\bar Z$.
#
# Write `hoeffding_radius(delta, lows, highs)`, which returns this radius. `lows` and `highs` are
# numpy arrays of length $n$ that hold the $a_i$ and the $b_i$.
#
# *Example.* For 100 variables in $[0, 1]$ and $\delta = 0.05$ the radius is about `0.135810`. Widen
# just one of the ranges to $[0, 10]$ and it grows to about `0.191584`.


# %%
def hoeffding_radius(delta, lows, highs):
    """The t at which Hoeffding's two-sided bound equals delta, for Z_i in [lows[i], highs[i]]."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. Bernstein's inequality
#
# Hoeffding's inequality knows only the range, so it gives the same bound for a coin that almost
# never lands heads as for a fair one. Yet the mean of the first coin varies far less. Bernstein's
# inequality takes the variance into account as well.
#
# **Bernstein's inequality.** If every $Z_i$ has variance $\sigma^2$ and
# $|Z_i - \mathbb{E} Z_i| \le c$, then
#
# $$\mathbb{P}(|\bar Z - \mu| \ge t) \le
# 2 \exp\left(-\frac{n t^2}{2 \sigma^2 + 2 c t / 3}\right).$$
#
# **Compared with the notes.** Here $c$ bounds the *centred* variable $Z_i - \mathbb{E} Z_i$. Bach's
# first lecture (section 6.4) asks only that $|Z_i| \le c$, which is enough when the mean is 0, as
# in its proof, but not in general. If you read the proof in Rigollet's third lecture (section 2.3),
# add the missing 1: its bound on $\mathbb{E}\, e^{sX}$ should be
# $1 + s^2 \operatorname{Var}(X)\, g(s)$.
#
# Write `bernstein_tail(n, t, variance, c)`, which returns this bound. `variance` is $\sigma^2$.
#
# *Example.* A classifier that errs 1% of the time has a loss with $\sigma^2 \le 0.01$ and $c = 1$.
# `bernstein_tail(1000, 0.02, 0.01, 1.0)` is about `1.22884e-05`. Hoeffding's bound is $0.90$.


# %%
def bernstein_tail(n, t, variance, c):
    """Bernstein's bound on P(|mean - mu| >= t), for n variables with |Z - EZ| <= c."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 6. Bernstein's error bar
#
# Let every $Z_i$ have variance $\sigma^2$ and $|Z_i - \mathbb{E} Z_i| \le c$. We fix $\delta$ and
# ask for a *radius*: a $t$ that $|\bar Z - \mu|$ exceeds with probability at most $\delta$. Write
# $L = \log(2 / \delta)$. Bernstein's bound on that probability equals $\delta$ when
# $n t^2 = L (2 \sigma^2 + 2 c t / 3)$, a quadratic equation whose positive root is
#
# $$t = \frac{c L}{3 n} + \sqrt{\left(\frac{c L}{3 n}\right)^2 + \frac{2 \sigma^2 L}{n}}.$$
#
# The inequality $\sqrt{u + v} \le \sqrt u + \sqrt v$ gives a radius that is a little larger and
# easier to read. With probability at least $1 - \delta$,
#
# $$|\bar Z - \mu| \le \sqrt{\frac{2 \sigma^2 L}{n}} + \frac{2 c L}{3 n},
# \qquad L = \log \frac{2}{\delta}.$$
#
# The first term is the radius that Chernoff's method gives for Gaussians of variance $\sigma^2$.
# When the variance is tiny, the second term is the larger one, and the error shrinks like $1/n$.
# This is the source of the *fast rates* of learning theory.
#
# **Compared with the notes.** Bach's first lecture (section 6.4) has $\log(1 / \delta)$ in this
# radius. That is right for one tail. We bound both, and give each the probability $\delta / 2$, so
# use $\log(2 / \delta)$.
#
# Write `bernstein_radius(n, delta, variance, c)`, which returns this simplified radius, not the
# exact root. The variance may be 0.
#
# *Example.* `bernstein_radius(1000, 0.05, 0.01, 1.0)` is about `0.0110486`. For variables in
# $[0, 1]$, Hoeffding's inequality gives the radius $0.043$.


# %%
def bernstein_radius(n, delta, variance, c):
    """A deviation that the mean exceeds with probability at most delta, by Bernstein."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. How large a test set?
#
# You will score $M$ classifiers on one test set of size $n$, and you want *all* $M$ average losses
# within $t$ of their expectations, except with probability $\delta$. The averages share their data,
# so they are dependent. That does not matter to the **union bound**:
#
# $$\mathbb{P}(A_1 \cup \dots \cup A_M) \le \mathbb{P}(A_1) + \dots + \mathbb{P}(A_M).$$
#
# Let $A_j$ be the event that the average loss of classifier $j$ misses its expectation by $t$ or
# more. A two-sided tail bound covers each $A_j$, so it is enough that $M$ times this bound be at
# most $\delta$.
#
# Write `sample_sizes(t, delta, M, variance)`, which returns a pair of integers: the smallest $n$
# that achieves this with the bound of exercise 3, then the smallest with that of exercise 5. Each
# loss lies in $[0, 1]$ and has the given variance; take $c = 1$.
#
# *Example.* `sample_sizes(0.01, 0.05, 1, 0.01)` is `(18445, 984)`. Twenty classifiers need less
# than twice as much: `sample_sizes(0.01, 0.05, 20, 0.01)` is `(33424, 1783)`.
#
# **Compared with the notes.** Bach's first lecture (section 6.4) calls Bernstein's inequality a
# strict improvement on Hoeffding's for small deviations, but it does not always win. Comparing the
# two exponents shows that it is the better one exactly when $\sigma^2 + c t / 3 < (b - a)^2 / 4$.
# Try `variance=0.25`.
#
# That lecture (section 6) also states the union bound for any infinite family of events. The family
# must be countable. If $U$ is uniform on $[0, 1]$, each event $U = x$ has probability 0, and yet
# one of them is sure to happen.


# %%
def sample_sizes(t, delta, M, variance):
    """The test-set sizes that Hoeffding and Bernstein ask for, in that order."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. Simulating a tail
#
# To see how loose a tail bound is, we can simulate the tail. One *experiment* draws $n$ independent
# Bernoulli($p$) variables and takes their mean $\bar Z$.
#
# Write `tail_frequency(n, p, t, trials, rng)`. It runs exactly `trials` independent experiments and
# returns the share of them in which $\bar Z - p \ge t$. The event is one-sided, and it includes
# equality. Here $0 \le p \le 1$ and $t \ge 0$. In the tests, $p$, $t$ and $1/n$ are multiples of
# $1/64$, which floats hold exactly, so rounding cannot move a mean across the threshold.
#
# The result is random. The tests call your function many times and compare the results with their
# exact distribution, at several settings of all four numbers that you are not told. Any correct
# simulation passes, and the exact probability does not.
#
# *Example.* For $n = 16$, $p = 1/4$ and $t = 1/8$, the event is "at least 6 ones" and has
# probability $0.1897$. With 100 trials, the result is usually between `0.11` and `0.27`.


# %%
def tail_frequency(n, p, t, trials, rng):
    """The share of `trials` experiments in which the mean of n Bernoulli(p), minus p, is >= t."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. The rate $n^{-1/2}$
#
# The error bar from Hoeffding's inequality shrinks like $n^{-1/2}$, and no bound can do better when
# the $Z_i$ are Bernoulli($p$) with a fixed $0 < p < 1$. By the **central limit theorem**,
# $\sqrt n (\bar Z - p)$ tends in law to a Gaussian of variance $p (1 - p)$, and
#
# $$\mathbb{E} |\bar Z - p| \approx \sqrt{\frac{2 p (1 - p)}{\pi n}}.$$
#
# Write `mean_deviations(n, p, reps, rng)`. It runs `reps` independent experiments, each of which
# draws $Z_1, \dots, Z_n$, and returns their values of $|\bar Z - p|$ as an array of shape
# `(reps,)`, in the order drawn. Simulate the Bernoulli variables or their sum, not the Gaussian
# limit. The tests check the distribution at several $n$ and $p$ that you are not told.
#
# *Example.* With $n = 4$ and $p = 1/4$, each value is `0`, `0.25`, `0.5` or `0.75`, and their
# average is near $0.158$.


# %%
def mean_deviations(n, p, reps, rng):
    """`reps` independent values of |mean - p|, each for the mean of n Bernoulli(p) draws."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 10. The rate $\sqrt{\log M}$
#
# Each of $M$ classifiers has a test error that differs from its risk by a random amount. The one
# that scores best may owe that to luck, so it can look better than it is by as much as the largest
# of $M$ random errors. How large is that on average?
#
# Call a variable $G$ *sub-Gaussian* with parameter $\sigma$ if
# $\mathbb{E}\, e^{s G} \le e^{s^2 \sigma^2 / 2}$ for all $s$. A centred Gaussian of variance
# $\sigma^2$ is one. By Hoeffding's lemma, so is $Z - \mathbb{E} Z$ for any $Z$ in $[0, 1]$, with
# $\sigma = 1/2$; that is the case in Bach's first lecture. If $G_1, \dots, G_M$ are such variables,
# independent or not, then
#
# $$\mathbb{E} \max_j G_j \le \sigma \sqrt{2 \log M}.$$
#
# Write `gaussian_maxima(M, reps, rng)`. One experiment draws $M \ge 1$ independent standard
# Gaussians and keeps the largest, with its sign. Return the results of `reps` independent
# experiments as an array of shape `(reps,)`, in the order drawn. The tests check the distribution
# at several $M$ that you are not told.
#
# *Example.* For $M = 10$ the values average about $1.54$, against a bound of $2.15$. The ratio of
# the two tends to 1, but very slowly.


# %%
def gaussian_maxima(M, reps, rng):
    """`reps` independent values of the largest of M independent standard Gaussians."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# Your functions draw this figure. It is not graded.
#
# - On the left, every bound lies above the simulated upper tail. Chernoff's is the closest, because
#   it uses the whole law, and because it bounds only that one tail.
# - In the middle, the slope is $-1/2$. To make the error 10 times smaller, you need 100 times the
#   data.
# - On the right, the maximum grows very slowly. Going from 10 candidates to 1,000 only about
#   doubles it.


# %%
def figure():
    """Draw simulated tails, deviations and maxima beside the theory, and return the figure."""
    import matplotlib.pyplot as plt

    rng = np.random.default_rng(0)
    n, p = 64, 1 / 8
    variance = p * (1 - p)
    ts = np.arange(1, 12) / n
    coin = np.array([0.0, 1.0]), np.array([1 - p, p])
    bounds = {
        "Chebyshev": [chebyshev_tail(n, t, variance) for t in ts],
        "Hoeffding": [hoeffding_tail(n, t) for t in ts],
        "Bernstein": [bernstein_tail(n, t, variance, 1 - p) for t in ts],
        "Chernoff": [chernoff_tail(n, t, *coin, np.linspace(0, 2, 101)) for t in ts],
    }
    tails = [tail_frequency(n, p, t, 20_000, rng) or math.nan for t in ts]
    sizes = 2 ** np.arange(3, 11)
    deviations = [np.mean(mean_deviations(int(size), p, 1000, rng)) for size in sizes]
    maxima = [np.mean(gaussian_maxima(int(size), 1000, rng)) for size in sizes]

    drawing, (left, middle, right) = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
    for name, bound in bounds.items():
        left.semilogy(ts, np.minimum(bound, 1), label=name)
    gaussian = [math.erfc(t * math.sqrt(n / (2 * variance))) / 2 for t in ts]
    left.semilogy(ts, gaussian, "--", color="grey", label="central limit theorem")
    left.semilogy(ts, tails, "ko", label="simulated")
    left.set(title=f"Tails, for n = {n} and p = 1/8", xlabel="t", ylabel="probability")

    limit = np.sqrt(2 * variance / (np.pi * sizes))
    middle.loglog(sizes, limit, "--", color="grey", label="central limit theorem: slope -1/2")
    middle.loglog(sizes, deviations, "ko", label="simulated")
    middle.set(title="Deviation of the mean", xlabel="n", ylabel="average of |mean - p|")

    right.semilogx(sizes, np.sqrt(2 * np.log(sizes)), label=r"bound $\sqrt{2 \log M}$")
    right.semilogx(sizes, maxima, "ko", label="simulated")
    right.set(title="Largest of M Gaussians", xlabel="M", ylabel="average maximum")
    for axes in (left, middle, right):
        axes.legend()
    return drawing


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    try:
        figure()
        plt.show()
    except NotImplementedError:
        print("Finish the exercises to see the figure.")


# %% [markdown] question="reading_tails"
# ## Written question: Reading the tails
#
# Look at the left panel of your figure, where $n = 64$ and $p = 1/8$, and Bernstein's bound uses
# $c = 7/8$. A few sentences are enough for each part.
#
# 1. Bernstein's bound is never above Hoeffding's. Explain why, with numbers. Would that still be so
#    for $p = 1/2$?
# 2. Over most of the panel, Chebyshev's bound is no worse than Hoeffding's. Which of them is better
#    if $t$ stays fixed and $n$ grows, and why?
# 3. The curve of the central limit theorem lies *below* the simulated points. Why does that not
#    contradict the theorem? What would go wrong if you used that curve to promise a small
#    probability of failure?
#

# %% [markdown]
# ### Your answer: Reading the tails
#
# *Replace this line with your answer.*
