from tests import checkout


def test_the_first_example_runs():
    example = checkout.samples("messages")[0]
    assert "assert" in example
    exec(example, {})
