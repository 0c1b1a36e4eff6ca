# %% [markdown] tags=["introduction"]
# # Probably approximately correct learning
#
# You try $M$ predictors on $n$ examples and keep the one that does best. Part of its success is
# luck. How much worse than the truly best one can it be?
#
# There are nine exercises to code, and two written questions that are marked by hand.

# %% [markdown]
# **Setting.** The predictors $h_0, \dots, h_{M-1}$, with $M \ge 1$, are called *hypotheses*, and
# together they form the *class*. The $n \ge 1$ examples are independent and identically
# distributed. $R(h)$ is the risk of $h$, and $\hat R(h)$ is its mean loss on the examples.
# *Empirical risk minimisation* (ERM) picks
#
# $$\hat h \in \arg\min_j \hat R(h_j),$$
#
# and we study its *excess risk* over the best of the class,
#
# $$\mathcal{E} = R(\hat h) - \min_j R(h_j).$$
#
# This is random, because $\hat h$ depends on the sample. A *PAC bound* says that
# $P(\mathcal{E} \le \varepsilon) \ge 1 - \delta$. The letters stand for "probably approximately
# correct": except with probability $\delta$, the result is within $\varepsilon$ of the best. All
# our bounds assume that losses lie in $[0, 1]$.
#
# **Compared with the notes.** Bach's first lecture (section 4.3) writes a PAC bound for the risk
# itself. We bound an excess risk, because with noisy labels no predictor has a risk near 0. Here
# the excess is over the *best risk in the class*, which the slides of Aubrun, Garivier and
# Gribonval call $R^*$. It equals the Bayes risk only if the class holds a Bayes predictor.
#
# **Conventions.**
#
# - $\log$ is the natural logarithm, and $0 < \delta < 1$. In formulas, $M$ is at most $10^{15}$.
# - A bound on an excess risk may exceed 1. You may cap it at 1 or leave it, unless the exercise
#   says otherwise.
# - Arrays arrive as numpy arrays, and you may return a list. Do not round: numbers must be right to
#   six significant digits unless the exercise says otherwise. Plain Python loops are fast enough.

# %%
import math

import numpy as np

# %% [markdown]
# ## 1. Empirical risk minimisation
#
# `losses` has shape (M, n), and `losses[j, i]` is the loss of $h_j$ on example $i$. Return the
# index of a row with the smallest mean. If several tie, any of them passes. In this exercise the
# losses may be any real numbers or integers, negative ones too, and $M$ or $n$ may be 1.
#
# **Example.** The rows of `[[1, 0, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1]]` have means 0.75, 0.25 and
# 0.5, so the answer is `1`.


# %%
def finite_erm(losses):
    """The index of a hypothesis with the least empirical risk, as one integer."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. The oracle bound
#
# For each fixed $h_j$, the empirical risk is a mean of independent losses. So by Hoeffding's
# inequality, it misses $R(h_j)$ by more than $t$ with probability at most $2 e^{-2nt^2}$. We cannot
# apply this to $\hat h$, which was chosen by looking at the sample. Instead we control all $M$
# hypotheses at once, by a union bound:
#
# $$P\left(\max_j \lvert \hat R(h_j) - R(h_j) \rvert > t\right) \le 2M e^{-2nt^2}.$$
#
# Let $\bar h$ be the hypothesis with the least risk. It is called the *oracle*, since only someone
# who knew the distribution could pick it. If the maximum above is at most $t$, then
#
# $$R(\hat h) \le \hat R(\hat h) + t \le \hat R(\bar h) + t \le R(\bar h) + 2t.$$
#
# The middle step holds because $\hat h$ has the least empirical risk. So $\mathcal{E} \le 2t$,
# except with probability $2M e^{-2nt^2}$. Setting that probability equal to $\delta$ and solving
# for $t$ gives the theorem.
#
# **Theorem.** With probability at least $1 - \delta$,
#
# $$\mathcal{E} \le \sqrt{\frac{2 \log(2M / \delta)}{n}}.$$
#
# Return this bound. It holds for every distribution, so it is called *agnostic*.
#
# **Example.** `oracle_bound(1000, 10, 0.05)` is about `0.109467`. With a million hypotheses instead
# of ten it is still only 0.187.


# %%
def oracle_bound(n, M, delta):
    """The excess risk that ERM stays under with probability at least 1 - delta."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. Sample complexity
