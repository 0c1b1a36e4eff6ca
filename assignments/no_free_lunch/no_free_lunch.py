# %% [markdown] tags=["introduction"]
# # No free lunch
#
# Is there a learner that does well on every problem, given a thousand examples? There is not, and
# you will build the problems that defeat it. The exercises follow the proof of the theorem below.
# There are nine exercises to code, and two written questions that are marked by hand.

# %% [markdown]
# Write $\hat f_n$ for the classifier that a learner makes from $n$ examples. When the data have the
# distribution $P$, write $R_P$ for the risk and $R_P^*$ for the Bayes risk. The *expected excess
# risk* is $\mathbb{E}\,R_P(\hat f_n) - R_P^*$, where the expectation is over the sample. There are
# two ways to ask that it be small on every problem.
#
# - A learner is **universally consistent** if, for each fixed $P$, its expected excess risk tends
#   to 0 as $n \to \infty$. How many examples it needs may depend on $P$. Such learners exist: for
#   inputs in $\mathbb{R}^d$, Stone proved that the nearest-neighbour vote is one, if the number of
#   neighbours grows with $n$ but is a vanishing share of $n$.
# - We may instead fix $n$ first, and judge a learner by its worst case over a family $\mathcal{P}$
#   of distributions. The smallest worst case that any learner achieves is the **minimax risk** of
#   the family:
#
# $$\inf_{\text{learners}}\ \sup_{P \in \mathcal{P}}
# \left(\mathbb{E}\,R_P(\hat f_n) - R_P^*\right).$$
#
# If the family holds every distribution, the second demand cannot be met.
#
# **Theorem (no free lunch).** Take binary classification with the 0-1 loss, on an infinite set of
# inputs. For every learner and every sample size $n$,
#
# $$\sup_{P}\ \left(\mathbb{E}\,R_P(\hat f_n) - R_P^*\right) \ge \frac12,$$
#
# where $P$ ranges over all distributions of $(X, Y)$. Tossing a coin has the risk $1/2$, so the
# minimax risk of this family is exactly $1/2$: in the worst case, no learner does better than a
# coin.
#
# **Compared with the notes.** Bach's first lecture (section 4.3) writes consistency and the minimax
# risk in terms of the risk. We subtract the Bayes risk, because with noisy labels no learner's risk
# can tend to 0.
#
# **Conventions.**
#
# - The inputs are the $k$ *points* $0, \dots, k - 1$. A *labelling* $r$ is an integer array of
#   shape (k,) that gives each point the label 0 or 1.
# - Each labelling defines a distribution $P_r$: the input $X$ is uniform on the $k$ points, and
#   $Y = r_X$. There is no noise, so the Bayes risk is 0, and risk and excess risk are the same.
# - A *sample* is $n$ points drawn uniformly and independently, so **with replacement**, each with
#   its label $r_x$.
# - The *risk* of a classifier is the share of **all** $k$ points, seen or not, that it gets wrong.
# - A *learner* is a function `learner(x_train, y_train, x_test)` of three 1-D integer arrays (or
#   lists). It returns a numpy array with a label for each entry of `x_test`. The tests' learners
#   are deterministic, but may be foolish: some get even their training points wrong.
# - Each call to a learner is slow under the tests. Ask about all $k$ points in one call.
# - Arrays arrive as numpy arrays, and you may return a list. Do not round: numbers must be right to
#   six significant digits, however small. Plain Python loops are fast enough.
#
# The starter code has two learners to experiment with, `nearest` and `contrarian`. Both repeat the
# labels that they have seen.

# %%
import itertools

import numpy as np


def nearest(x_train, y_train, x_test):
    """Copy the label of the closest training point, the earliest in the sample on a tie."""
    distances = np.abs(np.subtract.outer(x_test, x_train))
    return np.asarray(y_train)[distances.argmin(axis=1)]


def contrarian(x_train, y_train, x_test):
    """At every point that is not in the sample, say the opposite of `nearest`."""
    labels = nearest(x_train, y_train, x_test)
    return np.where(np.isin(x_test, x_train), labels, 1 - labels)


# %% [markdown]
# ## 1. The hard distribution
#
# The distributions $P_r$ are the hard problems of the no-free-lunch theorem. Given $r$, return the
# table whose entry `[x, y]` is $P_r(X = x, Y = y)$. It has two columns, even if only one label
# occurs, and $k \ge 1$ rows.
#
# **Example.** The labelling `[1, 0, 0, 1]` gives `[[0, 0.25], [0.25, 0], [0.25, 0], [0, 0.25]]`.


