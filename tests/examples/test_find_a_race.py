import runpy

from examples import find_a_race


def test_the_race_is_caught_shrunk_and_drawn_and_the_fix_holds(capsys):
    runpy.run_path(find_a_race.__file__, run_name="__main__")
    printed = capsys.readouterr().out
    assert "broken after 3 steps: a body belongs to its own incarnation" in printed
    assert "+-->|   Prepare [incarnation=1]" in printed
    # The rebirth comes before the install, after it, or never.
    assert "Guarded: all 3 orderings hold" in printed
