import pytest

from nedag import look


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((23.02, 3.456, 153.3), "23.0 (3.46 to 153)"),
        ((192.4, 11.93, 31040), "192 (11.9 to 31,000)"),
        ((1794.3, 479.2, 3109.5), "1,790 (479 to 3,110)"),
        ((-0.1372, -0.2261, -0.04813), "−0.137 (−0.226 to −0.0481)"),
        ((9.996, 0.0, 99.97), "10.0 (0 to 100)"),
        ((1000.23, 1000.11, 1000.38), "1,000.2 (1,000.1 to 1,000.4)"),
        ((2.0, 0.5, float("inf")), "2.00 (0.500 to inf)"),
    ],
)
def test_an_interval_has_three_digits_or_as_many_as_part_its_ends(numbers, text):
    assert look.interval(*numbers, lead="") == text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ((2.43e-7, 2.0), ("0", "2")),
        ((1978, 1993), ("1,978", "1,993")),
        ((7.351, 7.449), ("7.351", "7.449")),
    ],
)
def test_two_values_look_different_and_a_zero_is_a_zero(values, texts):
    assert look.apart(*values) == texts


@pytest.mark.parametrize("ends", [(0.93, 1.08), (0.4, 1.9), (1.1, 5.6), (3, 400), (2e-7, 5e12)])
def test_a_log_axis_has_a_few_round_labels(ends):
    ticks = look.log_ticks(*ends)
    assert 2 <= len(ticks) <= 6
    assert all(ends[0] <= tick <= ends[1] for tick in ticks)
    assert [look.read_number(text) for text in ticks.values()] == pytest.approx(list(ticks))
