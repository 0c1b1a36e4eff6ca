# %% [markdown] tags=["introduction"]
# # Decision theory and the Bayes predictor
#
# How well could you predict if you knew the distribution of $(X, Y)$? No amount of data can tell
# you more than that, so the answer is the yardstick for every learner in this course. There are
# nine exercises to code, and two written questions that are marked by hand.

# %% [markdown]
# A *loss* $\ell(y, z)$ is the price of taking the action $z$ when the truth is $y$. The *0-1 loss*,
# for one, charges 1 for any error. The *risk* of a predictor $f$ is its expected loss,
#
# $$R(f) = \mathbb{E}\,\ell(Y, f(X)).$$
#
# Once you have seen $X = x$, the action $z$ costs on average
# $r(z \mid x) = \mathbb{E}[\ell(Y, z) \mid X = x]$, which is its *conditional risk*. Averaging over
# $X$ gives back the risk, $R(f) = \mathbb{E}\,r(f(X) \mid X)$, by the tower rule for conditional
# expectations. A *Bayes predictor* $f^*$ has the least risk of all, and that is the *Bayes risk*
# $R^*$.
#
# **Conventions.** Where a problem is given by tables, everything is finite and is numbered from 0.
#
# | Name | Shape | Meaning |
# |---|---|---|
# | `joint` | (inputs, outputs) | `joint[x, y]` is $P(X = x, Y = y)$. The whole table sums to 1 |
# | `loss` | (outputs, actions) | `loss[y, z]` is $\ell(y, z)$: the row is the truth |
# | `predictor` | (inputs,) | `predictor[x]` is the integer index of the action $f(x)$ |
#
# - An entry of `joint` may be 0, but every input has a positive probability.
# - `loss` need not be square or symmetric. It may hold integers, and negative entries (rewards).
# - Any of the three sizes may be 1. Keep the axis even then.
# - Arrays arrive as numpy arrays. You may return an array or a list.
# - Where several answers are equally good, any of them passes. Numbers must be right to six
#   significant digits, so do not round. Plain Python loops are fast enough.
#
# Our running example is a spam filter. The input is the number of suspicious words (0, 1 or 2), and
# the truth is real mail (0) or spam (1). The actions are to deliver (0), to delete (1) or to ask
# the user (2). Deleting real mail is by far the worst outcome. The starter code holds the two
# tables as `SPAM_JOINT` and `SPAM_LOSS`.

# %%
import numpy as np

SPAM_JOINT = np.array([[0.45, 0.05], [0.12, 0.18], [0.01, 0.19]])
SPAM_LOSS = np.array([[0, 10, 1], [2, 0, 1]])

# %% [markdown]
# ## 1. Four losses
#
# The *empirical risk* of predictions $z_1, \dots, z_n$ is their mean loss,
#
# $$\hat R = \frac{1}{n} \sum_{i=1}^n \ell(y_i, z_i).$$
#
# Return it for the loss that `kind` names. `y` and `z` have the same shape, with $n \ge 1$.
#
# | `kind` | $\ell(y, z)$ | `y` and `z` |
# |---|---|---|
# | `"zero_one"` | 1 if $y \ne z$, else 0 | (n,): any integer labels, such as -1 and 1, or 0 to 9 |
# | `"square"` | $(y - z)^2$ | (n,): real numbers |
# | `"absolute"` | $\lvert y - z \rvert$ | (n,): real numbers |
# | `"hamming"` | The *number* of $j$ with $y_j \ne z_j$ | (n, k): each row is $k$ labels, 0 or 1 |
#
# **Example.** For `y = [0, 1, 3, 2]` and `z = [0, 1, 0, 3]`, the 0-1, square and absolute risks are
# $2/4$, $10/4$ and $4/4$. For `y = [[1, 0, 1], [0, 0, 1]]` and `z = [[0, 1, 1], [0, 0, 0]]`, the
# rows have 2 and 1 wrong labels, so the Hamming risk is $3/2$.


# %%
def empirical_risk(y, z, kind):
    """The mean loss of the predictions z against the truths y, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 2. The conditional risk
#
# With finitely many outputs, the conditional risk of $z$ at $x$ is a sum:
#
# $$r(z \mid x) = \sum_y P(Y = y \mid X = x)\,\ell(y, z).$$
#
# Return the table of all conditional risks, with a row for each input and a column for each action.
#
# **Example.** A mail with one suspicious word is spam with probability $0.18 / 0.30 = 0.6$. To
# deliver it costs $0.6 \cdot 2$, to delete it $0.4 \cdot 10$, and to ask 1. So row 1 of
# `conditional_risk(SPAM_JOINT, SPAM_LOSS)` is `[1.2, 4.0, 1.0]`.


# %%
def conditional_risk(joint, loss):
    """An array of shape (inputs, actions) whose entry [x, z] is r(z | x)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 3. The Bayes predictor
