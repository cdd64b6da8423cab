"""True and false claims from the literature of maximum entropy. The labels are model-labelled."""

from fractions import Fraction

from maxent_sym.logic.terms import (
    Choice,
    Delta,
    Index,
    Member,
    Position,
    Product,
    Size,
    Sort,
    Symbol,
)
from tests.logic.notation import (
    Corpus,
    D,
    N,
    S,
    X,
    Y,
    d,
    defined,
    exp,
    fact,
    half,
    i,
    j,
    k,
    log,
    m,
    m2,
    put,
    scalars,
    vectors,
    x,
    y,
    y2,
)

CORPUS = Corpus()
holds, fails = CORPUS.holds, CORPUS.fails
n = Size(N)
a, b, p, q, z, E, w, step, v = vectors(r"a b p q z E w \delta v")
s, t, u, alpha, beta, theta, M, U = scalars(r"s t u \alpha \beta \theta M U")

joint, marginal = Symbol(r"\tilde P(#1,#2)", (X, Y)), Symbol(r"\tilde P(#1)", (X,))
P, f = Symbol("P(#2|#1)", (X, Y)), Symbol("f_{#1}(#2,#3)", (N, X, Y))
mu = Symbol(r"\mu(#1)", (X,))
DATA = [
    fact(joint(x, y), "≥", 0),
    fact(S(x, y, joint(x, y)), "=", 1),
    fact(marginal(x), "=", S(y, joint(x, y))),
    fact(marginal(x), ">", 0),
]
ROWS = [fact(P(x, y), "≥", 0), fact(S(y, P(x, y)), "=", 1)]
score = S(i, w(i) * f(i, x, y))
Z = defined("Z_w(#1)", [x], S(y, exp(score)))
model = defined("P_w(#2|#1)", [x, y], exp(score) / Z(x))
observed = defined(r"E_{\tilde P} f_{#1}", [i], S(x, y, joint(x, y) * f(i, x, y)))
expected = defined("E_P f_{#1}", [i], S(x, y, marginal(x) * P(x, y) * f(i, x, y)))
predicted = defined("E_w f_{#1}", [i], S(x, y, marginal(x) * model(x, y) * f(i, x, y)))
H = -S(x, y, marginal(x) * P(x, y) * log(P(x, y)))
L = -H + S(x, mu(x) * (1 - S(y, P(x, y)))) + S(i, w(i) * (observed(i) - expected(i)))
PSI = S(x, y, joint(x, y) * score) - S(x, marginal(x) * log(Z(x)))
LIKELIHOOD = S(x, y, joint(x, y) * log(model(x, y)))


def distribution(symbol, sign=">"):
    return [fact(symbol(i), sign, 0), fact(S(i, symbol(i)), "=", 1)]