#
# The *oracle bound* says that $\mathcal{E} \le \sqrt{2 \log(2M / \delta) / n}$ with probability at
# least $1 - \delta$. How many examples are enough? Return the smallest integer $n$ for which this
# bound is at most $\varepsilon$, where $0 < \varepsilon < 1$. The answer is at most 200,000, and
# the tests avoid cases so close to equality that rounding could change it.
#
# **Example.** `sample_complexity(0.1, 10, 0.05)` is `1199`. Halving $\varepsilon$ needs four times
# as many, but halving $\delta$ needs only 138 more.


# %%
def sample_complexity(epsilon, M, delta):
    """The least n at which the oracle bound is at most epsilon."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 4. Choosing a spam filter
#
# $M$ vendors each sell a spam filter. You run them all on $n$ mails whose labels you know, and buy
# the one with the fewest errors. How well will it do on future mail?
#
# `predictions` has shape (M, n) and `labels` has shape (n,); both hold 0 and 1. By Hoeffding's
# inequality and a union bound, the probability that some filter's error rate misses its risk by
# more than $t$ is at most $2M e^{-2nt^2}$. Let $t$ be the value at which this equals $\delta$. With
# probability at least $1 - \delta$, the risk $R(\hat h)$ lies in
#
# $$[\hat R(\hat h) - t,\ \hat R(\hat h) + t] \cap [0, 1].$$
#
# Return the two ends of this interval. Count every row in $M$, even if two are the same.
#
# **Example.** Three filters make 60, 30 and 45 errors on 200 mails, and $\delta = 0.05$. Then
# $t \approx 0.109402$, and the result is about `(0.040598, 0.259402)`.


# %%
def filter_interval(predictions, labels, delta):
    """The pair (low, high), which holds the chosen filter's risk with probability 1 - delta."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. From expectation to probability
#
# A PAC bound is one kind of guarantee. A second kind bounds the excess risk on average over the
# samples.
#
# **Theorem.**
#
# $$\mathbb{E}\,\mathcal{E} \le \sqrt{\frac{2 \log(2M)}{n}}.$$
#
# Suppose that this is all you know. As $\mathcal{E} \ge 0$, Markov's inequality
# $P(\mathcal{E} \ge \varepsilon) \le \mathbb{E}\,\mathcal{E} / \varepsilon$ turns it into a PAC
# bound. Return the smallest $\varepsilon$ that this argument guarantees with probability at least
# $1 - \delta$.
#
# **Example.** For $n = 1000$ and $M = 10$, the expectation is at most 0.0774046, and
# `markov_bound(1000, 10, 0.2)` is about `0.387023`. The direct PAC bound,
# $\sqrt{2 \log(2M / \delta) / n}$, gives 0.096. What happens to each as $\delta \to 0$?


# %%
def markov_bound(n, M, delta):
    """The PAC bound that Markov's inequality makes of the bound in expectation."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="expectation_proof"
# ## Written question: The oracle bound in expectation
#
# Prove the theorem of exercise 5. Let $W_j = \hat R(h_j) - R(h_j)$. You may use the inequality
# $\mathcal{E} \le 2 \max_j |W_j|$ without proof. You may also use Hoeffding's lemma: a variable $Z$
# in $[0, 1]$ has $\mathbb{E}\, e^{u (Z - \mathbb{E} Z)} \le e^{u^2 / 8}$ for every real $u$.
#
# 1. Show that $\mathbb{E}\, e^{s W_j} \le e^{s^2 / (8n)}$ for every real $s$.
# 2. For $s > 0$, apply Jensen's inequality to $\exp(s \max_j |W_j|)$, and finish the proof. Does it
#    matter that the $W_j$ depend on one another?
#

# %% [markdown]
# ### Your answer: The oracle bound in expectation
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 6. From probability to expectation
#
# Markov's inequality turns a bound on an expectation into a bound on probabilities. We can also go
# the other way, and this loses much less. Any $Z \ge 0$ has
# $\mathbb{E} Z = \int_0^\infty P(Z > t)\,dt$. Suppose that $P(Z > t) \le C e^{-a t^p}$ for all
# $t > 0$. A probability is also at most 1, so
#
# $$\mathbb{E} Z \le \int_0^\infty \min\left(1, C e^{-a t^p}\right) dt.$$
#
# The minimum matters: without it the result grows like $C$, and with it like $(\log C)^{1/p}$. The
# excess risk of ERM has such a tail, with $C = 2M$, $a = n/2$ and $p = 2$. When the labels have
# little noise, it has one with $p = 1$.
#
# Return the integral, all the way to infinity and with no cap on the result. Here `power` is $p$,
# which is 1 or 2, while $1 \le C \le 10^9$ and $0.1 \le a \le 1000$. Four significant digits are
# enough, so you may integrate by hand or numerically. You may want
# $\int_u^\infty e^{-s^2} ds = \frac{\sqrt{\pi}}{2} \operatorname{erfc}(u)$ and `math.erfc`.
#
# **Example.** `integrated_tail(20, 500, 2)` is about `0.08880`. That is ERM's tail for $n = 1000$
# and $M = 10$, where a direct bound on the expectation gives 0.0774. `integrated_tail(10, 1000, 1)`
# is about `0.003303`.


# %%
def integrated_tail(C, a, power):
    """The integral of min(1, C exp(-a t^power)) over all t > 0."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. Fast rates