#
# The choice at one input puts no constraint on the choice at another, so the risk can be minimised
# one input at a time.
#
# **Theorem.** $f^*$ is a Bayes predictor if, for every $x$,
#
# $$f^*(x) \in \arg\min_z r(z \mid x).$$
#
# For the 0-1 loss it picks the most likely class. With unequal costs it may not. Suppose that
# wrongly saying 1 costs $a$, and wrongly saying 0 costs $b$, and write
# $\eta = P(Y = 1 \mid X = x)$. Saying 1 then has the conditional risk $a (1 - \eta)$, and saying 0
# has $b \eta$. So the Bayes predictor says 1 when $\eta > a / (a + b)$.
#
# Return a Bayes predictor. Your function must handle any table of losses.
#
# **Example.** `bayes_predictor(SPAM_JOINT, SPAM_LOSS)` is `[0, 2, 1]`. With one suspicious word a
# mail is probably spam, and yet asking is cheaper than deleting.


# %%
def bayes_predictor(joint, loss):
    """An array of shape (inputs,): for each x, the index of a best action."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 4. The Bayes risk
#
# There may be many Bayes predictors, but they share one risk:
#
# $$R^* = \min_f R(f) = \mathbb{E} \min_z r(z \mid X).$$
#
# Return it. For the 0-1 loss it is $1 - \mathbb{E} \max_y P(Y = y \mid X)$, which is 0 only when
# $Y$ is a function of $X$. Your function must handle any table of losses.
#
# **Compared with the notes.** Like Bach and Chizat, we always write $R^*$ for the Bayes risk. The
# slides of Aubrun, Garivier and Gribonval use that symbol for the best risk within a given class of
# predictors, which may be larger.
#
# **Example.** The filter's inputs have probabilities 0.5, 0.3 and 0.2, and least conditional risks
# 0.2, 1 and 0.5. So `bayes_risk(SPAM_JOINT, SPAM_LOSS)` is $0.1 + 0.3 + 0.1 = 0.5$.


# %%
def bayes_risk(joint, loss):
    """The least risk of any predictor, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 5. The excess risk of a classifier
#
# No learner can get below the Bayes risk, so we judge a predictor by how far above it stays. That
# is its *excess risk*, $R(f) - R^*$. Take the labels 0 and 1 with the 0-1 loss, and let
# $\eta(x) = P(Y = 1 \mid X = x)$.
#
# **Theorem.** With $f^*(x) = 1$ if $\eta(x) > 1/2$ and 0 otherwise,
#
# $$R(f) - R^* = \mathbb{E}\left[\lvert 2\eta(X) - 1 \rvert\,\mathbf{1}\{f(X) \ne f^*(X)\}\right].$$
#
# Here $\mathbf{1}\{\dots\}$ is 1 if the condition holds, and 0 otherwise. So $f$ pays only where it
# disagrees with $f^*$, and it pays little where the label is nearly a coin flip.
#
# Return the excess risk. The three arguments have shape (inputs,): `marginal[x]` is $P(X = x)$,
# `eta[x]` lies in $[0, 1]$, and `predictor[x]` is 0 or 1.
#
# **Example.** With `marginal = [0.5, 0.3, 0.2]` and `eta = [0.1, 0.6, 0.95]`, the predictor
# `[0, 0, 1]` differs from $f^*$ only at $x = 1$. Its excess risk is $0.3 \cdot 0.2 = 0.06$.