# %%
def hard_distribution(labelling):
    """An array of shape (k, 2): the joint probabilities of X and Y."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. The memoriser
#
# The plainest learner for $P_r$ looks each test point up in the sample. If it is there, the learner
# repeats its label. If not, it says `default`, which is 0 or 1.
#
# Write it. Both `x_train` and `x_test` may be in any order and hold repeats, and a repeated
# training point always has the same label. The sample may be empty, but `x_test` is not. Points are
# integers from 0 to 10,000, and you are not told $k$.
#
# **Example.** With `x_train = [2, 0, 2]`, `y_train = [1, 0, 1]` and `x_test = [0, 1, 2, 3]`, the
# result is `[0, 0, 1, 0]` if `default` is 0, and `[0, 1, 1, 1]` if it is 1.


# %%
def memoriser(x_train, y_train, x_test, default=0):
    """An array with one label for each entry of x_test."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. The lower bound
#
# Which labelling defeats a given learner? The proof of the no-free-lunch theorem avoids this
# question by drawing $r$ at random, with a fair coin for each point. If the learner does badly on
# average over the labellings, then it does at least as badly on one of them.
#
# Let $X_1, \dots, X_n$ be the points of the sample, and $X$ the test point. If $X$ is not in the
# sample, its label is independent of all that the learner has seen, so any prediction is wrong half
# the time. This leads to a bound that holds for every learner:
#
# $$\max_r \mathbb{E}\,R_{P_r}(\hat f_n) \ge \frac12\,P(X \notin \{X_1, \dots, X_n\})
# = \frac12 \left(1 - \frac1k\right)^n.$$
#
# Return the right-hand side, for integers $2 \le k \le 10^6$ and $0 \le n \le 10^4$.
#
# **Example.** `nfl_lower_bound(4, 3)` is $27/128$, about `0.210938`.


# %%
def nfl_lower_bound(k, n):
    """The expected risk that every learner reaches on some labelling of k points."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="minimax_proof"
# ## Written question: The minimax risk on k points
#
# Let $\mathcal{P}_k$ be the family of the $2^k$ distributions $P_r$, for some $k \ge 2$.
#
# 1. Turn the sketch of exercise 3 into a proof, for a deterministic learner. Say what is random and
#    what you condition on, and derive the probability that $X$ is not in the sample.
# 2. The *memoriser* repeats the labels that it has seen, and says 0 elsewhere. Show that it has an
#    expected risk of at most $(1 - 1/k)^n$ on every labelling. What follows about the minimax risk
#    of $\mathcal{P}_k$, and about its limit as $n \to \infty$ with $k$ fixed?
#

# %% [markdown]
# ### Your answer: The minimax risk on k points
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 4. How many points does the adversary need?
#
# On $k$ points, every learner has an expected risk of at least $\frac12 (1 - 1/k)^n$ on some
# labelling. For a fixed $k$, this bound falls exponentially in $n$. But think of an adversary who
# builds the problem, and who may choose $k$ after seeing $n$. As $k \to \infty$ with $n$ fixed, the
# bound rises to $1/2$. That proves the no-free-lunch theorem.
#
# Return the smallest integer $k$ with
#
# $$\frac12 \left(1 - \frac1k\right)^n \ge \frac12 - \varepsilon,$$
#
# for $n \ge 1$ and $0 < \varepsilon < 1/2$. The answer is at most 100,000, and the tests avoid
# cases so close to equality that rounding could change it.
#
# **Example.** For $n = 10$, the bound is 0.3994 at $k = 45$ and 0.4013 at $k = 46$. So
# `points_needed(10, 0.1)` is `46`.


# %%
def points_needed(n, epsilon):
    """The least k at which the lower bound is within epsilon of 1/2."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. A learner's exact expected risk
#
# On a small problem, the expectation over the sample is a finite sum. There are $k^n$ ordered
# samples $(x_1, \dots, x_n)$, all equally likely, so
#
# $$S(r) = \mathbb{E}\,R_{P_r}(\hat f_n) = \frac{1}{k^n} \sum_{x_1, \dots, x_n} R_{P_r}(\hat f_n).$$
#
# Return $S(r)$ exactly, by training the learner on every sample. Its predictions may depend on the
# order of the sample and on repeats, so pass each sample as it is. Here $n \ge 1$, $k \ge 2$ and
# $k^n \le 100$, and $n$ may exceed $k$.
#
# **Example.** Let $r$ be `[0, 0, 1]` and $n = 1$. Trained on point 0 or 1, `nearest` says 0
# everywhere and has risk $1/3$. Trained on point 2, it has risk $2/3$. So
# `expected_risk(nearest, np.array([0, 0, 1]), 1)` is $4/9$.


