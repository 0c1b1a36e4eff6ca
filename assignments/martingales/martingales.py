# %% [markdown] tags=["introduction"]
# # Martingales and bounded differences
#
# Hoeffding's inequality is about the mean of independent, bounded variables. This assignment
# relaxes each of those conditions in turn. The variables may depend on the past. They may be
# unbounded. And in place of their mean we may take any function that no single variable can move
# very far. You finish by showing that a mean of vectors converges like $n^{-1/2}$ in every
# dimension.
#
# There are nine exercises to code, and two written questions that are marked by hand. No exercise's
# code needs another's.

# %% [markdown]
# Think of $S_i$ as a gambler's fortune after $i$ rounds of a game, and write $\mathcal F_i$ for all
# that is known at that time, $S_i$ included. The sequence $S_0, S_1, \dots$ is a **martingale** if
# each $S_i$ has a finite mean and $\mathbb E[S_i \mid \mathcal F_{i-1}] = S_{i-1}$. This says that
# the game is fair: whatever has happened so far, and however the gambler chooses the next stake,
# the expected gain of the next round is 0. The gains $D_i = S_i - S_{i-1}$ are called **martingale
# differences**.
#
# **Compared with the notes.** A martingale difference has mean 0 given the *past*,
# $\mathcal F_{i-1}$. Rigollet's third lecture (section 2.1) has $\mathcal F_i$ there, but by time
# $i$ the value of $D_i$ is already known.
#
# **Conventions**
#
# - Array arguments are NumPy arrays. You may return an array or a list.
# - Arguments always meet the stated conditions, so you need not check them.
# - A bound on a probability may be capped at 1 or not. Both pass.
# - Values are compared to six significant digits, so do not round.
# - Plain Python loops are fast enough.

# %%
import numpy as np

# %% [markdown]
# ## 1. Azuma's inequality
#
# **Theorem (Azuma-Hoeffding).** Let $D_1, \dots, D_n$ be martingale differences with
# $a_i \le D_i \le b_i$. For every $t \ge 0$,
#
# $$\mathbb P\big(|D_1 + \dots + D_n| \ge t\big)
# \le 2 \exp\left(-\frac{2 t^2}{\sum_{i=1}^n (b_i - a_i)^2}\right).$$
#
# The proof is Hoeffding's, with Hoeffding's lemma applied to one step at a time, given the past.
# The interval may even move with the past, so long as its length is at most $b_i - a_i$.
#
# Return this two-sided bound. It is for the **sum**, whereas Rigollet's third lecture bounds one
# tail of the mean. `lower` and `upper` have shape `(n,)` and hold the $a_i \le 0$ and the
# $b_i \ge 0$. Some intervals may have length 0, but not all of them.
#
# **Example.** A gambler stakes at most 1, then 2, then 2 on fair coins. The lengths are 2, 4 and 4,
# so `azuma_tail(6.0, np.array([-1.0, -2.0, -2.0]), np.array([1.0, 2.0, 2.0]))` is
# $2 e^{-72/36} \approx 0.2707$.


# %%
def azuma_tail(t, lower, upper):
    """Bound P(|D_1 + ... + D_n| >= t), when lower[i] <= D_(i+1) <= upper[i]."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. Sub-Gaussian and sub-exponential tails
#
# The proof of Hoeffding's inequality uses boundedness only to bound
# $\mathbb E\, e^{s (Z - \mathbb E Z)}$, which as a function of $s$ is called the *moment generating
# function*. So we can drop boundedness, and assume such a bound instead. Call $Z$
# **sub-exponential** with parameters $(\nu, b)$ if
#
# $$\mathbb E\, e^{s (Z - \mathbb E Z)} \le e^{s^2 \nu^2 / 2} \quad \text{whenever } b |s| < 1.$$
#
# With $b = 0$ this holds for all $s$, and $Z$ is **sub-Gaussian**. A Gaussian is sub-Gaussian with
# $\nu$ its standard deviation, and so is a variable in $[0, 1]$, with $\nu = 1/2$. The square of a
# standard Gaussian is only sub-exponential, with $(\nu, b) = (2, 4)$.
#
# **Theorem.** The mean $\bar Z$ of $n$ independent such variables satisfies
#
# $$\mathbb P\big(|\bar Z - \mathbb E \bar Z| \ge t\big) \le
# \begin{cases} 2 e^{-n t^2 / (2 \nu^2)} & \text{if } b t \le \nu^2, \\
# 2 e^{-n t / (2 b)} & \text{otherwise.} \end{cases}$$
#
# The two cases come from Chernoff's method, which bounds each tail by
# $\exp(-n s t + n s^2 \nu^2 / 2)$. The best choice would be $s = t / \nu^2$. For a small $t$ that
# choice is allowed, and gives the first line, a tail like a Gaussian's. For a large $t$ it lies
# beyond $1/b$, where we have no bound. We then let $s$ rise to $1/b$, which leads to the second
# line.
#
# Return the bound, for numbers $n \ge 1$, $t \ge 0$, $\nu > 0$ and $b \ge 0$. Mind that $b$ may be
# exactly 0.
#
# **Example.** For squared Gaussians the two cases meet at $t = 1$.
# `sub_exponential_tail(64, 0.5, 2.0, 4.0)` is $2 e^{-2} \approx 0.2707$, and
# `sub_exponential_tail(8, 3.0, 2.0, 4.0)` is $2 e^{-3} \approx 0.0996$.


# %%
def sub_exponential_tail(n, t, nu, b):
    """Bound P(|mean - E mean| >= t) for n independent (nu, b) sub-exponential variables."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. Stopping