# %%
def excess_risk(marginal, eta, predictor):
    """R(predictor) - R* for the 0-1 loss, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown] question="excess_proof"
# ## Written question: The price of a wrong decision
#
# Prove the theorem of exercise 5, for any classifier $f$ with values 0 and 1. Start from the
# conditional risks of the two actions. Then use the theorem to say exactly which classifiers have
# the risk $R^*$.
#

# %% [markdown]
# ### Your answer: The price of a wrong decision
#
# *Replace this line with your answer.*

# %% [markdown]
# ## 6. Regression: the mean and the median
#
# Here column $y$ of `joint` stands for the real number `values[y]`, and any real number is an
# action.
#
# **Theorem.** For the square loss $(y - z)^2$, the Bayes predictor is the conditional mean
# $\mathbb{E}[Y \mid X = x]$. For the absolute loss $\lvert y - z \rvert$ it is any conditional
# median: an $m$ with
#
# $$P(Y \le m \mid X = x) \ge 1/2 \quad \text{and} \quad P(Y \ge m \mid X = x) \ge 1/2.$$
#
# Return a Bayes predictor for `kind`, which is `"square"` or `"absolute"`. The entries of `values`
# are distinct, may be integers, and come **in any order**. If the medians fill an interval, any
# point of it passes.
#
# **Example.** For `joint = [[0.1, 0.3, 0.1], [0.05, 0.15, 0.3]]` and `values = [100, 0, 10]`, the
# means are `[22, 16]` and the medians `[0, 10]`. The outlier 100 drags only the mean.


# %%
def regression_predictor(joint, values, kind):
    """An array of shape (inputs,): for each x, a best real prediction (not an index)."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 7. Many labels at once
#
# A photograph can carry any of $k$ tags. Column $y$ of `joint` here stands for the vector `tags[y]`
# of $k \ge 1$ zeros and ones, so `tags` has shape (outputs, k). An action is *any* vector in
# $\{0, 1\}^k$, whether or not it is a row of `tags`. The *Hamming loss* counts the wrong tags, so
#
# $$r(z \mid x) = \sum_{j=1}^k P(Y_j \ne z_j \mid X = x).$$
#
# Work out which $z$ minimises this, and return it for each $x$. Do not try all $2^k$ actions:
# $k$ can be 40.
#
# **Example.** Let `joint = [[0.4, 0.3, 0.3]]` and `tags = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]`. The
# most likely vector, `[1, 0, 0]`, has conditional risk 1.2. The answer is `[[0, 0, 0]]`, with
# conditional risk 1, although that vector never occurs.


# %%
def hamming_predictor(joint, tags):
    """An array of zeros and ones, of shape (inputs, k): a best vector for each x."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 8. Does it help to predict at random?
#
# A tempting rule, *probability matching*, looks at $X = x$ and draws its action $Z$ from the law of
# $Y$ given $X = x$. Given $X$, the draw $Z$ is independent of the truth $Y$. Return its exact risk
# $\mathbb{E}\,\ell(Y, Z)$; do not simulate. Here the actions are the outputs, so `loss` is square.
# It need not be symmetric or have a zero diagonal.
#
# **Theorem.** No random rule has a risk below $R^*$. At each $x$, such a rule pays an average of
# the conditional risks of the actions, and an average is at least the smallest of them.
#
# Take two classes and the 0-1 loss, and let $\eta(x) = P(Y = 1 \mid X = x)$. Probability matching
# errs when $Y = 1$ and $Z = 0$, or the other way round. Each has probability
# $\eta(x) (1 - \eta(x))$, so its risk is
#
# $$\mathbb{E}\,2\eta(X)(1 - \eta(X)) \le 2R^*.$$
#
# This is also the limit of the nearest-neighbour classifier's risk.
#
# **Compared with the notes.** An exercise in Bach's first lecture (section 3) asks when this rule
# is optimal, and answers: when the Bayes risk is 0. There is one more case. For two classes and the
# 0-1 loss, its risk equals $R^*$ exactly when $\eta(X)$ is always 0, 1/2 or 1.
#
# **Example.** For `SPAM_JOINT` and the 0-1 loss `[[0, 1], [1, 0]]`, $\eta$ is 0.1, 0.6 and 0.95.
# The risk is $0.5 \cdot 0.18 + 0.3 \cdot 0.48 + 0.2 \cdot 0.095 = 0.253$, against $R^* = 0.18$.


# %%
def matching_risk(joint, loss):
    """The risk of drawing the prediction from the law of Y given X, as a float."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## 9. Estimating a risk from a test set