def conditional_model():
    known, cell = DATA + ROWS, P(x, y)
    slope = marginal(x) * (log(cell) + 1 - score) - mu(x)
    holds("∂L/∂P", d(L, cell), "=", slope, known, but_not=S(x, y, slope))
    fails("∂L/∂P without the multiplier", d(L, cell), "=", slope + mu(x), known)
    fails("∂L/∂P with a wrong sign", d(L, cell), "=", slope + 2 * marginal(x) * score, known)
    flat = [*known, fact(d(L, cell), "=", 0)]
    exponent = score + mu(x) / marginal(x) - 1
    holds("stationary log", log(cell), "=", exponent, flat, but_not=score + mu(x) - 1)
    holds("stationary P", cell, "=", exp(exponent), flat, but_not=exp(exponent + 1))
    holds("μ fixes Z", exp(1 - mu(x) / marginal(x)), "=", Z(x), flat, but_not=1 / Z(x))
    holds("μ", mu(x), "=", marginal(x) * (1 - log(Z(x))), flat, but_not=1 - log(Z(x)))
    holds("the model", cell, "=", model(x, y), flat, but_not=exp(score))
    holds("rows sum to 1", S(y, model(x, y)), "=", 1, but_not=Size(Y))
    holds("log of the model", log(model(x, y)), "=", score - log(Z(x)), but_not=score - Z(x))
    holds("Ψ", put(L, cell, model(x, y)), "=", PSI, known, but_not=-PSI)
    unweighted = S(x, y, joint(x, y) * score) - S(x, log(Z(x)))
    holds("Ψ is the likelihood", LIKELIHOOD, "=", PSI, known, but_not=unweighted)
    fails("Ψ is the likelihood with no marginal", LIKELIHOOD, "=", PSI, DATA[:2])
    bare = S(x, y, f(j, x, y) - model(x, y) * f(j, x, y))
    holds("gradient", d(PSI, w(j)), "=", observed(j) - predicted(j), known, but_not=bare)
    mean = defined("m_{#1}(#2)", [i, x], S(y, model(x, y) * f(i, x, y)))
    second = S(y, model(x, y) * f(j, x, y) * f(k, x, y))
    covariance = S(x, marginal(x) * (second - mean(j, x) * mean(k, x)))
    holds("Hessian", d(PSI, w(j), w(k)), "=", -covariance, known, but_not=covariance)
    holds("concavity", S(j, k, v(j) * v(k) * d(PSI, w(j), w(k))), "≤", 0, known, but_not="≥")
    holds("∂Z", d(Z(x), w(j)), "=", S(y, f(j, x, y) * exp(score)), but_not=f(j, x, y) * exp(score))
    gap = S(x, y, marginal(x) * cell * log(cell / model(x, y)))
    holds("the gap is a divergence", L - PSI, "=", gap, known, but_not=-gap)
    holds("the stationary point is a minimum", L, "≥", PSI, known, but_not="≤")
    feasible = [*known, fact(expected(i), "=", observed(i))]
    holds("L is -H where feasible", L, "=", -H, feasible, but_not=H)
    holds("weak duality", PSI, "≤", -H, feasible, but_not="≥")
    fails("weak duality without the constraints", PSI, "≤", -H, known)
    best = [*DATA, fact(d(PSI, w(i)), "=", 0)]
    holds("constraints at the optimum", predicted(j), "=", observed(j), best, but_not=0)
    holds("strong duality", PSI, "=", put(-H, cell, model(x, y)), best, but_not=0)
    holds("entropy is not negative", H, "≥", 0, known, but_not=">")
    holds("entropy is at most log |Y|", H, "≤", log(Size(Y)), known, but_not=log(Size(X)))
    product = Product(x, Product(y, cell ** joint(x, y)))
    holds("log of the likelihood", log(product), "=", S(x, y, joint(x, y) * log(cell)), known)
    penalised = PSI - S(i, w(i) ** 2) / (2 * s**2)
    residual = observed(j) - predicted(j)
    holds(
        "Gaussian prior", d(penalised, w(j)), "=", residual - w(j) / s**2, known,
        but_not=residual - w(j) / (2 * s**2),
    )  # fmt: skip
    shrunk = [*DATA, fact(v(i), ">", 0), fact(d(PSI - S(i, (w(i) / v(i)) ** 2) / 2, w(j)), "=", 0)]
    holds("discounted counts", residual, "=", w(j) / v(j) ** 2, shrunk, but_not=-w(j) / v(j) ** 2)


def iterative_scaling():
    count = defined(r"f^\#(#1,#2)", [x, y], S(i, f(i, x, y)))(x, y)
    known = [*DATA, fact(f(i, x, y) ** 2, "=", f(i, x, y)), fact(count, ">", 0)]
    shift, weight = S(i, step(i) * f(i, x, y)), marginal(x) * model(x, y)
    gain = put(LIKELIHOOD, w(i), w(i) + step(i)) - LIKELIHOOD
    ratio, linear = put(Z(x), w(i), w(i) + step(i)) / Z(x), S(x, y, joint(x, y) * shift)
    spread = S(i, f(i, x, y) / count * exp(step(i) * count))
    first, second = (linear + 1 - S(x, y, weight * e) for e in (exp(shift), spread))
    holds("the gain", gain, "=", linear - S(x, marginal(x) * log(ratio)), known, but_not=linear)
    holds("ratio of partitions", ratio, "=", S(y, model(x, y) * exp(shift)), but_not=exp(shift))
    holds("first IIS bound", gain, "≥", first, known, but_not="≤")
    holds("Jensen with feature weights", exp(shift), "≤", spread, known, but_not="≥")
    fails("Jensen with signed features", exp(shift), "≤", spread, known[-1:])
    holds("second IIS bound", first, "≥", second, known, but_not="≤")
    holds("both IIS bounds", gain, "≥", second, known, but_not=">")
    slope = observed(k) - S(x, y, weight * f(k, x, y) * exp(step(k) * count))
    holds("∂B/∂δ", d(second, step(k)), "=", slope, known, but_not=observed(k) - predicted(k))
    level = [*known, fact(count, "=", M), fact(d(second, step(k)), "=", 0)]
    quotient = observed(k) / predicted(k)
    holds("GIS update", step(k), "=", log(quotient) / M, level, but_not=quotient / M)
    holds("GIS equation", exp(step(k) * M) * predicted(k), "=", observed(k), level)