#
# For any distribution, ERM has the *agnostic* PAC bound
# $\varepsilon = \sqrt{2 \log(2M / \delta) / n}$. When the labels have little noise, this rate of
# $1/\sqrt{n}$ improves to $1/n$. Take two classes and the 0-1 loss, let
# $\eta(x) = P(Y = 1 \mid X = x)$, and assume that the Bayes classifier $h^*$ is in the class.
# *Massart's condition* with margin $\gamma \in (0, 1]$ says that
# $\lvert 2\eta(x) - 1 \rvert \ge \gamma$ for every $x$: no label is close to a fair coin. If
# $\gamma = 1$, the label is a function of the input, and we call the problem *noiseless*.
#
# **Theorem.** Under these conditions, a fixed hypothesis $h$ with an excess risk above
# $\varepsilon$ ties or beats $h^*$ on the sample with probability at most
#
# - $e^{-n \gamma \varepsilon / 2}$ for any margin;
# - $e^{-n \varepsilon}$ if $\gamma = 1$.
#
# **Proof.** If $\gamma = 1$, then $h^*$ makes no errors, so $h$ must get all $n$ examples right.
# That has probability at most $(1 - \varepsilon)^n \le e^{-n \varepsilon}$, since
# $1 - u \le e^{-u}$ for all $u$. For any other margin, we take four steps.
#
# *Step 1: compare the two on one example.* Let $D_i$ be the loss of $h$ on example $i$, minus that
# of $h^*$. It is $1$ if only $h$ errs, $-1$ if only $h^*$ errs, and 0 if they agree. Write
# $p = P(D_i = 1)$ and $q = P(D_i = -1)$. Then $p - q$ is the excess risk of $h$, and $p + q$ is the
# probability that the two disagree.
#
# *Step 2: use the margin.* At an input $x$ where they disagree, the conditional risk of $h$ exceeds
# that of $h^*$ by $\lvert 2\eta(x) - 1 \rvert$, which is at least $\gamma$. Averaging over the
# input gives $p - q \ge \gamma (p + q)$.
#
# *Step 3: use Chernoff's method.* The hypothesis ties or beats $h^*$ when $\sum_i D_i \le 0$. For
# any $s \ge 0$, that implies $e^{-s \sum_i D_i} \ge 1$. By Markov's inequality and the independence
# of the examples,
#
# $$P\Big(\sum_i D_i \le 0\Big) \le \left(\mathbb{E}\, e^{-s D_1}\right)^n
# = \left(1 - p - q + p e^{-s} + q e^{s}\right)^n.$$
#
# The best choice is $e^s = \sqrt{p / q}$, or $s \to \infty$ if $q = 0$. The bracket then equals
# $1 - (\sqrt p - \sqrt q)^2$.
#
# *Step 4: simplify.* Since $(\sqrt p + \sqrt q)^2 \le 2 (p + q)$, step 2 gives
#
# $$(\sqrt p - \sqrt q)^2 = \frac{(p - q)^2}{(\sqrt p + \sqrt q)^2}
# \ge \frac{(p - q)^2}{2 (p + q)} \ge \frac{\gamma (p - q)}{2} > \frac{\gamma \varepsilon}{2}.$$
#
# So the probability is at most $(1 - \gamma \varepsilon / 2)^n \le e^{-n \gamma \varepsilon / 2}$,
# which ends the proof.
#
# Now turn the theorem into a PAC bound. ERM can pick a hypothesis only if it ties or beats $h^*$ on
# the sample. So $\mathcal{E} > \varepsilon$ requires that one of at most $M$ bad hypotheses does
# so. Take a union bound over $M$ hypotheses, set it equal to $\delta$, and return $\varepsilon$.
# Use the theorem's second line if `margin` is exactly 1, and its first line otherwise. Return this
# bound even where the agnostic one is smaller.
#
# **Compared with the notes.** Rigollet's third lecture (section 3.1) treats the noiseless case with
# Bernstein's inequality, and reaches $2 \log(M / \delta) / n$. That bound is true, but the direct
# argument above gives one that is half as large, and the tests expect ours. One step of that
# lecture also takes the larger of the two terms in Bernstein's radius, where their sum is needed.
#
# **Example.** `fast_bound(1000, 10, 0.05, 1.0)` is about `0.00529832`, twenty times below the
# agnostic bound. `fast_bound(1000, 10, 0.05, 0.5)` is about `0.0211933`.