# %%
def expected_risk(learner, labelling, n):
    """The learner's risk on this labelling, averaged over all samples of size n."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 6. Defeat the learner
#
# The proof of the no-free-lunch theorem shows that a bad labelling exists without naming it. For
# small $k$ you can search.
#
# `score(labelling)` returns a learner's expected risk $\mathbb{E}\,R_{P_r}(\hat f_n)$ for a
# labelling $r$, given as an array or a list. Return a labelling of $k$ points with the largest
# score, for $1 \le k \le 7$. Any of several equally bad ones passes. Assume nothing about `score`
# except that its values lie in $[0, 1]$.
#
# **Example.** A learner that always says 0 has the score `np.mean`, and
# `worst_labelling(np.mean, 3)` is `[1, 1, 1]`. If `score` is the expected risk of `nearest` with
# $n = 2$, then `worst_labelling(score, 4)` is `[0, 1, 0, 1]` or `[1, 0, 1, 0]`. This learner bets
# that neighbours agree, so it loses when they never do. What defeats `contrarian`?


# %%
def worst_labelling(score, k):
    """An array of k zeros and ones at which score is largest."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. No learner wins on average
#
# Fix the training points, and let the labelling run over all $2^k$ possibilities. For each, train
# the learner on `x_train` with the labels that this labelling gives, and count its errors on all
# $k$ points. Return how many labellings lead to 0 errors, how many to 1, and so on up to $k$.
# Here $1 \le k \le 6$, and `x_train` is not empty. Pass it as it is, with any repeats.
#
# **Theorem.** If a learner repeats the labels that it has seen, and `x_train` has $s$ distinct
# points, then $2^s \binom{k - s}{j}$ labellings lead to $j$ errors, whatever else it does.
#
# To see why, fix the labels of the $s$ seen points, which can be done in $2^s$ ways. That fixes all
# the learner's predictions. Then each set of $j$ unseen points is the set of its errors for exactly
# one labelling of the $k - s$ unseen points.
#
# So `nearest` and `contrarian` have the same record, and one can be better only if some labellings
# are more likely than others. In your function, do the count rather than quote the theorem, because
# the tests also use learners that break its assumption.
#
# **Example.** `error_counts(nearest, np.array([0, 2]), 4)` is `[4, 8, 4, 0, 0]`.


# %%
def error_counts(learner, x_train, k):
    """An array of shape (k + 1,): entry j counts the labellings that lead to j errors."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. More data, and no progress
#
# Large problems need simulation. Repeat this `reps` times, independently:
#
# 1. Draw a new labelling, with a fair coin for each of the $k$ points.
# 2. Draw a new sample of $n$ points, and train the learner on it, in the order drawn.
# 3. Record its exact risk: the share of the $k$ points that it gets wrong.
#
# Return the risks in the order drawn. Here $k \ge 2$, $n \ge 1$ and `reps` $\ge 1$, and $n$ may
# exceed $k$. For a learner that repeats the labels it has seen, the expected value is exactly
# $\frac12 (1 - 1/k)^n$, which is a lower bound for every learner. With $k = n^2$, that is about
# $e^{-1/n} / 2$. So there is no rate at all: the risk *rises* to $1/2$ as $n$ grows.
#
# Take every random number from `rng`, a `numpy.random.Generator`, in any way you like. Do not set a
# seed or call `np.random` yourself. The tests compare your values with their exact distribution,
# for several learners, at sizes that you are not told, with $k$ up to 1,024. An answer that never
# calls the learner earns nothing, even if its values have the law that the theorem predicts.
#
# **Example.** `simulated_risks(nearest, 4, 3, 5, rng)` might be `[0.25, 0, 0.5, 0.25, 0]`. Over
# many repetitions the mean is near $27/128$.


# %%
def simulated_risks(learner, k, n, reps, rng):
    """An array of shape (reps,): the risk on each of reps fresh labellings and samples."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. Arbitrarily slow rates