def ensemble():
    entropy = -S(i, p(i) * log(p(i)))
    lagrangian = entropy - alpha * (S(i, p(i)) - 1) - beta * (S(i, p(i) * E(i)) - U)
    known = [*distribution(p), fact(S(i, p(i) * E(i)), "=", U)]
    slope = -log(p(j)) - 1 - alpha - beta * E(j)
    holds("∂L/∂p", d(lagrangian, p(j)), "=", slope, known, but_not=slope + 1)
    flat, total = [*known, fact(slope, "=", 0)], S(i, exp(-beta * E(i)))
    factor = exp(-beta * E(j))
    holds("Boltzmann factor", p(j), "=", exp(-1 - alpha) * factor, flat, but_not=factor)
    holds("α fixes Z", exp(1 + alpha), "=", total, flat, but_not=1 / total)
    holds("Boltzmann", p(j), "=", factor / total, flat, but_not=1 / (factor * total))
    holds("energy gaps", p(i) / p(j), "=", exp(-beta * (E(i) - E(j))), flat, but_not=E(i) / E(j))
    holds("mean energy", -d(log(total), beta), "=", U, flat, but_not=-U)
    holds("entropy", entropy, "=", beta * U + log(total), flat, but_not=beta * U - log(total))
    holds("free energy", U - entropy / beta, "=", -log(total) / beta, flat, but_not=log(total))
    variance = S(i, p(i) * (E(i) - U) ** 2)
    holds("fluctuation", d(log(total), beta, beta), "=", variance, flat, but_not=-variance)
    holds("log Z is convex", d(log(total), beta, beta), "≥", 0, but_not=">")
    coin = [fact(s, ">", 0), fact(t, ">", 0), fact(theta, ">", 0), fact(theta, "<", 1)]
    peak = [*coin, fact(d(s * log(theta) + t * log(1 - theta), theta), "=", 0)]
    holds("a coin's estimate", theta, "=", s / (s + t), peak, but_not=s / t)
    holds("log-odds", log(1 + exp(log(theta / (1 - theta)))), "=", -log(1 - theta), coin)


def five_outcomes():
    five = Sort("5", 5)
    cell, o = Symbol("P(y_{#1})", (five,)), Index("i", five)
    one, two, three = (cell(Member(five, position)) for position in (1, 2, 3))
    share, entropy = Fraction(3, 10), -S(o, cell(o) * log(cell(o)))
    lagrangian = -entropy + s * (one + two - share) + t * (S(o, cell(o)) - 1)
    known = [fact(one + two, "=", share), fact(S(o, cell(o)), "=", 1)]
    holds("∂L/∂P(y₁)", d(lagrangian, one), "=", 1 + log(one) + s + t, known, but_not=log(one))
    flat = [*known, fact(d(lagrangian, cell(o)), "=", 0)]
    holds("P(y₃) by multipliers", three, "=", exp(-t - 1), flat, but_not=exp(-s - t - 1))
    holds("P(y₁)", one, "=", Fraction(3, 20), flat, but_not=Fraction(1, 5))
    first, rest = -share * log(Fraction(3, 20)), log(Fraction(7, 30))
    holds("its entropy", entropy, "=", first - 7 * rest / 10, flat, but_not=first - 7 * rest / 30)
    holds("five at most log 5", entropy, "≤", log(5), known, but_not=log(4))


