# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats


# %%
def hoeffding_tail(n, t):
    ### BEGIN SOLUTION
    return 2 * np.exp(-2 * n * t**2)
    ### END SOLUTION


# %%
def knn_classify(X_train, y_train, X_test, k):
    ### BEGIN SOLUTION
    distances = ((X_test[:, None] - X_train) ** 2).sum(axis=2)
    nearest = np.argpartition(distances, k, axis=1)[:, :k]
    return (y_train[nearest].mean(axis=1) > 0.5).astype(int)
    ### END SOLUTION


# %%
def tail_frequency(n, p, t, trials, rng):
    ### BEGIN SOLUTION
    return np.mean(rng.binomial(n, p, size=trials) / n - p >= t)
    ### END SOLUTION


# %%
ts = np.linspace(0, 0.4, 20)
plt.semilogy(ts, stats.binom.sf(64 * (0.5 + ts), 64, 0.5))
plt.show()
