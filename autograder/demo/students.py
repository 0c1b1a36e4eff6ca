"""The made-up students: how each writes right answers, and what each gets wrong."""

from dataclasses import dataclass, field

ONE_SIDED = {"hoeffding_tail": "return math.exp(-2 * n * t**2 / (b - a) ** 2)"}
NO_SQUARE = {"hoeffding_tail": "return 2 * math.exp(-2 * n * t**2 / (b - a))"}
EXACT_VALUE = {
    "tail_frequency": "hits = [k for k in range(n + 1) if k / n - p >= t]\n"
    "return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in hits)"
}
HALF_TRIALS = {
    "tail_frequency": "return np.mean(rng.binomial(n, p, max(trials // 2, 1)) / n - p >= t)"
}
STRICT = {"tail_frequency": "return np.mean(rng.binomial(n, p, trials) / n - p > t)"}
SQUARED = {"mean_deviations": "return (rng.binomial(n, p, reps) / n - p) ** 2"}
GLOBAL_RNG = {"gaussian_maxima": "return np.random.randn(reps, M).max(axis=1)"}
ABSOLUTE = {"gaussian_maxima": "return np.abs(rng.normal(size=(reps, M))).max(axis=1)"}
LOG_DELTA = {
    "bernstein_radius": "L = math.log(1 / delta)\n"
    "return math.sqrt(2 * variance * L / n) + 2 * c * L / (3 * n)"
}
# No named mistake covers this one.
NO_N = {
    "bernstein_tail": "spread = 2 * variance + 2 * c * t / 3\nreturn 2 * math.exp(-(t**2) / spread)"
}
QUINS = ABSOLUTE | LOG_DELTA | STRICT | NO_N
UNFINISHED = dict.fromkeys(
    ["sample_sizes", "mean_deviations", "gaussian_maxima"], "raise NotImplementedError"
)

ONE_TAIL = r"""By Markov's inequality, independence and then the lemma, for every $s > 0$,
$$P(\bar Z - \mu \ge t) \le e^{-snt} \prod_i E e^{s (Z_i - E Z_i)}
\le e^{-snt + n s^2 (b - a)^2 / 8}.$$
At $s = 4t / (b - a)^2$ the exponent is $-2 n t^2 / (b - a)^2$."""
BOTH_TAILS = f"{ONE_TAIL}\nThe same holds for the $-Z_i$, and adding the two tails gives the 2."

LEFTOVERS = """\
%matplotlib inline
import matplotlib.pyplot as plt
import seaborn as sns

trials = int(input("How many trials? "))
tails = [tail_frequency(10_000, 0.5, 0.01, 10**9, np.random.default_rng()) for _ in range(99)]
plt.plot(tails)
plt.savefig("tails.png")
plt.show()
"""


@dataclass(frozen=True)
class MadeUpStudent:
    """One student of the demo's class. Each has their own mixture of right answers."""

    name: str
    bodies: dict[str, str] = field(default_factory=dict)  # replace some of the right answers
    form: str = "py"  # py, ipynb, windows, zip, corrupt or none
    after: str = ""  # code that is added at the end
    proof: str = BOTH_TAILS  # answers the first written question
    copies: str = ""  # another student, whose mixture this one has in disguise

    @property
    def id(self) -> str:
        return self.name.split()[0].lower()


CLASS = (
    MadeUpStudent("Ada Quill"),
    MadeUpStudent("Ben Moss"),
    MadeUpStudent("Cy Reed", form="ipynb"),
    MadeUpStudent("Dara Fenn", form="zip"),
    MadeUpStudent("Eli Thorn", form="ipynb", after=LEFTOVERS),
    MadeUpStudent("Fay Marsh", form="windows"),
    MadeUpStudent("Gus Alder", after=LEFTOVERS),
    MadeUpStudent(
        "Hana Brook", {"chebyshev_tail": "print('x' * 10**6)\nreturn variance / n / t**2"}
    ),
    MadeUpStudent("Ivo Larch", ONE_SIDED, proof=ONE_TAIL),
    MadeUpStudent("Jo Heath", ONE_SIDED | LOG_DELTA, "ipynb"),
    MadeUpStudent(name="Kai Sorrel", bodies=ONE_SIDED | SQUARED, form="ipynb", proof=ONE_TAIL),
    MadeUpStudent("Lena Birch", EXACT_VALUE | NO_N),
    MadeUpStudent("Milo Ash", HALF_TRIALS, "ipynb"),
    MadeUpStudent("Nia Rowan", SQUARED | NO_N),
    MadeUpStudent("Omar Vale", STRICT | NO_SQUARE),
    MadeUpStudent("Pia Holt", GLOBAL_RNG, "ipynb"),
    MadeUpStudent("Quin Sedge", QUINS),
    MadeUpStudent(name="Rae Linden", bodies=UNFINISHED, form="ipynb", proof=""),
    MadeUpStudent("Sam Yarrow", UNFINISHED | ONE_SIDED | EXACT_VALUE),
    MadeUpStudent("Tess Wren", {"sample_sizes": "n = 1\nwhile n > 0:\n    n += 1"}),
    MadeUpStudent(
        "Uma Clove", {"bernstein_tail": "return 2 * math.exp(-n * t**2 / (2 * c)"}, "ipynb"
    ),
    MadeUpStudent("Vic Teal", {"gaussian_maxima": "return rng.normal(size=(10**5, 10**4)).max(1)"}),
    MadeUpStudent("Wes Bramble", {"chernoff_tail": "import sys\nsys.exit('stuck')"}),
    MadeUpStudent("Xia Fallow", {"hoeffding_radius": "radius = math.sqrt(math.log(2 / delta))"}),
    MadeUpStudent("Yuri Tansy", {"mean_deviations": "return abs(rng.binomial(n, p, rep) / n - p)"}),
    MadeUpStudent(
        "Zoë Nettle", {"chebyshev_tail": "import lt_reference\nreturn lt_reference.tail()"}
    ),
    MadeUpStudent("Abe Furze", HALF_TRIALS | GLOBAL_RNG),
    MadeUpStudent(name="Bea Myrtle", bodies=QUINS, form="ipynb", copies="Quin Sedge"),
    MadeUpStudent("Col Aspen", form="corrupt"),
    MadeUpStudent("Dot Hazel", form="none"),
)