def classifiers():
    total = S(k, exp(z(k)))
    soft, c = defined("s_{#1}", [i], exp(z(i)) / total), Choice("c", N)
    jacobian = soft(i) * (Delta(i, j) - soft(j))
    holds("Jacobian", d(soft(i), z(j)), "=", jacobian, but_not=soft(i) * (1 - soft(j)))
    holds("columns of the Jacobian", S(i, d(soft(i), z(j))), "=", 0, but_not=soft(j))
    cost, targets = -S(i, p(i) * log(soft(i))), distribution(p, "≥")
    holds("cross-entropy", d(cost, z(j)), "=", soft(j) - p(j), targets, but_not=p(j) - soft(j))
    fails("cross-entropy with any targets", d(cost, z(j)), "=", soft(j) - p(j))
    holds("cross-entropy is not negative", cost, "≥", 0, targets, but_not="≤")
    holds("true class", d(-log(soft(c)), z(j)), "=", soft(j) - Delta(j, c), but_not=soft(j) - 1)
    holds("the other classes", S(j, (1 - Delta(i, j)) * soft(j)), "=", 1 - soft(i), but_not=1)
    holds("shifted scores", put(soft(i), z(k), z(k) + t), "=", soft(i), but_not=soft(i) * exp(t))
    holds("log-sum-exp", log(total), "≥", z(j), but_not=">")
    holds("a probability", soft(i), "≤", 1, but_not=half)
    weights, (below,) = Symbol("W_{#1,#2}", (N, D)), vectors("h", D)
    layer = put(cost, z(k), S(m, weights(k, m) * below(m)))
    error = put(soft(j), z(k), S(m, weights(k, m) * below(m))) - p(j)
    holds("last layer", d(layer, weights(j, m)), "=", error * below(m), targets, but_not=error)

    def sigmoid(argument):
        return 1 / (1 + exp(-argument))

    slope = sigmoid(t) * (1 - sigmoid(t))
    holds("σ'", d(sigmoid(t), t), "=", slope, but_not=sigmoid(t) * (1 + sigmoid(t)))
    holds("σ' is positive", slope, ">", 0, but_not=Fraction(1, 5))
    holds("σ' is at most 1/4", slope, "≤", Fraction(1, 4), but_not="<")
    holds("Bradley-Terry", exp(s) / (exp(s) + exp(t)), "=", sigmoid(s - t), but_not=sigmoid(t - s))
    holds("softplus", log(1 + exp(t)), ">", t, but_not=t + half)
    data, (coefficient,) = Symbol("x_{#1,#2}", (N, D)), vectors("w", D)
    logit = S(m, coefficient(m) * data(i, m))
    chance, labels = sigmoid(logit), [fact(b(i) * b(i), "=", b(i))]
    fit = log(Product(i, chance ** b(i) * (1 - chance) ** (1 - b(i))))
    holds("logit", log(chance / (1 - chance)), "=", logit, but_not=-logit)
    holds("logistic likelihood", fit, "=", S(i, b(i) * logit - log(1 + exp(logit))), labels)
    gradient = S(i, (b(i) - chance) * data(i, m))
    holds("logistic gradient", d(fit, coefficient(m)), "=", gradient, labels, but_not=-gradient)
    curve = S(i, chance * (1 - chance) * data(i, m) * data(i, m2))
    hessian = d(fit, coefficient(m), coefficient(m2))
    holds("logistic Hessian", hessian, "=", -curve, labels, but_not=curve)
    (direction,) = vectors("v", D)
    holds("logistic concavity", S(m, m2, direction(m) * direction(m2) * hessian), "≤", 0, labels)
    signed = [fact(b(i) ** 2, "=", 1)]
    margin, plain = sigmoid(b(i) * logit), S(i, chance * (1 - chance))
    holds("signed labels", S(i, margin * (1 - margin)), "=", plain, signed, but_not=2 * plain)
    fails("signed labels that may be 0", S(i, margin * (1 - margin)), "=", plain, labels)
    fails("one label of two", S(i, sigmoid(b(i) * b(j))), "=", n * sigmoid(1), signed)
    holds("softmax entropy", -S(i, soft(i) * log(soft(i))), "≤", log(n), but_not="≥")
    holds("binary labels", S(i, b(i) ** 3 * a(i)), "=", S(i, b(i) * a(i)), labels, but_not=0)


