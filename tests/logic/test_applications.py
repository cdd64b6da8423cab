"""An unknown function is neither a factor nor a constant."""

import pytest

import maxent_sym as ms


@pytest.mark.parametrize(
    ("claim", "is_proved"),
    [
        (r"f(a + b) = f(b + a)", True),
        (r"f(2a + 2b) = 2 f(a + b)", False),
        (r"\frac{d}{dx} f(x^2) = 2x f'(x^2)", True),
        (r"\frac{d}{dx} f(x^2) = f'(x^2)", False),
        (r"\frac{d}{dx} \Gamma(x + 1) = 0", False),
    ],
)
def test_only_what_holds_for_every_function_is_proved(claim, is_proved):
    assert (ms.prove(claim).verdict == "proved") is is_proved