# %%
def fast_bound(n, M, delta, margin):
    """The excess risk that ERM stays under with probability 1 - delta, given this margin."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. The worst case over a family
#
# The general bound on ERM's excess risk falls like $1/\sqrt{n}$. Is that the truth, or only a weak
# bound? Take the smallest problem there is. The label is a coin with $P(Y = 1) = (1 + \gamma) / 2$,
# where $\gamma$ is called the *margin*, and the class is "always 0" and "always 1". ERM follows the
# majority of the $n$ labels, and tosses a fair coin on a tie. Saying 0 has the excess risk
# $\gamma$, so with $K \sim \operatorname{Binomial}(n, (1 + \gamma)/2)$,
#
# $$\mathbb{E}\,\mathcal{E} = \gamma \left(P(K < n/2) + \tfrac12 P(K = n/2)\right).$$
#
# For a fixed $\gamma > 0$, this falls exponentially in $n$. But a guarantee must hold for every
# distribution, so what counts is the worst $\gamma$ at each $n$. It is near $0.75/\sqrt{n}$, and
# costs about $0.17/\sqrt{n}$.
#
# Is ERM to blame? Consider the family of all coins, whichever label they favour. The **minimax
# risk** of a family is the smallest worst-case expected excess risk that any learner achieves on
# it. If the favoured label is equally likely to be 0 or 1, no rule guesses it more often than the
# majority vote does. A learner's worst case is at least its average over those two coins, and
# ERM does equally well on both. So the worst case of ERM is the minimax risk of this family, and
# no learner has a rate faster than $1/\sqrt{n}$ on it.
#
# Return the largest expected excess risk over the values of $\gamma$ in `margins`, exactly and
# without simulation. `margins` is a 1-D array of 1 to 50 numbers in $[0, 1]$, in any order, and
# $1 \le n \le 500$. An error below $10^{-12}$ is forgiven.
#
# **Example.** For $n = 2$, the margins 0.25, 0.5 and 1 give 0.09375, 0.125 and 0. So
# `worst_case_excess(2, np.array([0.25, 0.5, 1.0]))` is `0.125`.


# %%
def worst_case_excess(n, margins):
    """The largest expected excess risk of ERM over these margins, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. Slow and fast rates, simulated
#
# Put several biased coins side by side, each of which labels the inputs in one *cell*. The input
# falls in each of `cells` cells with probability `mass`. With the probability that is left,
# $1 - \text{cells} \cdot \text{mass} \ge 0$, it falls outside them all, where every hypothesis is
# right. The class holds all $M = 2^\text{cells}$ ways to label the cells, so ERM takes a majority
# vote in each cell.
#
# Repeat this `reps` times, independently:
#
# 1. Give each cell a new *true label*, by a fair coin. These labels are the Bayes classifier.
# 2. Draw $n$ independent inputs. Each one in a cell gets that cell's true label with probability
#    $(1 + \gamma)/2$, and the other label otherwise. Here $\gamma$ is `margin`, in $(0, 1]$.
# 3. Run ERM. In a tied or empty cell use any rule that does not look at the true label.
# 4. Record the exact excess risk: each wrongly labelled cell costs $\text{mass} \cdot \gamma$.
#
# Return the excess risks in the order drawn. Thanks to step 1, every rule for ties gives the same
# distribution, and the tests compare your values with it.
#
# Any fixed problem of this kind is learnt exponentially fast, so a rate shows only on problems that
# get harder as $n$ grows. The table has three such families, each with four cells. The tests use
# families of the same form, but with other constants, which you are not told, in place of the 2,
# the 1/2 and the numerators of $4/n$ and $1/n$.
#
# | Problem | `margin` | `mass` | Mean excess risk |
# |---|---|---|---|
# | Agnostic | $2 / \sqrt{n}$ | $1/4$ | like $n^{-1/2}$ |
# | Massart | $1/2$ | $4/n$ | like $1/n$ |
# | Noiseless | 1 | $1/n$ | like $1/n$ |
#
# They also try 1 to 8 cells, and $n$ and `reps` down to 1. A call draws at most 80,000 inputs. Take
# every random number from `rng`, a `numpy.random.Generator`, in any way you like. Do not set a seed
# or call `np.random` yourself.
#
# **Example.** `erm_excess_risks(3, 4, 1.0, 0.25, 5, rng)` might be `[0.25, 0, 0.5, 0.25, 0]`. As in
# the no-free-lunch theorem, only an empty cell can be wrong, and it is so half the time. The mean
# of many values is near $27/128$.