def policies():
    known = [*distribution(p), *distribution(q), fact(beta, ">", 0)]
    total = S(j, q(j) * exp(a(j) / beta))
    best = q(i) * exp(a(i) / beta) / total
    value = S(i, p(i) * a(i)) - beta * S(i, p(i) * log(p(i) / q(i)))
    loss = beta * S(i, p(i) * log(p(i) / best))
    holds("policy objective", value, "=", beta * log(total) - loss, known, but_not=-loss)
    holds("policy bound", value, "≤", beta * log(total), known, but_not="≥")
    fails("policy bound for any β", value, "≤", beta * log(total), known[:-1])
    implicit, offset = beta * log(best / q(i)), beta * log(total)
    holds("reward", a(i), "=", implicit + offset, known, but_not=implicit - offset)


def information():
    both, sparse = distribution(p) + distribution(q), distribution(p, "≥") + distribution(q)
    entropy, divergence = -S(i, p(i) * log(p(i))), S(i, p(i) * log(p(i) / q(i)))
    holds("Gibbs", divergence, "≥", 0, sparse, but_not=">")
    fails("Gibbs without normalising", divergence, "≥", 0, both[:3])
    fails("divergence is symmetric", divergence, "=", S(i, q(i) * log(q(i) / p(i))), both)
    holds("tangent under a sum", -divergence, "≤", S(i, p(i) * (q(i) / p(i) - 1)), both)
    holds("entropy at most log n", entropy, "≤", log(n), sparse, but_not="≥")
    cross = -S(i, p(i) * log(q(i)))
    holds("perplexity", exp(cross), "≥", exp(entropy), both, but_not="≤")
    holds("bits", entropy / log(2), "=", -S(i, p(i) * log(p(i) ** 2) / log(4)), both)
    positive, (A, B) = [both[0], both[2]], (S(i, p(i)), S(i, q(i)))
    holds("log-sum", divergence, "≥", A * log(A / B), positive, but_not="≤")
    holds("ELBO", log(A), "≥", S(i, q(i) * log(p(i) / q(i))), [both[0], *both[2:]], but_not="=")
    mean = S(i, p(i) * a(i))
    holds("Jensen for exp", exp(mean), "≤", S(i, p(i) * exp(a(i))), sparse, but_not="≥")
    holds("Jensen for log", log(mean), "≥", S(i, p(i) * log(a(i))), sparse, but_not="≤")
    holds("Jensen for log-sum-exp", log(S(i, p(i) * exp(a(i)))), "≥", mean, sparse)
    holds("variance", S(i, p(i) * a(i) ** 2), "≥", mean**2, sparse, but_not="=")
    holds("sum of squares", S(i, p(i) * (a(i) - b(i)) ** 2), "≥", 0, sparse, but_not=">")
    holds("log below its tangent", -log(t), "≥", 1 - t, but_not=">")
    holds("log above 1 - 1/t", log(t), "≥", 1 - 1 / t, but_not="≤")
    holds("exp above its tangent", exp(t), "≥", 1 + t, but_not=1 + t + t**2 / 2)
    holds("exp above any tangent", exp(t), "≥", exp(s) * (1 + t - s))
    holds("log is increasing", log(s), "≤", log(t), [fact(s, "≤", t)], but_not="<")
    unit = [fact(e, sign, end) for e in (s, t) for sign, end in ((">", 0), ("<", 1))]
    holds("binary divergence", s * log(s / t) + (1 - s) * log((1 - s) / (1 - t)), "≥", 0, unit)
    holds("binary entropy", -s * log(s) - (1 - s) * log(1 - s), "≤", log(2), unit, but_not=half)
    signs = [fact(w(i), "≥", 0), fact(a(i), "≤", b(i))]
    holds("KKT signs", S(i, w(i) * (a(i) - b(i))), "≤", 0, signs, but_not="=")
    holds("slackness", S(i, w(i) * a(i)), "=", 0, [fact(w(i) * a(i), "=", 0)])
    holds("plain numbers", log(2), "<", Fraction(7, 10), but_not=Fraction(69, 100))

    other = Symbol(r"\tilde Q(#1)", (Y,))
    known = [*DATA[:3], fact(other(y), "=", S(x, joint(x, y)))]
    hx, hy = -S(x, marginal(x) * log(marginal(x))), -S(y, other(y) * log(other(y)))
    hxy = -S(x, y, joint(x, y) * log(joint(x, y)))
    given = -S(x, y, joint(x, y) * log(joint(x, y) / marginal(x)))
    mutual = S(x, y, joint(x, y) * log(joint(x, y) / (marginal(x) * other(y))))
    holds("chain rule", hxy, "=", hx + given, known, but_not=hy + given)
    holds("mutual information", hx + hy - hxy, "=", mutual, known, but_not=0)
    holds("information is not negative", mutual, "≥", 0, known, but_not=">")
    holds("conditioning", given, "≤", hy, known, but_not="≥")
    holds("joint entropy", hxy, "≥", hx, known, but_not=hx + hy)
    holds("the other marginal", S(y, other(y)), "=", 1, known, but_not=Size(X))