#
# In practice `joint` is unknown, and the risk of a fixed $f$ is estimated on a *test set* of $n$
# independent pairs $(X_i, Y_i)$:
#
# $$\hat R_n = \frac{1}{n} \sum_{i=1}^n \ell(Y_i, f(X_i)).$$
#
# **Theorem.** $\mathbb{E}\hat R_n = R(f)$ and $\mathbb{E}(\hat R_n - R(f))^2 = \sigma^2 / n$, where
# $\sigma^2$ is the variance of $\ell(Y, f(X))$. So the error shrinks like $n^{-1/2}$: one more
# correct digit costs a hundred times the data.
#
# Simulate `reps` independent test sets, each of `n` pairs drawn from `joint`, and return the value
# of $\hat R_n$ on each, in the order drawn. Both counts are at least 1. `predictor` need not be a
# Bayes predictor.
#
# Take every random number from `rng`, a `numpy.random.Generator`, in any way you like. Do not set a
# seed or call `np.random` yourself. The tests compare your values with their exact distribution,
# at several $n$ and for tables that you are not told. A call draws at most 40,000 pairs.
#
# **Example.** `holdout_estimates(SPAM_JOINT, SPAM_LOSS, np.array([0, 2, 1]), 100, 3, rng)` might be
# `[0.43, 0.62, 0.48]`: three numbers near the risk 0.5.


# %%
def holdout_estimates(joint, loss, predictor, n, reps, rng):
    """An array of shape (reps,): the mean loss on each of reps fresh test sets of size n."""
    raise NotImplementedError  # Replace this line with your answer.


# %% [markdown]
# ## Your results against the theory
#
# This figure uses exercises 4, 8 and 9. It is not graded.
#
# The left panel has a single input, at which $Y = 1$ with probability $\eta$. It compares
# probability matching with the Bayes predictor. The right panel shows how far a test set's estimate
# typically is from the risk of the spam filter: the square root of the mean of
# $(\hat R_n - R(f))^2$.


# %%
def figure():
    """Your risks and test-set errors (points) against the theory (lines)."""
    import matplotlib.pyplot as plt

    etas = np.linspace(0, 1, 21)
    joints = [np.array([[1 - eta, eta]]) for eta in etas]
    zero_one = 1 - np.eye(2)
    best = [bayes_risk(joint, zero_one) for joint in joints]
    matched = [matching_risk(joint, zero_one) for joint in joints]

    rng, predictor, sizes = np.random.default_rng(0), np.array([0, 2, 1]), 4 ** np.arange(1, 6)
    costs = SPAM_LOSS[:, predictor].T
    risk = np.sum(SPAM_JOINT * costs)
    sigma = np.sqrt(np.sum(SPAM_JOINT * (costs - risk) ** 2))
    estimates = [holdout_estimates(SPAM_JOINT, SPAM_LOSS, predictor, n, 400, rng) for n in sizes]
    errors = np.sqrt(np.mean((np.array(estimates) - risk) ** 2, axis=1))

    fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    grid = np.linspace(0, 1, 201)
    left.plot(grid, 2 * grid * (1 - grid), "C1", label=r"$2\eta(1 - \eta)$")
    left.plot(etas, matched, "C1s", label="your matching_risk")
    left.plot(grid, np.minimum(grid, 1 - grid), "C0", label=r"$\min(\eta, 1 - \eta)$")
    left.plot(etas, best, "C0o", label="your bayes_risk")
    left.set(title="Random guesses do not help", xlabel=r"$\eta = P(Y = 1)$", ylabel="0-1 risk")
    left.legend(loc="lower center")
    right.loglog(sizes, sigma / np.sqrt(sizes), "C0", label=r"$\sigma / \sqrt{n}$")
    right.loglog(sizes, errors, "C0o", label="your holdout_estimates")
    right.set(title="Estimating the spam filter's risk", xlabel="size of the test set, $n$")
    right.set(ylabel="root mean square error")
    right.legend()
    return fig


if __name__ == "__main__":
    import matplotlib.pyplot as plt

    try:
        figure()
        plt.show()
    except NotImplementedError:
        print("Finish exercises 4, 8 and 9 to see the figure.")


# %% [markdown] question="reading_risks"
# ## Written question: Random guesses and test sets
#
# 1. In the left panel, where does probability matching do as well as the Bayes predictor? At which
#    $\eta$ is the gap between the two curves widest, and how wide is it? Confirm what you see by a
#    calculation.
# 2. Read $\sigma$ off the right panel, roughly. How many mails would bring the root mean square
#    error down to 0.01?
# 3. Two filters have that same $\sigma$, and their risks differ by 0.01. You test each on its own
#    independent set of $n$ mails. How large must $n$ be for 0.01 to be two standard deviations of
#    the difference between the two estimates?
#

# %% [markdown]
# ### Your answer: Random guesses and test sets
#
# *Replace this line with your answer.*
