# %% [markdown]
# # Rectangles and dice
#
# One exact exercise and one random one.

# %%
import numpy as np

# %% [markdown]
# ## The area of a rectangle
#
# A rectangle of width $w$ and height $h$ has the area $w h$.


# %%
def area(width, height):
    """The area of a rectangle."""
    ### BEGIN SOLUTION
    return width * height
    ### END SOLUTION


# %% [markdown]
# ## The mean of n dice
#
# Roll $n$ fair six-sided dice with `rng`, and return $$\frac{1}{n} \sum_{i=1}^n X_i.$$


# %%
def dice_mean(n, rng):
    """The mean of n independent rolls of a fair die."""
    ### BEGIN SOLUTION
    rolls = rng.integers(1, 7, size=n)
    return rolls.mean()
    ### END SOLUTION


# %%
def show():
    print("The mean of 1000 dice:", dice_mean(1000, np.random.default_rng(0)))


if __name__ == "__main__":
    try:
        show()
    except NotImplementedError:
        print("Solve dice_mean to see the result.")