# %%
def erm_excess_risks(n, cells, margin, mass, reps, rng):
    """An array of shape (reps,): the excess risk of ERM on each of reps fresh problems."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure uses exercises 2, 7, 8 and 9. It is not graded.
#
# The left panel shows the coin of exercise 8, for three fixed margins and for the worst margin at
# each $n$. The right panel shows the three families of exercise 9. Each bound holds with
# probability 95%, so it is drawn beside the value that 95% of your simulated excess risks do not
# exceed.


# %%
def figure():
    """Your exact and simulated excess risks against the bounds."""
    import matplotlib.pyplot as plt

    ns = [2**i for i in range(1, 9)]
    fixed = {g: [worst_case_excess(n, np.array([g])) for n in ns] for g in (0.4, 0.2, 0.1)}
    worst = [worst_case_excess(n, np.geomspace(0.02, 1, 50)) for n in ns]

    rng, sizes, curves = np.random.default_rng(0), [16, 64, 256, 1024], {}
    for name in ("agnostic", "Massart", "noiseless"):
        bounds, quantiles = [], []
        for n in sizes:
            if name == "agnostic":
                margin, mass = 2 / math.sqrt(n), 1 / 4
                bounds.append(oracle_bound(n, 16, 0.05))
            else:
                margin, mass = (0.5, 4 / n) if name == "Massart" else (1.0, 1 / n)
                bounds.append(fast_bound(n, 16, 0.05, margin))
            quantiles.append(np.quantile(erm_excess_risks(n, 4, margin, mass, 600, rng), 0.95))
        curves[name] = bounds, quantiles

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4.5), layout="constrained")
    for margin, risks in fixed.items():
        left.loglog(ns, risks, label=rf"$\gamma = {margin}$")
    left.loglog(ns, 0.17 / np.sqrt(ns), "k--", label=r"$0.17 / \sqrt{n}$")
    left.loglog(ns, worst, "ko", label="worst margin")
    left.set(title="One coin", xlabel="$n$", ylabel="expected excess risk", ylim=(1e-3, 0.2))
    left.legend(loc="lower left")
    styles = (("C3", "o"), ("C4", "s"), ("C9", "x"))
    for (name, (bounds, quantiles)), (colour, marker) in zip(curves.items(), styles, strict=True):
        right.loglog(sizes, bounds, f"{colour}-", label=f"{name}: bound")
        right.loglog(sizes, quantiles, f"{colour}{marker}:", label=f"{name}: simulated")
    right.set(title=r"Four cells: $M = 16$, $\delta = 0.05$", xlabel="$n$")
    right.set(ylabel="95% quantile of the excess risk")
    right.legend(loc="lower left", fontsize="small")
    return fig


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    try:
        figure()
        plt.show()
    except NotImplementedError:
        print("Finish exercises 2, 7, 8 and 9 to see the figure.")


# %% [markdown] question="reading_rates"
# ## Written question: Fixed problems and the worst case
#
# 1. In the left panel, every fixed problem is in the end learnt exponentially fast. How can the
#    worst case still fall only like $1/\sqrt{n}$? Explain why the hardest margin is of order
#    $1/\sqrt{n}$, and neither much larger nor much smaller.
# 2. In the right panel, compare each bound with its simulation. What do the bounds get right? By
#    roughly what factor are they too large, and which step of their proofs gives something away?
#

# %% [markdown]
# ### Your answer: Fixed problems and the worst case
#
# *Replace this line with your answer.*