def traps():
    total = S(i, exp(a(i)))
    holds(
        "a free index named like a bound one",
        d(log(total), a(i)),
        "=",
        exp(a(i)) / total,
        but_not=1,
    )
    holds("derivative of a sum of squares", d(S(i, a(i) ** 2), a(j)), "=", 2 * a(j), but_not=0)
    fails("capture by a sum", a(i) * S(i, b(i)) + S(i, a(i)), "=", S(i, a(i) * (b(i) + 1)))
    moved = defined("g_{#1}", [j], S(i, a(i) * b(j)))(i)
    holds("substitution under a sum", moved, "=", b(i) * S(j, a(j)), but_not=S(i, a(i) * b(i)))
    holds("u / u", u / u, "=", 1)
    holds("exp log u", exp(log(u)), "=", u)
    holds(
        "large scores", log(exp(t + 1000) + exp(t + 1000)), "=", t + 1000 + log(2), but_not=t + 1000
    )
    holds("0 log 0", t * log(t), "=", 0, [fact(t, "=", 0)], but_not=1)
    fails("the root of a square", (t**2) ** half, "=", t)
    fails("log of a sum", log(S(i, p(i))), "=", S(i, log(p(i))))
    fails("product of sums", S(i, a(i) * b(i)), "=", S(i, a(i)) * S(i, b(i)))
    fails("a sum of a constant", S(i, t), "=", t)
    fails("a zero sum has zero terms", a(j), "=", 0, [fact(S(i, a(i)), "=", 0)])
    fails("one root of two", s, "=", 0, [fact(s * t, "=", 0)])
    fails("one square root of two", s, "=", 1, [fact(s * s, "=", 1)])
    fails("a product is positive", Product(i, a(i)), "≥", 0)
    fails("from size 3: entropy", -S(i, p(i) * log(p(i))), "≤", log(2), distribution(p))
    fails("from size 4: entropy", -S(i, p(i) * log(p(i))), "≤", log(3), distribution(p))
    fails("from size 3: positions", S(i, Position(i)), "=", 2 * n - 1)
    apart = (1 - Delta(i, j)) * (1 - Delta(j, k)) * (1 - Delta(i, k))
    fails("from size 3: triples", S(i, j, k, apart * a(i)), "=", 0)
    fails("from size 4: squares", S(i, a(i)) ** 2, "≤", 3 * S(i, a(i) ** 2))
    holds("Cauchy-Schwarz", S(i, a(i)) ** 2, "≤", n * S(i, a(i) ** 2))
    holds("swapping sums", S(x, y, P(x, y)), "=", S(y2, x, P(x, y2)))


for topic in (
    conditional_model,
    iterative_scaling,
    ensemble,
    five_outcomes,
    classifiers,
    policies,
    information,
    traps,
):
    topic()