#
# The no-free-lunch theorem lets the problem change with $n$. A second theorem, which we do not
# prove, keeps the problem fixed. It shows that even a universally consistent learner can converge
# as slowly as you like. The setting is binary classification on an infinite set of inputs.
#
# **Theorem.** Let $a_n$ decrease to 0, however slowly, with $a_1 \le 1/16$. For every learner there
# is one distribution on which its expected excess risk is at least $a_n$ for **all** $n \ge 1$.
#
# No experiment can test that, but you can see the mechanism. Label each point by a fair coin,
# independently, and let $X$ (in the sample and at test time) equal $j$ with probability $p_j$. If
# $X$ is not among the sample's points $X_1, \dots, X_n$, any prediction is wrong half the time.
# That gives the least risk that a learner can have, on average over the labellings:
#
# $$\frac12\,P(X \notin \{X_1, \dots, X_n\}).$$
#
# Find a formula for this by conditioning on $X$, and return its exact value. `p` is a 1-D array of
# up to 20,000 probabilities that sum to 1, some perhaps 0, and $n \ge 0$ is an integer.
#
# Suppose that $p_j$ is proportional to $j^{-a}$ for $j = 1, 2, \dots$, where $a > 1$. Then the
# result falls like $n^{1/a - 1}$, which is very slow when $a$ is near 1. Such a law has a *heavy
# tail*: much of its probability is spread over rare points, which the learner has yet to see.
#
# **Example.** `slow_rate_risk(np.array([0.5, 0.25, 0.25]), 2)` is $13/64$, or `0.203125`. For a
# uniform `p` on $k$ points you should get $\frac12 (1 - 1/k)^n$.


# %%
def slow_rate_risk(p, n):
    """Half the probability that a new point is not among n earlier ones, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure uses exercises 3, 8 and 9. It is not graded.
#
# The left panel shows the mean risks of two learners on random labellings. Along one curve the
# number of points stays at 8, and along the other it grows with $n$. The right panel shows the risk
# of exercise 9, for three fixed laws of $X$.


# %%
def figure():
    """Your simulated and exact risks against the theory."""
    import matplotlib.pyplot as plt

    rng, sizes = np.random.default_rng(0), [2, 3, 4, 6, 8, 12, 16, 24, 32]
    settings = {"$k = n^2$": [n * n for n in sizes], "$k = 8$": [8] * len(sizes)}
    bounds, means = {}, {}
    for name, ks in settings.items():
        pairs = list(zip(ks, sizes, strict=True))
        bounds[name] = [nfl_lower_bound(k, n) for k, n in pairs]
        for learner in (nearest, contrarian):
            risks = [simulated_risks(learner, k, n, 1000, rng) for k, n in pairs]
            means[name, learner] = np.mean(risks, axis=1)

    many, slow = [10, 30, 100, 300, 1000], {}
    for a in (1.5, 2, 3):
        weights = np.arange(1, 20_001) ** -float(a)
        slow[a] = [slow_rate_risk(weights / weights.sum(), n) for n in many]

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    left.axhline(0.5, color="grey", linestyle=":", label="a coin")
    for name, colour in zip(settings, ("C3", "C0"), strict=True):
        left.semilogx(sizes, bounds[name], colour, label=f"lower bound, {name}")
    for learner, marker in ((nearest, "ko"), (contrarian, "kx")):
        heights = np.concatenate([means[name, learner] for name in settings])
        left.plot(sizes * 2, heights, marker, fillstyle="none", label=learner.__name__)
    left.set(title="Both learners land on the bound", xlabel="$n$", ylabel="mean risk")
    left.set_xticks([2, 4, 8, 16, 32], ["2", "4", "8", "16", "32"])
    left.minorticks_off()
    left.legend(loc="lower left")
    for i, (a, risks) in enumerate(slow.items()):
        theory = risks[0] * (np.array(many) / many[0]) ** (1 / a - 1)
        right.loglog(many, risks, f"C{i}o", label=f"$p_j \\propto j^{{-{a}}}$")
        right.loglog(many, theory, f"C{i}--", label=f"slope {1 / a - 1:.2f}")
    right.set(title="Heavier tails, slower rates", xlabel="$n$", ylabel="least mean risk")
    right.set_ylim(bottom=8e-4)
    right.legend(loc="lower left", ncols=3, fontsize="small")
    return fig


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    try:
        figure()
        plt.show()
    except NotImplementedError:
        print("Finish exercises 3, 8 and 9 to see the figure.")


# %% [markdown] question="reading_lunch"
# ## Written question: What the theorem does not say
#
# 1. In the left panel, why does `nearest` do no better than `contrarian`? Why would you still
#    prefer it on real data?
# 2. Along the curve for $k = n^2$, the risk *rises* with $n$. A universally consistent learner
#    would do no better there. Why is that no contradiction?
# 3. In the right panel, extend the line of the heaviest tail. Roughly how many examples does it
#    take to reach a risk of 0.01?
#

# %% [markdown]
# ### Your answer: What the theorem does not say
#
# *Replace this line with your answer.*