#
# Can a gambler profit from a fair game by choosing when to leave? A **stopping time** $\tau$ is a
# rule for leaving that looks only at the past and the present: whether $\tau = i$ is known at time
# $i$. "Leave when you first have 10 coins" is one. "Leave when your fortune is at its peak" is not,
# since it needs the future. Our rule is to leave the first time that the path is outside an open
# interval:
#
# $$\tau = \min\{i \ge 0 : S_i \le \text{lower} \ \text{ or } \ S_i \ge \text{upper}\}.$$
#
# If that never happens, $\tau$ is infinite. After leaving, the gambler's fortune no longer changes.
# So the fortune at time $i$ is $S_{\min(i, \tau)}$, which is called the **stopped path**.
#
# **Theorem (optional stopping).** Let $S$ be a martingale, and $\tau$ a stopping time.
#
# 1. The stopped path is a martingale too, so $\mathbb E S_{\min(n, \tau)} = \mathbb E S_0$ for
#    every $n$. No rule for leaving makes a fair game of limited length profitable.
# 2. If $\tau$ is finite with probability 1, and all the stopped paths stay within one bounded
#    interval, then also $\mathbb E S_\tau = \mathbb E S_0$.
#
# The second part follows from the first by letting $n \to \infty$, since for bounded variables the
# limit of the expectations is the expectation of the limit.
#
# Each row of `paths`, of shape `(reps, n + 1)`, is one path $S_0, \dots, S_n$. Return the stopped
# paths, in the same shape. A path that jumps past a barrier keeps the value that it landed on. A
# path may start outside the interval, and one that never leaves is unchanged. `lower < upper` are
# finite numbers, and `reps` and `n + 1` are at least 1.
#
# **Example.** With `lower = -2` and `upper = 2`:
#
# | Path | Stopped path |
# |---|---|
# | `[0, 1, 2, 1, 0]` | `[0, 1, 2, 2, 2]` |
# | `[0, -3, 0, 4, 1]` | `[0, -3, -3, -3, -3]` |


