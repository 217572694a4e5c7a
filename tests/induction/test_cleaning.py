import pytest

from coelm.induction.cleaning import clean


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("cafÃ© &amp; bar", "café & bar"),
        ("a \t b\nc\n \n\nd", "a b c\n\nd"),
        ("Write to jo.k+x@mail.example.org.", "Write to <EMAIL>."),
        ("Call (202) 555-0143 or +44 20 7946 0958.", "Call <PHONE> or <PHONE>."),
        ("From 1914-1918, 1,200,000 men; 310 U.S. 296.", "From 1914-1918, 1,200,000 men; 310 U.S. 296."),
    ],
)
def test_cleaning(text, cleaned):
    assert clean(text) == cleaned