# %%
def stopped_paths(paths, lower, upper):
    """Each row of paths, frozen from the first time that it is <= lower or >= upper."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="optional_stopping"
# ## Written question: Leaving a fair game
#
# Once `stopped_paths` works, run this experiment. Each row is a *simple random walk*, which starts
# at 0 and makes independent steps of $+1$ or $-1$ with equal probability.
#
# ```python
# steps = np.random.default_rng(0).choice([-1.0, 1.0], size=(4000, 200))
# walks = np.column_stack([np.zeros(4000), steps.cumsum(axis=1)])
# ends = np.asarray(stopped_paths(walks, -2.0, 6.0))[:, -1]
# print("mean:", ends.mean(), "share at 6:", np.mean(ends == 6))
# ```
#
# 1. Prove the first part of the optional stopping theorem. Begin by writing one step of the stopped
#    path in terms of $D_i$ and the event $\tau \ge i$.
# 2. With the barriers $-2$ and $6$, use the theorem to find the probability that the walk leaves
#    at 6. You may assume that $\tau$ is finite with probability 1. Compare with your experiment.
# 3. Another gambler has no lower barrier, and leaves on first reaching $+1$. This too happens with
#    probability 1, so $\mathbb E S_\tau = 1$, although $S_0 = 0$. Which condition of the theorem
#    fails? How can the mean of the stopped path still be 0 at every time $n$?
#

# %% [markdown]
# ### Your answer: Leaving a fair game
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 4. Doob's maximal inequality
#
# Azuma's inequality bounds a martingale at its last step. What about the highest point that it
# reaches on the way? Stop the path when it first reaches a given level. A path that ever gets there
# then ends there, so a bound on the end of the stopped path is a bound on the whole of the original
# one. That is the idea behind the next theorem.
#
# **Theorem (Doob).** If $S$ is a martingale and $\varphi \ge 0$ is convex, then for $u > 0$
#
# $$\mathbb P\Big(\max_{0 \le i \le n} \varphi(S_i) \ge u\Big)
# \le \frac{\mathbb E\, \varphi(S_n)}{u}.$$
#
# Markov's inequality gives the same bound for $\varphi(S_n)$ alone. So covering all the earlier
# steps costs nothing, whereas a union bound would add a term for each.
#
# Take the **simple random walk**, which starts at $S_0 = 0$ and makes $n$ independent steps, each
# $+1$ or $-1$ with probability 1/2. Write $M_n = \max(S_0, S_1, \dots, S_n)$, and let $t > 0$.
#
# - With $\varphi(x) = x^2$ and $u = t^2$, we get $\mathbb P(M_n \ge t) \le n / t^2$, because
#   $\mathbb E S_n^2 = n$.
# - With $\varphi(x) = e^{s x}$ and $u = e^{s t}$, Hoeffding's lemma gives the bound
#   $e^{n s^2 / 2 - s t}$. At $s = t / n$ this is $\mathbb P(M_n \ge t) \le e^{-t^2 / (2n)}$.
#
# Both say that $M_n$ is seldom much larger than $\sqrt n$.
#
# Simulate `reps` independent walks and return their values of $M_n$, with shape `(reps,)`. Both
# `n` and `reps` are at least 1. Take every random number from `rng`, a `numpy.random.Generator`,
# in any way that you like: the tests compare your values with the exact law of $M_n$, at several
# $n$ that you are not told.
#
# **Example.** For $n = 2$ the four paths $(0, 1, 2)$, $(0, 1, 0)$, $(0, -1, 0)$ and $(0, -1, -2)$
# have maxima 2, 1, 0 and 0. So about half of `walk_maxima(2, 1000, rng)` is 0, a quarter is 1 and
# a quarter is 2.


# %%
def walk_maxima(n, reps, rng):
    """Independent values of max(S_0, ..., S_n) for a simple random walk; shape (reps,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. Bounded differences
#
# For a function $f$ of $n$ variables, let $c_i$ be the most that $f$ can change when $z_i$ alone
# changes:
#
# $$c_i = \max_{z_1, \dots, z_n, z_i'}
# \big|f(z_1, \dots, z_i, \dots, z_n) - f(z_1, \dots, z_i', \dots, z_n)\big|.$$
#
# **Theorem (McDiarmid).** If $Z_1, \dots, Z_n$ are **independent**, then
#
# $$\mathbb P\big(|f(Z) - \mathbb E f(Z)| \ge t\big)
# \le 2 \exp\left(-\frac{2 t^2}{\sum_{i=1}^n c_i^2}\right).$$
#
# A mean of variables in $[0, 1]$ has $c_i = 1/n$, which gives back Hoeffding's inequality.
#
# **Compared with the notes.** Rigollet's third lecture (section 2.2) states this theorem without
# independence, but it is essential. If all $n$ variables are copies of one fair coin, their mean is
# 0 or 1, and does not concentrate at all.
#
# Here each variable takes finitely many values $0, 1, \dots$, and $f$ is given as an array of
# floats with one axis for each variable: `table[z_1, ..., z_n]` is $f(z_1, \dots, z_n)$. So $n$ is
# `table.ndim`, from 1 to 6. The axes may have different lengths, 1 included. Return
# $(c_1, \dots, c_n)$, with shape `(n,)`.
#
# **Example.** In `np.array([[0.0, 1.0, 4.0], [2.0, 1.0, 3.0]])`, changing $z_1$ moves within a
# column, by at most $2 - 0$. Changing $z_2$ moves within a row, by at most $4 - 0$. The answer is
# `[2.0, 4.0]`.


# %%
def bounded_differences(table):
    """The constants c_i of the function whose values are in table; shape (table.ndim,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 6. The Doob martingale
#
# Suppose that changing $z_i$ alone moves $f(z_1, \dots, z_n)$ by at most $c_i$. McDiarmid's
# inequality then bounds the tails of $f(Z) - \mathbb E f(Z)$. It follows from Azuma's inequality
# for martingales with bounded steps, once we find the right martingale. Reveal the variables one at
# a time, and after each of them, record the expected final value given what you have seen so far:
#
# $$S_i = \mathbb E\big[f(Z_1, \dots, Z_n) \mid Z_1, \dots, Z_i\big], \qquad i = 0, \dots, n.$$
#
# **Theorem.** $S$ is a martingale from $S_0 = \mathbb E f(Z)$ to $S_n = f(Z)$. If the $Z_i$ are
# independent, then given the past, $S_i - S_{i-1}$ lies in an interval of length $c_i$.
#
# The steps of $S$ add up to $f(Z) - \mathbb E f(Z)$, so Azuma's inequality for them is McDiarmid's.
#
# **Compared with the notes.** The proof in Bach's first lecture (section 6.3) records only that
# $|S_i - S_{i-1}| \le c_i$. That is an interval of length $2 c_i$, which would lose a factor of 4
# in the exponent. The theorem there is right, but its proof needs the shorter interval.
#
# Let the $Z_i$ be independent, each equal to $j$ with probability `p[j]`, for
# $j = 0, \dots, k - 1$. Some of these may be 0. The array `table` holds floats, and
# `table[z_1, ..., z_n]` is $f(z_1, \dots, z_n)$, with $n$ from 1 to 6. Every axis has length $k$.
# The integer array `path`, of shape `(n,)`, holds the values that $Z_1, \dots, Z_n$ took; each has
# positive probability. Return $(S_0, \dots, S_n)$, with shape `(n + 1,)`.
#
# **Example.** Take `table = np.array([[0.0, 4.0], [8.0, 16.0]])`, `p = np.array([0.75, 0.25])` and
# `path = np.array([1, 0])`. The two rows have means 1 and 10, so
# $S_0 = 0.75 \cdot 1 + 0.25 \cdot 10$. Then $Z_1 = 1$ picks the second row, and $Z_2 = 0$ picks its
# first entry. The answer is `[3.25, 10.0, 8.0]`.


# %%
def doob_martingale(table, p, path):
    """E[f(Z) | Z_1, ..., Z_i] along path, for i = 0, ..., n; shape (n + 1,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. The missing mass
#
# After reading $n$ words, how likely is the next word to be new to you? If symbol $j$ has
# probability $p_j$, the answer is the **missing mass** $U_n$. It depends on the unknown $p$, but
# the **Good-Turing estimate** $G_n$ uses the sample alone:
#
# $$U_n = \sum_{j \text{ not in the sample}} p_j, \qquad
# G_n = \frac{\text{number of symbols seen exactly once}}{n}.$$
#
# **Theorem.** For independent draws,
# $\mathbb E G_n = \sum_j p_j (1 - p_j)^{n-1} = \mathbb E U_{n-1}$.
#
# Indeed, symbol $j$ is seen exactly once with probability $n p_j (1 - p_j)^{n-1}$, and it is
# missing from $n - 1$ draws with probability $(1 - p_j)^{n-1}$.
#
# Both quantities also stay close to their means. Changing one draw affects the counts of two
# symbols, so it moves $G_n$ by at most $2/n$. McDiarmid's inequality, for functions that no one
# variable can move far, then gives $\mathbb P(|G_n - \mathbb E G_n| \ge t) \le 2 e^{-n t^2 / 2}$. A
# finer argument, by McAllester and Ortiz, gives
# $\mathbb P(|U_n - \mathbb E U_n| \ge t) \le 2 e^{-n t^2}$. Neither bound depends on the number of
# symbols.
#
# `p` has shape `(k,)` and sums to 1. `sample` holds $n \ge 1$ integers from 0 to $k - 1$. Return
# the pair $(U_n, G_n)$.
#
# **Example.** With `p = np.array([0.4, 0.3, 0.2, 0.1])` and `sample = np.array([0, 2, 0, 0, 3])`,
# symbol 1 is missing, and symbols 2 and 3 are seen once. The answer is `(0.3, 0.4)`.


# %%
def missing_mass(p, sample):
    """The pair (missing mass, Good-Turing estimate)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. A uniform deviation
#
# Learning theory needs empirical means to be accurate for a whole class $\mathcal H$ of functions
# at once. For independent draws $Z_1, \dots, Z_n$ of a variable $Z$, it therefore studies the
# largest error in the class, the **uniform deviation**
#
# $$\Delta_n = \sup_{h \in \mathcal H} \Big|\frac1n \sum_i h(Z_i) - \mathbb E h(Z)\Big|.$$
#
# Suppose that each $h$ takes values in $[0, 1]$. Changing one draw then moves every mean by at most
# $1/n$, and so it moves $\Delta_n$ by at most $1/n$, however large the class is. By the one-sided
# form of McDiarmid's inequality, which has no factor 2 in front, with probability at least
# $1 - \delta$,
#
# $$\Delta_n \le \mathbb E \Delta_n + \sqrt{\frac{\log(1/\delta)}{2n}}.$$
#
# For the infinite class of thresholds $h_x(z) = 1\{z \le x\}$, this is the distance between the
# distribution function $F$ and its empirical version $F_n(x) = \frac1n \#\{i : Z_i \le x\}$:
#
# $$\Delta_n = \sup_{x \in \mathbb R} |F_n(x) - F(x)|.$$
#
# **Theorem (Dvoretzky-Kiefer-Wolfowitz, Massart).** $\mathbb P(\Delta_n \ge t) \le 2 e^{-2 n t^2}$.
#
# Hoeffding's inequality gives this same bound for a single threshold. Here it covers all of them at
# once.
#
# Return $\Delta_n$ exactly; a grid of $x$ is not accurate enough. `sample` has shape `(n,)` with
# $n \ge 1$. It is not sorted and may repeat values. `cdf` is a continuous $F$: call it on a number
# or on an array.
#
# **Example.** Let $F$ be uniform on $[0, 1]$, and the sample be `[0.9, 0.6]`. At 0.6, $F_n$ jumps
# from 0 to 1/2, and at 0.9 from 1/2 to 1. The gaps on the two sides of these jumps are 0.6, 0.1,
# 0.4 and 0.1, so the answer is 0.6. It is approached as $x$ rises to 0.6, and never attained.


# %%
def cdf_deviation(sample, cdf):
    """The supremum over x of |F_n(x) - cdf(x)|."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. A mean of vectors, in any dimension
#
# Let $Z_1, \dots, Z_n$ be independent vectors in $\mathbb R^d$ with **mean zero** and Euclidean
# norm $\|Z_i\| \le c$, and let $\bar Z$ be their mean. How far is $\bar Z$ from 0? Its norm is a
# function of independent variables, none of which can move it very far, so McDiarmid's inequality
# applies.
#
# **Theorem.** With probability at least $1 - \delta$,
#
# $$\|\bar Z\| \le \frac{c}{\sqrt n} \Big(1 + \sqrt{2 \log(2/\delta)}\Big).$$
#
# The dimension does not appear in this bound.
#
# **Compared with the notes.** This is an exercise in Bach's first lecture (section 6.3), which
# leaves out that the mean must be zero. The condition is needed: if every $Z_i$ is the same unit
# vector, then $\|\bar Z\| = 1$ for all $n$.
#
# Run the experiment. `draw(m)` returns `m` fresh, independent vectors from a law that you do not
# know, as an array of shape `(m, d)`. Return `reps` independent values of $\|\bar Z\|$, with shape
# `(reps,)`, each from $n$ vectors of its own. All of `n`, `reps` and `d` are at least 1. Use the
# vectors as they come: some tests use a law that is unbounded, or whose mean is not zero.
#
# Each call of `draw` is slow under the grader, so call it once in all or once for each replicate.
# The tests compare your values with their exact law as $n$ grows, in low and in high dimension.
# An answer that does not take its vectors from `draw` fails.
#
# **Example.** If $n = 2$ and a replicate draws $(1, 0)$ and $(0, -1)$, its mean is $(0.5, -0.5)$
# and its value is $\sqrt{0.5} \approx 0.7071$.


# %%
def mean_norms(draw, n, reps):
    """Independent values of the norm of the mean of n vectors from draw; shape (reps,)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure uses exercises 1, 4, 8 and 9. It is not graded.
#
# - On the left, Azuma's bound for the end of a walk also holds for its maximum, as exercise 4
#   showed.
# - In the middle, the deviation over infinitely many thresholds falls like $n^{-1/2}$, just as it
#   does for a single one. The bound of exercise 8, marked DKW, is nearly exact.
# - On the right, the vectors are uniform on the unit sphere. Dimensions 2, 20 and 200 give nearly
#   the same curve.


# %%
def figure():
    """Draw the simulations beside their bounds."""
    import matplotlib.pyplot as plt

    rng = np.random.default_rng(0)
    sizes = np.array([4, 16, 64, 256])
    delta = 0.05

    maxima = np.asarray(walk_maxima(100, 5000, rng))
    levels = np.arange(1, 33)
    frequencies = [np.mean(maxima >= t) for t in levels]
    # Half of the two-sided bound is the one-sided bound, except where a cap at 1 may apply.
    azuma = np.array([azuma_tail(t, -np.ones(100), np.ones(100)) for t in levels]) / 2

    def uniform_cdf(x):
        return np.clip(x, 0, 1)

    deviations = [[cdf_deviation(rng.random(n), uniform_cdf) for _ in range(200)] for n in sizes]

    def sphere(d):
        def draw(m):
            vectors = rng.standard_normal((m, d))
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

        return draw

    norms = {d: [np.mean(mean_norms(sphere(d), n, 100)) for n in sizes] for d in (2, 20, 200)}

    fig, (walk, uniform, vector) = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
    walk.semilogy(levels, frequencies, "o", markersize=4, label="your walks")
    walk.semilogy(levels[azuma < 0.5], azuma[azuma < 0.5], label="your Azuma bound, one-sided")
    walk.semilogy(levels, np.minimum(100 / levels**2, 1), "k--", label="Doob: $n / t^2$")
    walk.set(title="Maximum of a walk, $n = 100$", xlabel="$t$", ylabel=r"$P(M_n \geq t)$")

    uniform.loglog(sizes, np.mean(deviations, axis=1), "o-", label="your mean")
    uniform.loglog(sizes, np.quantile(deviations, 1 - delta, axis=1), "s", label="your 95% point")
    uniform.loglog(sizes, np.sqrt(np.log(2 / delta) / (2 * sizes)), "k--", label="DKW bound, 95%")
    uniform.set(title="Uniform deviation over thresholds", xlabel="$n$", ylabel=r"$\Delta_n$")

    for (d, means), marker in zip(norms.items(), "os+", strict=True):
        vector.loglog(sizes, means, marker, fillstyle="none", label=f"your mean, $d = {d}$")
    vector.loglog(sizes, sizes**-0.5, "k", linewidth=1, label=r"$1 / \sqrt{n}$")
    radius = (1 + np.sqrt(2 * np.log(2 / delta))) / np.sqrt(sizes)
    vector.loglog(sizes, radius, "k--", label="McDiarmid bound, 95%")
    vector.set(title="Mean of random unit vectors", xlabel="$n$", ylabel=r"$\|\bar{Z}\|$")
    vector.set_ylim(bottom=0.012)

    for axes in (walk, uniform, vector):
        axes.legend(loc="lower left")
    return fig


if __name__ == "__main__":
    try:
        figure()
    except NotImplementedError:
        print("Finish exercises 1, 4, 8 and 9 to see the figure.")
    else:
        import matplotlib.pyplot as plt

        plt.show()


# %% [markdown] question="vector_proof"
# ## Written question: A bound with no dimension
#
# Prove the theorem of exercise 9, and compare it with your figure.
#
# 1. Show that $\mathbb E \|\bar Z\| \le c / \sqrt n$. Start from $\mathbb E \|\bar Z\|^2$, and say
#    where you use that the vectors have mean zero.
# 2. Find constants $c_i$ for the function $f(z_1, \dots, z_n) = \|\frac1n \sum_i z_i\|$, and finish
#    the proof with McDiarmid's inequality, as exercise 5 states it.
# 3. In the right panel, the points lie close to the line $1 / \sqrt n$ in every dimension. What
#    does your calculation in part 1 give for unit vectors? Which step keeps $\mathbb E \|\bar Z\|$
#    a little below the line?
#

# %% [markdown]
# ### Your answer: A bound with no dimension
#
# *Replace this line with your answer.*
